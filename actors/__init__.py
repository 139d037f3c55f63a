"""One NPC: what it perceives, feels, tells and answers."""
