"""Deciding on a line before any words are chosen: the stance, an action,
a spoken promise, and whether a designer's condition holds."""
