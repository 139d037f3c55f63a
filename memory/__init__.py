"""One NPC's memory: what it keeps, how that weighs and fades, and how it is found again."""
