"""What a game adds to reach a server: one folder for each engine."""
