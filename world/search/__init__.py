"""Embedders, search indexes and recall, as a running world uses them."""
