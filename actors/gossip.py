"""News travels by closeness: the closer the tie, the likelier and the sooner."""

from dataclasses import replace

from townsfolk.actors.bonds import bond_now
from townsfolk.actors.definition import USUAL_TALKATIVENESS
from townsfolk.actors.messages import Event, Hear
from townsfolk.actors.npc import Npc, Turn
from townsfolk.actors.relations import closest_first
from townsfolk.actors.rules import FULL_BOND
from townsfolk.memory.editing import with_reason
from townsfolk.memory.model import Source

SLOWEST_TALKER = 0.1
DISTANCE_CURVE = 1.5
"""Above 1, so that the delay stays short among close ties and grows quickly among distant ones."""


def retell(turn: Turn, event: Event, source: Source, news: float) -> None:
    rules, talkativeness = turn.rules.society, turn.spec.traits.talkativeness
    news *= source.confidence
    if news < rules.least_news or not talkativeness or not _may_tell(turn, event, source):
        return
    least_closeness = rules.confidant_closeness if event.access.privacy == "confided" else 0.0
    know_already = {event.account.who, event.account.whom, *event.witnesses, *source.chain}
    # Who else was there is not part of the story, and may be a crowd.
    telling = Hear(replace(event, witnesses=()), Source("heard", (*source.chain, turn.id), source.confidence))
    today = turn.calendar.day_number(turn.now)
    told = told_before = turn.head.tellings if turn.head.telling_day == today else 0
    for listener, closeness in closest_first(turn):
        if told >= rules.daily_tellings or closeness < least_closeness:
            break
        chance = 1 - (1 - closeness**2 * news) ** (rules.eagerness * talkativeness)
        if listener not in know_already and turn.draw("tell", event.id, listener) < chance:
            due = turn.now + _delay(turn, closeness, turn.draw("delay", event.id, listener))
            turn.send_later(due, telling, f"{event.id}/{turn.id}", to=listener)
            told += 1
    if told > told_before:
        turn.records.put(replace(turn.head, telling_day=today, tellings=told))


def as_believed(npc: Npc, told: Source) -> Source:
    rules = npc.rules.society
    doubt = rules.distrust * (1 - bond_now(npc, told.chain[-1]).trust / FULL_BOND)
    return replace(told, confidence=round(told.confidence * rules.hop_confidence * (1 - doubt), 3))


def corroborate(turn: Turn, story: Event, source: Source) -> None:
    """The same story heard twice is one memory, held more firmly. What was seen needs no telling."""
    memory = turn.memory.of_event(story.id)
    if memory is None or memory.source.how != "heard":
        return
    # However many repeat it, hearsay stays short of seeing.
    ceiling = max(memory.source.confidence, (1 + turn.rules.society.hop_confidence) / 2)
    confidence = min(ceiling, 1 - (1 - memory.source.confidence) * (1 - source.confidence))
    teller = source.chain[-1]
    reason = turn.reason("corroborated", story.id, name=turn.teller.names(teller) or teller)
    turn.records.put(
        replace(with_reason(memory, reason), source=replace(memory.source, confidence=round(confidence, 3)))
    )


def _may_tell(npc: Npc, event: Event, source: Source) -> bool:
    rules, kind, privacy = npc.rules.society, npc.kind_of(event), event.access.privacy
    if event.public or privacy == "sealed" or len(source.chain) >= rules.most_hops:
        return False
    if privacy == "confided" and npc.spec.traits.discretion >= rules.indiscreet_below:
        return False
    return not (kind.harmful and event.account.who == npc.id)


def _delay(npc: Npc, closeness: float, luck: float) -> int:
    rules = npc.rules.society
    typical = rules.quickest + rules.slowest * (1 - closeness) ** DISTANCE_CURVE
    pace = USUAL_TALKATIVENESS / max(npc.spec.traits.talkativeness, SLOWEST_TALKER)
    return int(typical * pace * (0.5 + luck))
