"""Bringing what people already have into a world."""
