"""Talk with a player, from the line that is heard to the words that are said.
The files here settle when an NPC speaks; the rooms below, what and how."""
