"""Scripted scenarios: the format, its runner, and the shipped ones."""
