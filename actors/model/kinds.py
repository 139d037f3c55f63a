"""Kinds of event. A kind is data, and a designer's kinds are no different from the built-in ones."""

import re
from functools import lru_cache
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from townsfolk.actors.model.fields import Language, Name, OrOne
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.units import Model, Unit
from townsfolk.memory.model.memories import Privacy, WeightClass

USUAL_INTENSITY = 0.5
_LEAST_SCALE = 0.2
_PEAK_SCALE = 1.5
_BLANKS = ("actor", "target", "object")

Need = Literal["required", "optional"]
Change = Annotated[float, Field(ge=-100, le=100, strict=True)]
Templates = Annotated[
    tuple[Name, ...],
    Field(min_length=1, max_length=20),
    OrOne(),
]


class Kind(Model):
    wording: Annotated[dict[Language, Templates], Field(min_length=1)]
    """Sentences with {actor}, {target} and {object}. The first whose blanks the event fills is used."""
    actor: Need = "required"
    target: Need = "required"
    weight: WeightClass = "chatter"
    """The curve along which its memory fades."""
    emotion: Unit = 0.1
    """How strongly the target feels it."""
    consequence: Unit = 0.1
    """How much it changes."""
    peak: Unit | None = None
    """What emotion and consequence reach at intensity 1; by default, half as much again."""
    emotional: bool = False
    """Whether it stays clear for longer, whatever its scores."""
    trust: Change = 0
    """What it does to the target's trust in the actor."""
    affection: Change = 0
    """What it does to the target's affection for the actor."""
    mutual: bool = False
    """Whether it does the same to the actor's bond with the target."""
    trust_cap: Annotated[float, Field(ge=0, le=100, strict=True)] | None = None
    """The most that the target will ever trust the actor afterwards."""
    news: Unit = 0
    """How much it is worth retelling."""
    privacy: Privacy = "open"
    """Its privacy when the event names none."""
    hands_to: Literal["actor", "target"] | None = None
    """Who holds its object afterwards, in place of the other."""
    effect: (
        Literal["farewell", "death", "apology", "promise", "kept", "released", "excused", "loss"] | None
    ) = None
    """What else it does: end a visit, kill, mend a quarrel, make or settle a promise, or start suspicion."""

    @model_validator(mode="after")
    def _wording_is_usable(self) -> Self:
        given = {role for role in ("actor", "target") if getattr(self, role) == "required"}
        for language, templates in self.wording.items():
            for blank in (blank for template in templates for blank in blanks(template)):
                if blank not in _BLANKS:
                    raise ValueError(f"{{{blank}}} is no blank. Use {{actor}}, {{target}} or {{object}}.")
            if not any(blanks(template) == given for template in templates):
                needed = " and ".join(f"{{{role}}}" for role in sorted(given)) or "no blanks"
                raise ValueError(
                    f"The {language} wording must say who did what to whom. "
                    f"Add a sentence with just {needed}, or make the role optional."
                )
        if self.effect == "death" and "target" not in given:
            raise ValueError("A kind that kills needs someone to die. Make its target required.")
        if self.effect == "promise" and len(given) < 2:
            raise ValueError("A promise needs two sides. Make its actor and target required.")
        return self

    @property
    def settles_promise(self) -> bool:
        return self.effect in ("kept", "released", "excused")

    @property
    def harmful(self) -> bool:
        return self.trust + self.affection < 0

    @property
    def is_theft(self) -> bool:
        return self.harmful and self.hands_to == "actor"

    def gravity(self, intensity: float) -> float:
        """How much it matters in itself, before anyone has scored it."""
        return self.scaled(max(self.emotion, self.consequence), intensity)

    def scaled(self, score: float, intensity: float) -> float:
        """A score of this kind at an intensity: itself at the usual one, and its peak at 1."""
        if intensity <= USUAL_INTENSITY:
            return score * (_LEAST_SCALE + (1 - _LEAST_SCALE) * intensity / USUAL_INTENSITY)
        peak = min(1.0, score * _PEAK_SCALE) if self.peak is None else max(self.peak, score)
        return score + (peak - score) * (intensity - USUAL_INTENSITY) / (1 - USUAL_INTENSITY)


_BLANK = re.compile(r"\{(\w+)\}")


@lru_cache(maxsize=1024)
def blanks(template: str) -> frozenset[str]:
    return frozenset(_BLANK.findall(template))


BUILT_IN_KINDS = {
    name: Kind.model_validate(fields) for name, fields in table_in(__package__, "kinds.toml").items()
}
