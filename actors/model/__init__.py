"""What an NPC is made of: its definition, rules, state, messages and views.
It decides nothing, and every other room stands on it."""
