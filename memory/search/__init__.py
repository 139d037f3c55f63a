"""Recall: finding one NPC's memories and lines by meaning and by words,
and the embedder that gives the meaning."""
