"""What players asked and no NPC could answer, grouped by meaning.

The words are taken from the NPC's transcript, so what is erased, forgotten or undone by a load is not here.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from townsfolk.actors.model.feed import ReplyOutput
from townsfolk.actors.model.patterns.cues import asks, clauses_of, holds
from townsfolk.memory.base.sentences import sentences_in
from townsfolk.memory.base.values import immutable
from townsfolk.memory.base.words import normalise
from townsfolk.memory.model.memories import Line
from townsfolk.memory.search.embedder import Vector
from townsfolk.memory.search.scale import Scales
from townsfolk.world.api.authoring_models import UnansweredQuestion
from townsfolk.world.core.snapshot import Snapshot
from townsfolk.world.core.state import event_input

UNKNOWN = "unknown"
MOST_MISSES = 2000
WORDINGS_SHOWN = 10
SAME_FROM = 0.72
"""Similarity to a group's commonest wording, on the default model's scale."""
_BETWEEN_CLAUSES = " ,.;!，。；！"
_PRIVATE_ACTS = frozenset(("confidence", "distress", "hush"))


@immutable
class Miss:
    npc: str
    text: str
    at: str


def misses_in(snapshot: Snapshot) -> list[Miss]:
    """The latest, newest first."""
    return list(islice(_misses(snapshot), MOST_MISSES))


def _misses(snapshot: Snapshot) -> Iterator[Miss]:
    seen = set[str]()
    for reply in snapshot.store.latest_outputs_holding(snapshot.connection, [UNKNOWN]):
        if not (isinstance(reply, ReplyOutput) and reply.npc and snapshot.roster.is_living_npc(reply.npc)):
            continue
        for event in {each.event for each in reply.reasons if each.code == UNKNOWN and each.event} - seen:
            seen.add(event)
            if not snapshot.roster.is_minor(reply.player) and (
                text := _open_question(snapshot, reply.npc, event)
            ):
                yield Miss(reply.npc, text, reply.at)


def _open_question(snapshot: Snapshot, npc: str, event: str) -> str | None:
    owner, entry = snapshot.npc(npc), event_input(snapshot.records, event)
    line = owner.records.get(Line, owner.memory.id_for(event))
    if not (line and entry and entry.reading) or line.access.privacy == "sealed":
        return None
    is_private = entry.reading.is_alarming or entry.reading.pleas or _PRIVATE_ACTS & {*entry.reading.acts}
    another_knew = entry.aside is not None and entry.aside.stake == "knows"
    question = _question_in(line.words)
    has_a_line_now = any(question in examples for examples in owner.profile.likes)
    return None if is_private or another_knew or has_a_line_now else question


def _question_in(line: str) -> str:
    """Without the clauses in which the player tells of themselves."""
    for sentence in sentences_in(line):
        for clause in (clauses := clauses_of(sentence))[: len(clauses) - asks(normalise(sentence))]:
            if holds("first_person", normalise(clause)) and not asks(normalise(clause)):
                line = line.replace(clause, "", 1).lstrip(_BETWEEN_CLAUSES)
    return line.strip()


def grouped(
    misses: Sequence[Miss], vectors: Mapping[str, Vector], scales: Scales
) -> list[UnansweredQuestion]:
    """The most often asked first."""
    leaders: list[str] = []
    leader_of: dict[str, str] = {}
    for text, _ in Counter(each.text for each in misses).most_common():
        likeness = np.array([vectors[text] @ vectors[each] for each in leaders])
        if leaders and scales.of(text).standard(float(likeness.max())) >= SAME_FROM:
            leader_of[text] = leaders[int(likeness.argmax())]
        else:
            leaders.append(text)
            leader_of[text] = text
    groups: dict[str, list[Miss]] = {}
    for miss in misses:
        groups.setdefault(leader_of[miss.text], []).append(miss)
    return sorted(map(_question, groups.values()), key=lambda question: -question.count)


def _question(misses: list[Miss]) -> UnansweredQuestion:
    return UnansweredQuestion(
        count=len(misses),
        texts=tuple(text for text, _ in Counter(each.text for each in misses).most_common(WORDINGS_SHOWN)),
        npcs=dict(Counter(each.npc for each in misses).most_common()),
        last_asked=misses[0].at,
    )
