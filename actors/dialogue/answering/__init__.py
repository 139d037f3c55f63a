"""Finding what answers a line, among all that the NPC knows and may tell."""
