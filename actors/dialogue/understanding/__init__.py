"""Reading speech, with no language model."""
