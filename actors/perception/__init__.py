"""What an NPC makes of an event: how much it matters, what it touches,
and which memory and facts it leaves."""
