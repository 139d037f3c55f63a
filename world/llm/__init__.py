"""A language model that rewords replies, outside the step."""
