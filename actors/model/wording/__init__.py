"""Putting records into English and Chinese."""
