"""What makes an NPC a companion: arcs, hidden beliefs, a diary, keepsakes and side stories.
Each is off until a designer asks for it."""
