"""What a language model needs, beside the reply itself, to put a reply in better words."""

from dataclasses import dataclass

from townsfolk.actors.model.messages import Cue


@dataclass(frozen=True, slots=True)
class Direction:
    line: str
    """The reply's id in the transcript."""
    gist: str
    """What must be said, without what only fills bubbles."""
    cues: tuple[Cue, ...]
    examples: tuple[str, ...]
    """The designer's lines for the manner of the moment."""
    arousal: float
