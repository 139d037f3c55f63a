"""Passing news on. It travels by closeness: the closer the tie, the likelier and the sooner."""

from collections.abc import Iterable
from typing import ClassVar

from townsfolk.actors.model.definition import USUAL_TALKATIVENESS
from townsfolk.actors.model.kinds import USUAL_INTENSITY
from townsfolk.actors.model.messages import Event, Hear
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.reading import Reading
from townsfolk.actors.model.state.tie import SLIGHTEST, closeness_to, closest_first
from townsfolk.actors.model.views import Hit
from townsfolk.actors.society import lies
from townsfolk.actors.society.lies import Lie
from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.model.memories import SPEECH, Memory, Source, Verdict

SLOWEST_TALKER = 0.1
DISTANCE_CURVE = 1.5
"""Above 1, so that the delay stays short among close ties and grows quickly among distant ones."""
ROUNDS_IN_QUICKEST = 3
"""Tellings fall on a grid of times, so that the world takes many in one stride."""
TALES_KEPT = 3
MOST_OVERHEARING = 20


@immutable
class Tale:
    """A story as this NPC tells it."""

    story: Event
    source: Source
    news: float
    not_for: tuple[str, ...]
    """Those who, as far as the NPC can tell, know already or must not hear it."""
    lie: Lie | None = None


@immutable
class Tales(Record):
    """The best that it has to tell whoever it runs into."""

    shelf: ClassVar[str] = "tales"
    hot: ClassVar[bool] = True

    tales: tuple[Tale, ...] = ()

    def filing(self) -> Filing:
        return Filing("")


def retell(turn: Turn, event: Event, memory: Memory, news: float) -> None:
    tale = _tale_of(turn, event, memory, news * memory.source.confidence)
    if tale is None:
        return
    left, least = _tellings_left(turn), _least_closeness(turn, event)
    for tie in closest_first(turn) if left else ():
        if not left or not tie.closeness or tie.closeness < least:
            break
        chance = _chance(turn, tie.closeness**2 * tale.news)
        if turn.draw("tell", event.id, tie.to) < chance and _is_listener(turn, tale, tie.to):
            _tell(turn, tale, tie.to, _due(turn, tie.closeness, turn.draw("delay", event.id, tie.to)))
            left -= 1
    if turn.spec.place or turn.spec.schedule:
        others = (each for each in _fresh_tales(turn) if each.story.id != event.id)
        best = sorted((tale, *others), key=lambda each: -each.news)
        turn.records.put(Tales(tuple(best[:TALES_KEPT])))


def tell_in_person(turn: Turn, listener: str, meeting: str) -> Hear | None:
    """Face to face even a slight tie may hear it, and at once."""
    closeness, tales = closeness_to(turn, listener), _fresh_tales(turn)
    for tale in tales:
        memory = turn.memory.of_event(tale.story.id)
        if (
            memory is None
            or memory.corrected
            or not _may_tell(turn, tale.story, memory)
            or closeness < _least_closeness(turn, tale.story)
            or not _is_listener(turn, tale, listener)
        ):
            continue
        if _tellings_left(turn) and turn.draw("tell", meeting) < _chance(turn, closeness * tale.news):
            _tell(turn, tale, listener, turn.now)
            told = replace(tale, not_for=(*tale.not_for, listener))
            turn.records.put(Tales(tuple(told if each is tale else each for each in tales)))
            return Hear(tale.story, tale.source)
        break
    return None


def tell_aloud(turn: Turn, line: Event, told: Iterable[Hit]) -> None:
    """What it tells a player of an open deed, the line's other hearers hear too."""
    for memory in filter(None, (turn.records.get(Memory, each.id) for each in told)):
        source, story = memory.source, _as_story(turn, memory)
        is_a_deed = memory.event and memory.account.kind != SPEECH and memory.access.privacy == "open"
        if (
            is_a_deed
            and len(source.chain) < turn.rules.society.most_hops
            and turn.memory.clarity(memory) != "trace"
        ):
            tale = Tale(story, Source("heard", (*source.chain, turn.id), source.confidence), 1.0, ())
            for hearer in line.witnesses[:MOST_OVERHEARING]:
                if hearer not in (memory.account.who, *tale.source.chain):
                    _tell(turn, tale, hearer, turn.now)


def let_slip(turn: Turn, memory: Memory) -> str | None:
    """To its closest tie who may hear it, whatever the odds. Returns whom it told."""
    event = _as_story(turn, memory)
    if (tale := _tale_of(turn, event, memory, 1.0)) is None:
        return None
    least = max(_least_closeness(turn, event), SLIGHTEST)
    for tie in closest_first(turn):
        if tie.closeness >= least and _is_listener(turn, tale, tie.to):
            _tell(turn, tale, tie.to, turn.now)
            return tie.to
    return None


def take_up_again(turn: Turn, memory: Memory, but_for: str | None = None) -> None:
    """What it had been keeping quiet."""
    event = replace(_as_story(turn, memory), witnesses=(but_for,) if but_for else ())
    kind = turn.kind_of(event)
    retell(turn, event, memory, kind.scaled(kind.news, event.intensity))


def _as_story(npc: Npc, memory: Memory) -> Event:
    judged = memory.hearing or npc.records.get(Verdict, memory.event or "")
    return replace(
        Event.of(memory, Reading() if memory.account.kind == SPEECH else None),
        access=replace(memory.access, only=None),
        intensity=judged.intensity if judged else USUAL_INTENSITY,
        shaded_by=memory.hearing.shaded_by if memory.hearing else (),
    )


def set_right(turn: Turn, truth: Event, memory: Memory, teller: str) -> None:
    """One who was there answers a false story with the true one."""
    closeness = closeness_to(turn, teller)
    if (
        closeness
        and closeness >= _least_closeness(turn, truth)
        and _may_start(turn, truth, memory)
        and not lies.is_own_misdeed(turn, truth)
        and _tellings_left(turn)
    ):
        _tell(turn, Tale(truth, Source("heard", (turn.id,)), 1.0, ()), teller, turn.now)


def _tale_of(turn: Turn, event: Event, memory: Memory, news: float) -> Tale | None:
    if news < turn.rules.society.least_news or not _may_start(turn, event, memory):
        return None
    source, lie = memory.source, lies.lie_about(turn, event, memory)
    story = lies.told_with(turn, event, lie) if lie else event
    if lies.is_own_misdeed(turn, story):
        return None
    unaware = event.account.whom if event.account.unnoticed else None
    parties = (party.id for party in (*event.account.parties, *story.account.parties) if party.id != unaware)
    # Who else was there is not part of the story, and may be a crowd.
    return Tale(
        replace(story, witnesses=()),
        Source("heard", (*source.chain, turn.id), source.confidence),
        news,
        tuple(dict.fromkeys((*parties, *event.witnesses, *source.chain))),
        lie,
    )


def _may_tell(npc: Npc, event: Event, memory: Memory) -> bool:
    rules, traits, privacy = npc.rules.society, npc.spec.traits, event.access.privacy
    if event.public or privacy == "sealed" or len(memory.source.chain) >= rules.most_hops:
        return False
    if not traits.talkativeness or (privacy == "confided" and traits.discretion >= rules.indiscreet_below):
        return False
    is_secret = any(secret.about in memory.touches for secret in npc.spec.intent.secrets)
    return not (is_secret or memory.hushed_by or memory.status == "superseded")


def _may_start(npc: Npc, event: Event, memory: Memory) -> bool:
    """A liar keeps to its story."""
    return _may_tell(npc, event, memory) and not (lies.is_dishonest(npc) and npc.records.get(Lie, event.id))


def _is_listener(npc: Npc, tale: Tale, who: str) -> bool:
    return who not in tale.not_for and (party := npc.party_of(who)) is not None and party.type == "npc"


def _least_closeness(npc: Npc, event: Event) -> float:
    return npc.rules.society.confidant_closeness if event.access.privacy == "confided" else 0.0


def _chance(npc: Npc, urge: float) -> float:
    return float(1 - (1 - urge) ** (npc.rules.society.eagerness * npc.spec.traits.talkativeness))


def _due(npc: Npc, closeness: float, luck: float) -> int:
    rules = npc.rules.society
    typical = rules.quickest + rules.slowest * (1 - closeness) ** DISTANCE_CURVE
    pace = USUAL_TALKATIVENESS / max(npc.spec.traits.talkativeness, SLOWEST_TALKER)
    due, round_of_talk = npc.now + int(typical * pace * (0.5 + luck)), rules.quickest // ROUNDS_IN_QUICKEST
    return due + -due % round_of_talk


def _fresh_tales(npc: Npc) -> list[Tale]:
    since = npc.now - npc.rules.society.news_lasts
    return [each for each in (npc.records.get(Tales, "") or Tales()).tales if each.story.at > since]


def _told_today(npc: Npc) -> int:
    return npc.head.tellings if npc.head.telling_day == npc.today else 0


def _tellings_left(npc: Npc) -> int:
    return max(0, npc.rules.society.daily_tellings - _told_today(npc))


def _tell(turn: Turn, tale: Tale, listener: str, due: int) -> None:
    label = f"{tale.story.id}/{turn.id}"
    turn.send_later(due, Hear(tale.story, tale.source), label, to=listener)
    turn.records.put(replace(turn.head, telling_day=turn.today, tellings=_told_today(turn) + 1))
    if tale.lie:
        lies.commit_to(turn, tale.lie)
