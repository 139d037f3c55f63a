"""What a line can be labelled with, in the examples that the reader learns from."""

from typing import Literal, get_args

from townsfolk.actors.model.reading import Act, Emotion, Plea

Label = Literal[Act, "danger", Plea, Emotion, "pos", "neg", "you", "me", "other", "grave", "tragedy"]
"""`pos` and `neg` are its tone, and `you`, `me` and `other` whom that is about. `grave` tells of a great
event in the speaker's life, and `tragedy` of a death or a ruin."""

LABELS: tuple[Label, ...] = get_args(Label)

Subject = Literal["want", "fear", "person"]

OUTPUTS: tuple[str, ...] = (
    *LABELS,
    *(f"{side} {subject}" for subject in get_args(Subject) for side in ("for", "against")),
)
"""All that the reader gives a chance for, in the order of its columns."""
