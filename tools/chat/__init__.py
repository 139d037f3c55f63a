"""`townsfolk chat`."""
