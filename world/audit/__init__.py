"""The memory audit: what happened, beside what long-term memory kept."""
