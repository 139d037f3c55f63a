"""Importing NPCs and their lore: cards, tables, JSON and scenarios."""
