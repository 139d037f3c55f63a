"""What drives an NPC: its wants and its mood,
and how events change them."""
