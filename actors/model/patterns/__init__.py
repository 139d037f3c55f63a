"""Word patterns for closed forms: dates, stated facts, pronouns and markup.
What a line means is learned from examples, in `dialogue.understanding`."""
