"""The scenario file: a world, a cast, and steps with expectations among them."""
