"""The {placeholders} in a designer's texts."""

import re
from collections.abc import Iterator

from townsfolk.actors.model.definition import NpcSpec
from townsfolk.actors.model.npc import Npc

_BLANK = re.compile(r"\{\s*(\w[\w. -]{0,60}?)\s*\}")
_OF_THE_SUBJECT = re.compile(r"\{it(?:\.([^{}]+))?\}")
_NAMES = ("{name}", "{me}")


def with_subject(npc: Npc, text: str, subjects: tuple[str, ...]) -> str | None:
    """None if the talk has no subject, or that lacks a fact which the text needs."""
    wanted = {blank[1] for blank in _OF_THE_SUBJECT.finditer(text)}
    if not wanted:
        return text
    for subject in subjects:
        facts = known.facts if (known := npc.description_of(subject)) else {}
        values: dict[str | None, object] = {None: npc.name_of(subject)}
        values.update(facts.items())
        if wanted <= values.keys():
            return _OF_THE_SUBJECT.sub(lambda blank: str(values[blank[1]]), text)  # noqa: B023
    return None


def unknown_blanks(spec: NpcSpec) -> tuple[str, ...]:
    """A warning for each. It is spoken as it stands, which is seldom what was meant."""
    return tuple(
        f"{where} holds {blank}, which is never filled in. Use {', '.join(known)}."
        for where, text, known in _texts_of(spec)
        for blank in dict.fromkeys(found[0] for found in _BLANK.finditer(text))
        if blank not in known and not ("{it}" in known and _OF_THE_SUBJECT.fullmatch(blank))
    )


def _texts_of(spec: NpcSpec) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """Each with its place, and what it may hold."""
    for line in spec.voice.lines:
        yield f"The line {line.id!r}", line.text, (*_NAMES, "{it}", "{it.KEY}")
    for _, step in spec.intent.steps():
        own_words = (step.quest.ask, step.quest.thanks) if step.quest else ()
        yield from ((f"The quest {step.id!r}", text, _NAMES) for text in own_words if text)
    for place, text in enumerate(spec.biography):
        yield f"biography[{place}]", text, _NAMES
    for name, arc in spec.companion.arcs.items():
        for stage in arc.stages:
            said = (stage.ask, stage.opening, *(text for each in stage.responses for text in each.say))
            yield from ((f"The stage {stage.id!r} of {name!r}", text, _NAMES) for text in said if text)
