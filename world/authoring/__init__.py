"""What helps a designer to write NPCs, and QA to watch over players.
It reads the world, and never changes it."""
