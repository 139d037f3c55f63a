"""A designer's hand in a memory: locking, correcting, forgetting and deriving afresh."""

from collections.abc import Iterable

from townsfolk.actors.companions import diary, firsts, idiom
from townsfolk.actors.model.messages import Edit, Event, Reread
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.patterns.stated import facts_in
from townsfolk.actors.model.reading import Reading
from townsfolk.actors.model.state.bond import NO_EFFECT
from townsfolk.actors.model.wording.accounts import gist_of
from townsfolk.actors.perception.appraisal import appraise, memory_of
from townsfolk.actors.perception.claims import learn_facts, learn_stated
from townsfolk.actors.perception.habits import Repeats
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.lifecycle import edits
from townsfolk.memory.lifecycle.tiers import into_recent
from townsfolk.memory.model.memories import Memory, Verdict


@immutable
class Rejudged:
    line: Reread
    memory: Memory
    """As it would be afterwards."""
    was_kept: bool

    @property
    def changes_tier(self) -> bool:
        return self.was_kept != (self.memory.tier == "long_term")


def edit(turn: Turn, message: Edit) -> None:
    keeper = turn.memory
    memory = keeper.held(message.memory)
    if memory is None:
        return
    if message.forget:
        edits.forget(keeper, memory, with_facts=True)
        _follow(turn, memory)
        return
    if message.account and message.account != memory.account:
        before, gist = memory, gist_of(message.account, turn.rules.kinds, turn.language)
        recast = replace(memory.account, actor=message.account.actor, target=message.account.target)
        memory = edits.correct(keeper, memory, message.account, gist, turn.reason("corrected"))
        _follow(turn, before)
        if memory.has_line and memory.id == keeper.id_for(memory.event):
            learn_stated(turn, Event.of(memory, Reading(facts=facts_in(gist))), memory.source)
        elif not memory.has_line:
            learn_facts(turn, replace(Event.of(memory, None), account=recast), memory.source)
    if message.locked is not None and (memory := keeper.held(message.memory)):
        edits.set_lock(
            keeper, memory, message.locked, turn.reason("locked" if message.locked else "unlocked")
        )


def _follow(turn: Turn, before: Memory) -> None:
    """What has been corrected or removed must not come back by way of a copy."""
    for keeper_of_copies in (diary, firsts, idiom):
        keeper_of_copies.follow_edit(turn, before)


def judge_afresh(npc: Npc, lines: Iterable[Reread]) -> list[Rejudged]:
    """Each line as today's rules and reading score it. What is locked or forgotten is left alone."""
    judged = []
    for line in lines:
        event, held = line.event, npc.memory.held(npc.memory.id_for(line.event.id))
        if held and held.account == event.account and not held.locked:
            appraisal = appraise(npc, event, held.source, Repeats(identical=line.said_before), NO_EFFECT)
            fresh = memory_of(npc, event, held.source, appraisal, NO_EFFECT)
            lived = replace(fresh.hold, since=held.hold.since, mentions=held.hold.mentions)
            fresh = replace(fresh, hold=lived, status=held.status, corrected=held.corrected)
            judged.append(Rejudged(line, fresh, held.tier == "long_term"))
    return judged


def rederive(turn: Turn, lines: tuple[Reread, ...]) -> None:
    """Only memories and facts change. Bonds were lived, and stay."""
    keeper = turn.memory
    for judged in judge_afresh(turn, lines):
        if judged.changes_tier:
            memory = edits.with_reason(judged.memory, turn.reason("rederived"))
            keeper.records.put(into_recent(keeper, memory) if judged.was_kept else memory)
            edits.update(keeper, keeper.held(memory.id) or memory)
            if verdict := turn.records.get(Verdict, judged.line.event.id):
                scored = replace(
                    verdict, scores=memory.scores, importance=memory.importance, reasons=memory.reasons
                )
                turn.records.put(replace(scored, kept=not judged.was_kept))
        learn_stated(turn, judged.line.event, judged.memory.source)
