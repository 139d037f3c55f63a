"""What a language model is given to speak as an NPC: the brief,
and the request to reword a reply."""
