"""An NPC among others: its ties, what it tells and hears,
lies, repute and meetings."""
