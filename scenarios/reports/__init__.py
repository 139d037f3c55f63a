"""What came of runs, and its forms for people and for CI."""
