"""Deciding what to make of a player's talk, and whether, when and how to answer."""
