"""From a decision to words: the designer's lines or the built-in ones,
answers from memory, and bubbles."""
