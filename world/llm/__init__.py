"""The language model: calling it within limits,
and having it reword replies outside the step."""
