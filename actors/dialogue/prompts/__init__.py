"""The brief: what a language model is given to speak as an NPC."""
