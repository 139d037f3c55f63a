"""The memory audit: what happened, beside what long-term memory kept,
and the marks that QA gives it."""
