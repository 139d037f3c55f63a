"""Looking into what a world's NPCs remember and feel,
and changing it by hand."""
