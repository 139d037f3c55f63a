"""What a caller is shown of a search. The index may be ahead of the store; only what is stored is shown."""

from collections.abc import Iterable, Iterator

from townsfolk.actors.dialogue.rendering.memory_views import hit
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.views import Hit
from townsfolk.memory.search.ranking import SCORE_DIGITS, Match
from townsfolk.world.api.answers import Explanation, Recalled, RecallStageView, StageLeader, StretchView
from townsfolk.world.api.requests import Recall
from townsfolk.world.search.recall import Found


def recalled(npc: Npc, found: Found, request: Recall) -> Recalled:
    items = tuple(hits(npc, found.matches, found, request.player))
    explanation = _explanation(npc, found, items, request.player) if request.explain else None
    return Recalled(items=items, pending=found.pending, explain=explanation)


def hits(npc: Npc, matches: Iterable[Match], found: Found, player: str | None) -> Iterator[Hit]:
    for match in matches:
        if (memory := npc.known(match.document.id)) and npc.may_tell(memory.access, player):
            clarity = npc.memory.clarity(memory) if found.mode == "human" else "clear"
            yield hit(npc, memory, match.score, clarity, found.question.topic)


def _explanation(npc: Npc, found: Found, items: tuple[Hit, ...], player: str | None) -> Explanation:
    question, stages, before = found.question, [], dict.fromkeys((item.id for item in items), 0.0)
    for stage in found.stages:
        changes = {item: round(stage.scores[item] - score, SCORE_DIGITS) for item, score in before.items()}
        before = {item: stage.scores[item] for item in before}
        best = (
            StageLeader(id=each.id, event=each.event, text=each.text, score=each.score)
            for each in hits(npc, stage.best, found, player)
        )
        added = {item: change for item, change in changes.items() if change}
        stages.append(RecallStageView(stage=stage.name, matches=stage.matches, best=tuple(best), added=added))
    stretch, iso = question.stretch, npc.calendar.iso
    return Explanation(
        topic=question.topic,
        names=question.names,
        time=StretchView(words=stretch.words.strip(), start=iso(stretch.start), end=iso(stretch.end))
        if stretch
        else None,
        stages=tuple(stages),
    )
