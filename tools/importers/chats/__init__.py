"""Importing chat logs."""
