"""Putting the rooms together: one open world, all the worlds of a store,
and their health."""
