"""Who is in a world and under which settings: NPCs, templates, players,
entities and ties."""
