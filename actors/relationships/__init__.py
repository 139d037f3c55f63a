"""Where an NPC stands with one person: the bond, what moves it,
promises and absence."""
