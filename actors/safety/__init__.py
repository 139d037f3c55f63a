"""Care for a player in danger, and for minors. It comes before all else, and no setting turns it off.
Every path that speaks to a player, or shows one to a language model, asks here."""
