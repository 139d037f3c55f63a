"""Holding an expectation against a world."""
