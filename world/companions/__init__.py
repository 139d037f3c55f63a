"""The world's side of companions: their requests, their pages and their background work."""
