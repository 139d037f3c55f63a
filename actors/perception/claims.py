"""What an event settles besides being remembered: facts, and marks on earlier memories."""

from collections.abc import Iterable, Iterator

from townsfolk.actors.model.messages import Claim, Event, SetFact
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.words import normalise
from townsfolk.memory.lifecycle.edits import mark
from townsfolk.memory.model import facts
from townsfolk.memory.model.facts import ALIVE, HOLDS, PLACE, Statement
from townsfolk.memory.model.memories import Access, Memory, Party, Source


def learn_facts(turn: Turn, event: Event, source: Source) -> tuple[Claim, ...]:
    """Returns that someone lives, of each whom the NPC took for dead until now."""
    revived: list[Claim] = []
    for claim in (*_implied(turn, event), *event.claims):
        statement = Statement(claim.value, event.at, event.turn, event.id, source, event.access)
        outdated = facts.state(turn.memory, claim.about, claim.key, statement)
        if _outlive(turn, claim, outdated, event.id) and claim.value:
            revived.append(claim)
    learn_stated(turn, event, source)
    return tuple(revived)


def note_living(turn: Turn, who: str) -> None:
    """Of one who has just spoken to the NPC."""
    if is_known_dead(turn, who):
        claim, seen = Claim(who, ALIVE, True), Source("witnessed")
        statement = Statement(True, turn.now, 0, None, seen, Access("open"))
        _outlive(turn, claim, facts.state(turn.memory, who, ALIVE, statement), None)


def is_known_dead(npc: Npc, who: str) -> bool:
    fact = facts.fact_about(npc.memory, who, ALIVE)
    return fact is not None and fact.latest.value is False


def outlived(npc: Npc, memory: Memory) -> Party | None:
    """The one whose death it tells of, if the NPC has since learned that they live."""
    kind = npc.rules.kinds.get(memory.account.kind)
    return (
        memory.account.target if kind and kind.effect == "death" and memory.status == "superseded" else None
    )


def _outlive(turn: Turn, claim: Claim, outdated: list[Statement], event: str | None) -> bool:
    deaths = [each for each in outdated if claim.key == ALIVE and each.value is False]
    for memory in filter(None, (turn.memory.of_event(each.event) for each in deaths if each.event)):
        reason = turn.reason("alive_after_all", event, name=turn.name_of(claim.about))
        mark(turn.memory, memory, "superseded", reason)
        turn.call_off_tellings(memory.event or "")
    return bool(deaths)


def learn_stated(turn: Turn, event: Event, source: Source) -> None:
    """What speakers say of themselves. A newer statement supersedes the older on the same subject."""
    for stated in (event.reading.facts or ()) if event.reading and event.account.actor else ():
        statement = Statement(stated.value, event.at, event.turn, event.id, source, event.access)
        _supersede(turn, facts.state(turn.memory, event.account.who or "", stated.key, statement), event.id)


def set_fact(turn: Turn, message: SetFact) -> None:
    claim = message.claim
    players = (claim.about,) if message.about_player else ()
    statement = Statement(
        claim.value, turn.now, message.turn, None, Source("given"), Access(message.privacy, players)
    )
    outdated = facts.state(turn.memory, claim.about, claim.key, statement)
    _supersede(turn, outdated, None)
    _outlive(turn, claim, outdated, None)


def mark_earlier(turn: Turn, event: Event) -> list[Memory]:
    """An apology mends quarrels, or the one wrong that it names as its cause. A rescue repays a rescue.

    Returns what was mended.
    """
    mended = []
    kind, account = turn.kind_of(event), event.account
    if not (account.actor and account.target and event.intensity):
        return []
    if kind.effect == "apology":
        for memory in _unresolved(turn, account.actor.id, account.target.id, event.at):
            named = memory.event == event.cause and memory.weight_class in ("conflict", "betrayal", "promise")
            if named or (event.cause is None and memory.weight_class == "conflict"):
                mark(turn.memory, memory, "mended", turn.reason("mended", event.id))
                mended.append(memory)
    elif kind.weight == "rescue":
        debts = _unresolved(turn, account.target.id, account.actor.id, event.at)
        if debt := next((memory for memory in debts if memory.weight_class == "rescue"), None):
            mark(turn.memory, debt, "repaid", turn.reason("repaid", event.id))
    return mended


def _unresolved(npc: Npc, who: str, whom: str, until: int) -> list[Memory]:
    about = whom if who == npc.id else who
    return [
        memory
        for memory in npc.records.find(Memory, Query(subject=about, until=until + 1))
        if (memory.account.who, memory.account.whom) == (who, whom) and memory.status in ("active", "broken")
    ]


def _supersede(turn: Turn, outdated: Iterable[Statement], event: str | None) -> None:
    for statement in outdated:
        memory = turn.memory.held(turn.memory.id_for(statement.event)) if statement.event else None
        # A line that is kept for good was kept for more than the fact in it.
        if memory and memory.has_line and memory.status == "active" and memory.tier != "long_term":
            mark(turn.memory, memory, "superseded", turn.reason("superseded", event))


def _implied(npc: Npc, event: Event) -> Iterator[Claim]:
    kind, account = npc.kind_of(event), event.account
    # Only the living perceive, so a target who did is alive too.
    seen = (account.who, account.whom if account.whom in event.witnesses and kind.effect != "death" else None)
    yield from (Claim(who, ALIVE, True) for who in seen if who and facts.fact_about(npc.memory, who, ALIVE))
    if kind.effect == "death" and account.target:
        yield Claim(account.target.id, ALIVE, False)
    if account.place:
        yield from (Claim(party.id, PLACE, account.place) for party in account.parties)
    if kind.hands_to and account.object and account.actor and account.target:
        key = HOLDS + normalise(account.object).replace("/", " ")
        yield Claim(account.actor.id, key, kind.hands_to == "actor")
        yield Claim(account.target.id, key, kind.hands_to == "target")
