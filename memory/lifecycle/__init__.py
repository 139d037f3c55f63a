"""What becomes of a memory: its tiers, folding, forgetting and editing,
being spoken of, and the audit's sums."""
