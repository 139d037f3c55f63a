"""A reply while it is being put together."""

from dataclasses import dataclass, field

from townsfolk.actors.model.conditions import Manner, Stance
from townsfolk.actors.model.definition import Action
from townsfolk.actors.model.messages import Cue
from townsfolk.actors.model.views import Hit, Speech, SpokenLine, Telling
from townsfolk.memory.model.memories import Reason


@dataclass(slots=True)
class Composition:
    manner: Manner
    stance: Stance = "answer"
    action: Action | None = None
    about: tuple[str, ...] = ()
    lines: list[SpokenLine] = field(default_factory=list)
    recalled: list[Hit] = field(default_factory=list)
    reasons: list[Reason] = field(default_factory=list)
    telling: Telling | None = None
    quotes: list[str] = field(default_factory=list)
    """The memories whose content it repeats."""
    players: set[str] = field(default_factory=set)
    """The players that its content stems from."""
    gist: str = ""
    cues: tuple[Cue, ...] = ()
    examples: tuple[str, ...] = ()
    is_scripted: bool = False
    """Whether it holds words of a stage or of care, to which nothing is added."""
    is_binding: bool = False
    """Whether its words are the terms of a promise, which a language model might change."""
    may_be_reworded: bool = True

    def speech(self, *first_reasons: Reason) -> Speech:
        return Speech(
            stance=self.stance,
            manner=self.manner,
            action=self.action.name if self.action else None,
            args=self.action.args if self.action else {},
            about=self.about,
            lines=tuple(self.lines),
            voice="designer" if any(line.id for line in self.lines) else "built_in",
            recalled=tuple(self.recalled),
            telling=self.telling,
            reasons=(*first_reasons, *self.reasons),
        )
