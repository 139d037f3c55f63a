"""The language model: calling it within limits,
and having it word replies outside the step."""
