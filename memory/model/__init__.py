"""What a memory, a line, a fact and a piece of lore are,
and how heavy and how clear each is at one moment."""
