"""Measuring the engine against labelled suites."""
