"""Speaking: from a decision to lines."""
