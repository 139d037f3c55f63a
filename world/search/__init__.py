"""Embedders and recall as a running world uses them,
and moving a world to another embedder."""
