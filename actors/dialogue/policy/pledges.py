"""Promises made in speech, dated from when they were said; and the visits that keep them."""

from datetime import timedelta

from townsfolk.actors.model.messages import Event
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.patterns.cues import holds, own_words, tells_a_plan
from townsfolk.actors.model.patterns.dates import days_named
from townsfolk.actors.model.state import agenda
from townsfolk.actors.model.state.bond import stored_bond
from townsfolk.actors.perception import habits
from townsfolk.actors.perception.appraisal import other_party
from townsfolk.actors.relationships import promises
from townsfolk.actors.relationships.bonds import change_bond, settle
from townsfolk.actors.relationships.promises import Promise, open_promises
from townsfolk.actors.safety.care import worry_about
from townsfolk.memory.base.units import DAY
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Account, Memory, Party, Reason

KEPT = "promise_kept"


def span_named(npc: Npc, when: str | None, said_at: int) -> tuple[int, int] | None:
    """The first and the last moment of the days that the words name, in days of a player's life."""
    calendar, length, today = npc.calendar, npc.rules.player_day, npc.calendar.date(said_at)
    if when is None or (days := days_named(when, calendar.local(said_at))) is None:
        return None
    bounds = (days.first, days.last + timedelta(days=1))
    if length == DAY:
        start, end = map(calendar.midnight, bounds)
    else:
        start, end = (calendar.day_start(said_at, length) + (day - today).days * length for day in bounds)
    return start, end - 1


def take_in(turn: Turn, event: Event, memory: Memory) -> Memory:
    """Returns the line's memory, which does not fade while it holds an open promise."""
    account, reading = event.account, event.reading
    other = other_party(turn, event)
    if not (reading and other and account.target and memory.source.how == "lived"):
        return memory
    from_player, span = (
        account.who == other.id and other.type == "player",
        span_named(turn, reading.when, event.at),
    )
    if from_player and (
        "distress" in reading.acts
        or (reading.valence < 0 and (reading.gravity or 0) >= turn.rules.talk.costly_gravity)
    ):
        next_visit = event.at + turn.memory.player_time(turn.rules.tiers.visit_idle)
        agenda.note(turn, other.id, "concern", event.id, next_visit)
    if from_player and holds("calling_off", " ".join(own_words(account.text or ""))):
        _call_off(turn, other, event, span)
    if span is None or not event.intensity or worry_about(turn, other.id):
        return memory
    if reading.pledge is None:
        if (
            from_player
            and set(reading.acts) <= {"promise"}
            and reading.danger != "faint"
            and tells_a_plan(account.text or "")
            and span[0] > event.at
        ):
            agenda.note(turn, other.id, "plan", event.id, span[1] + 1)
        return memory
    # A visit shows only that a player came back. Whether an NPC did is the game's to say.
    pledge = reading.pledge if from_player else "deed"
    _make(
        turn,
        Promise(
            event.id, account, other.id, event.at, event.turn, span[1], pledge=pledge, not_before=span[0]
        ),
    )
    weight = turn.rules.weight.curves.promise.start * turn.rules.bonds.spoken_promise_weight
    return replace(memory, status="open", first_weight=max(memory.first_weight, round(weight, 3)))


def give_word(turn: Turn, player: Party, event: str, number: int, request: str, when: str | None) -> bool:
    """Agreeing to do something by a day is a promise of the NPC's. It has the id of the request."""
    if (span := span_named(turn, when, turn.now)) is None:
        return False
    account = Account("promise", turn.party, player, turn.teller.quoted(request))
    _make(turn, Promise(event, account, player.id, turn.now, number, span[1], pledge="deed"))
    return True


def keep_by_visiting(turn: Turn, player: Party, event: Event) -> None:
    """Before the contact is noted."""
    for promise in open_promises(turn, player.id):
        away = event.at - (stored_bond(turn, player.id).last_contact or 0)
        has_left = away >= turn.memory.player_time(turn.rules.bonds.shortest_absence)
        in_time = max(promise.not_before, promise.at + 1) <= event.at <= (promise.due or 0)
        if promise.pledge != "return" or not in_time or event.promise == promise.id:
            continue
        if has_left or promise.not_before > promise.at:
            reason = turn.reason("came_back", event.id, name=player.name)
            _reward_return(turn, player.id, event.at, reason)
            promises.conclude(turn, promise, "kept", reason)


def _reward_return(turn: Turn, player: str, at: int, reason: Reason) -> None:
    """Once a day, however often it is promised."""
    day = turn.player_day_of(at)
    if stored_bond(turn, player).came_back_on == day:
        return
    repeats = habits.count(turn, KEPT, player, turn.id, at).alike
    share = 1 / (1 + turn.rules.bonds.repeat_discount * repeats)
    kind, bond = turn.rules.kinds[KEPT], settle(turn, player, at)
    trust, affection = bond.trust + kind.trust * share, bond.affection + kind.affection * share
    change_bond(turn, bond, replace(bond, trust=trust, affection=affection, came_back_on=day), reason)


def _call_off(turn: Turn, player: Party, event: Event, span: tuple[int, int] | None) -> None:
    """Whoever says beforehand that they cannot come has stood nobody up."""
    for promise in open_promises(turn, player.id):
        is_that_day = span is None or (span[0] <= (promise.due or 0) and promise.not_before <= span[1])
        if promise.pledge == "return" and is_that_day:
            promises.conclude(
                turn, promise, "released", turn.reason("called_off", event.id, name=player.name)
            )


def _make(turn: Turn, promise: Promise) -> None:
    """A new day for coming back replaces the old, and only so many other promises are held on to."""
    held = open_promises(turn, promise.other)
    alike = [
        each for each in held if (each.pledge, each.account.who) == (promise.pledge, promise.account.who)
    ]
    most = 1 if promise.pledge == "return" else turn.rules.bonds.spoken_promises
    for earlier in alike[: max(0, len(alike) + 1 - most)]:
        promises.conclude(turn, earlier, "released", turn.reason("promise_replaced", promise.id))
    promises.make(turn, promise)
