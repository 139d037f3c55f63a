"""Checking a request's events against the world, before anything changes."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from townsfolk.actors.dialogue.understanding.reader import completed
from townsfolk.actors.intent.deeds import DEED
from townsfolk.actors.model.kinds import Kind, blanks
from townsfolk.actors.model.messages import Claim, Event
from townsfolk.actors.model.reading import Reading
from townsfolk.actors.model.schedule import place_at
from townsfolk.actors.model.wording.accounts import gist_of
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.model.memories import SPEECH, Access, Account
from townsfolk.world.api.errors import Conflict, Fault, Invalid, suggestion
from townsfolk.world.api.requests import Audience, EventBatch, EventSpec, Introduction, Malformed, Role, id_of
from townsfolk.world.core.clock import jump_fault, year_fault
from townsfolk.world.core.roster import MOST_SUGGESTIONS, Roster
from townsfolk.world.core.state import (
    ErasedEvent,
    Listing,
    Member,
    Progress,
    as_sent,
    event_as_heard,
    event_as_sent,
    event_input,
    events_among,
)
from townsfolk.world.core.step import Step

EVERYONE = "everyone"
MOST_PERCEPTIONS = 250_000
"""Events times the NPCs who perceive them, in one request."""


@immutable
class Admitted:
    spec: EventSpec
    event: Event | None = None
    """None for an event that the world already has, or that has faults."""
    perceivers: tuple[str, ...] = ()
    introduces: tuple[Member, ...] = ()
    faults: tuple[Fault, ...] = ()
    """Only in a partial batch. Any other is refused whole."""


def admit(
    roster: Roster,
    progress: Progress,
    batch: EventBatch,
    *,
    may_move_clock: bool = True,
) -> list[Admitted]:
    """Before its lines have been read, so each is taken to make a promise."""
    return list(_Admission(roster, progress, {}, may_move_clock and not progress.rate).of(batch))


async def admit_in_strides(step: Step, batch: EventBatch, readings: Mapping[str, Reading]) -> list[Admitted]:
    """In the writer's turn, where nothing changes between two strides."""
    admitted = []
    for each in _Admission(step.roster, step.progress, readings, not step.clock.rate).of(batch):
        admitted.append(each)
        await step.pace.rest()
    return admitted


def _may_hush(reading: Reading) -> bool:
    return "hush" in reading.acts or "bribe" in reading.acts


class _Admission:
    """Follows the clock and the cast as the request's own events would change them."""

    def __init__(
        self, roster: Roster, progress: Progress, readings: Mapping[str, Reading], may_move_clock: bool
    ) -> None:
        self._before = progress
        self._readings = readings
        self._may_move_clock = may_move_clock
        self._roster = roster
        self._now = progress.now
        self._number = progress.events
        self._members: dict[str, Member] = {}
        self._seen: dict[str, EventSpec] = {}
        self._unjournalled: set[str] = set()
        self._faults: list[Fault] = []
        self._conflicts: list[Fault] = []
        self._position = self._unknown = 0
        self._introduced: list[Member] = []

    def of(self, batch: EventBatch) -> Iterator[Admitted]:
        """It raises its refusal at the end."""
        perceptions = 0
        journalled = events_among(self._roster.records, [spec.id for spec in batch.events])
        self._unjournalled = {spec.id for spec in batch.events} - journalled
        for self._position, spec in enumerate(batch.events):
            admitted = self._admit_or_reject(spec) if batch.partial else self._admit(spec)
            yield admitted
            perceptions += len(admitted.perceivers)
            if perceptions > MOST_PERCEPTIONS:
                self._fault(
                    "audience", f"The request makes over {MOST_PERCEPTIONS:,} perceptions. Split it here."
                )
                break
        if self._faults:
            raise Invalid(self._faults + self._conflicts)
        if self._conflicts:
            raise Conflict(self._conflicts)

    def _fault(self, field: str, message: str, *within: int) -> None:
        self._faults.append(Fault(("events", self._position, field, *within), message))

    def _admit_or_reject(self, spec: EventSpec) -> Admitted:
        """A rejected event leaves nothing behind for the later ones: no id, player, death or time."""
        now, number, members, was_seen = self._now, self._number, self._members.copy(), spec.id in self._seen
        if isinstance(spec, Malformed):
            here = ("events", self._position)
            self._faults = [Fault((*here, *fault.location), fault.message) for fault in spec.faults]
        elif (admitted := self._admit(spec)) and not (self._faults or self._conflicts):
            return admitted
        self._now, self._number, self._members = now, number, members
        if not was_seen:
            self._seen.pop(spec.id, None)
        faults, self._faults, self._conflicts = (*self._faults, *self._conflicts), [], []
        return Admitted(spec, faults=faults)

    def _admit(self, spec: EventSpec) -> Admitted:
        if earlier := self._earlier(spec.id):
            calendar = self._roster.calendar
            if as_sent(calendar, earlier) != as_sent(calendar, spec) and not self._was_trimmed(spec.id):
                message = f"The event {spec.id!r} was sent before with other content. Give this one a new id."
                self._conflicts.append(Fault(("events", self._position, "id"), message))
            return Admitted(spec)
        if self._before.replay_from and self._roster.records.get(ErasedEvent, fingerprint(spec.id)):
            return Admitted(spec)
        if self._is_for_a_step(spec.id):
            self._fault("id", "This is the id of an NPC's own deed, which the server makes. Choose another.")
        self._seen[spec.id] = spec
        self._introduced = []
        kinds = self._roster.rules.kinds
        kind = kinds.get(spec.kind)
        if kind is None:
            cure = suggestion(spec.kind, kinds) or f" Use one of {', '.join(kinds)}, or add it to the rules."
            self._fault("kind", f"There is no kind {spec.kind!r}.{cure}")
        at = self._time_of(spec)
        actor, target = self._role(spec.actor, "actor"), self._role(spec.target, "target")
        witnesses = [self._known(each, "witnesses", place) for place, each in enumerate(spec.witnesses)]
        audience = self._audience(spec.audience, at)
        if kind is None:
            return Admitted(spec)
        if kind.settles_promise:
            actor, target = self._sides_of_promise(spec, kind)
        else:
            self._check_roles(spec, kind, actor, target)
        self._check_fields(spec, kind, at)
        self._check_lives(spec, at, actor, target)

        unaware = target.id if target and spec.unnoticed else None
        present = [member for member in (actor, target, *witnesses) if member and member.id != unaware]
        perceivers = dict.fromkeys([*(member.id for member in present), *audience])
        living = tuple(each for each in perceivers if each != unaware and self._is_living_npc(each))
        if kind.effect == "death" and target and target.type == "npc" and target.died_at is None:
            self._members[target.id] = replace(target, died_at=at)
        event = self._event(spec, kind, at, actor, target, present, living)
        return Admitted(spec, event, living, tuple(self._introduced))

    def _event(
        self,
        spec: EventSpec,
        kind: Kind,
        at: int,
        actor: Member | None,
        target: Member | None,
        present: list[Member],
        perceivers: tuple[str, ...],
    ) -> Event:
        self._number += 1
        sides = [member.party if member else None for member in (actor, target)]
        account = Account(
            spec.kind, sides[0], sides[1], spec.text, spec.object, spec.place, unnoticed=spec.unnoticed
        )
        players = tuple(dict.fromkeys(member.id for member in present if member.type == "player"))
        spoken_with_player = spec.kind == SPEECH and bool(players)
        public = spec.audience == EVERYONE
        # What settles a promise is as private as the promise, and is judged by its due time.
        origin = (self._earlier(spec.promise) if spec.promise else None) or spec
        privacy = spec.privacy or origin.privacy or kind.privacy
        return Event(
            id=spec.id,
            number=self._number,
            at=at,
            account=account,
            gist=gist_of(account, self._roster.rules.kinds, self._roster.setup.language),
            access=Access(privacy, players, spoken_with_player),
            intensity=spec.intensity,
            witnesses=() if public else perceivers,
            public=public,
            cause=spec.cause,
            due=self._roster.calendar.moment(origin.due) if origin.due else None,
            promise=spec.promise,
            claims=tuple(Claim(fact.about, fact.key, fact.value) for fact in spec.facts),
        )

    def _is_for_a_step(self, event: str) -> bool:
        prefix, npc, step, *_ = (*event.split(":"), "", "")
        if prefix != DEED:
            return False
        member = self._roster.member(npc)
        steps = self._roster.profile(npc).spec.intent.steps() if member and member.type == "npc" else ()
        return any(each.id == step for _, each in steps)

    def _earlier(self, event: str) -> EventSpec | None:
        if event in self._seen or event in self._unjournalled:
            return self._seen.get(event)
        return event_as_sent(self._roster.records, event)

    def _was_trimmed(self, event: str) -> bool:
        entry = event_input(self._roster.records, event)
        return entry is not None and entry.trimmed

    def _member(self, who: str | None) -> Member | None:
        return None if who is None else self._members.get(who) or self._roster.member(who)

    def _is_living_npc(self, who: str) -> bool:
        member = self._member(who)
        return member is not None and member.is_living_npc

    def _time_of(self, spec: EventSpec) -> int:
        at = self._now if spec.at is None else self._roster.calendar.moment(spec.at)
        if at <= self._now:
            return at
        if self._may_move_clock:
            if fault := jump_fault(self._before.now, at):
                self._fault("at", fault)
            else:
                self._now = at
        return self._now

    def _role(self, role: Role | None, field: str) -> Member | None:
        if role is None:
            return None
        if not isinstance(role, Introduction):
            if field == "target" or self._roster.rules.cast.unknown_actors == "refuse":
                return self._known(role, field)
            return self._member(role) or self._introduce(Member(role, "player", role))
        member = self._member(role.id)
        if member is None:
            return self._introduce(Member(role.id, role.type, role.name or role.id))
        if member.type != role.type:
            self._fault(
                field, f"The id {role.id!r} is taken by the {member.type} {member.name}. Use another id."
            )
        elif role.name and role.name != member.name:
            return self._introduce(replace(member, name=role.name))
        return member

    def _introduce(self, member: Member) -> Member:
        self._members[member.id] = member
        self._introduced.append(member)
        return member

    def _known(self, who: str, field: str, *within: int) -> Member | None:
        member = self._member(who)
        if member is None:
            self._unknown += 1
            near = self._roster.near(who) if self._unknown <= MOST_SUGGESTIONS else ""
            in_place = ', or introduce it in place with "id", "name" and "type"' if field == "target" else ""
            self._fault(
                field,
                f"There is nobody with the id {who!r}.{near or f' Define it first{in_place}.'}",
                *within,
            )
        return member

    def _audience(self, audience: str | Audience | None, at: int) -> list[str]:
        if audience is None:
            return []
        if audience == EVERYONE:
            return self._everyone
        place, faction = (
            (audience, audience) if isinstance(audience, str) else (audience.place, audience.faction)
        )
        frequenters = self._roster.listed("place", place) if place else []
        members = self._roster.listed("faction", faction) if faction else []
        if frequenters and members:
            self._fault(
                "audience",
                f'{place!r} is both a place and a faction. Write {{"place": ...}} or {{"faction": ...}}.',
            )
        # A game may well name an empty place, but a bare word that names nothing is likely a slip.
        elif not frequenters and not members and isinstance(audience, str):
            known = {EVERYONE, *(listing.name for listing in self._roster.records.find(Listing))}
            cure = suggestion(audience, known) or " Give an NPC that `place` or `faction`, or use 'everyone'."
            self._fault("audience", f"No NPC has the place or faction {audience!r}.{cure}")
        calendar = self._roster.calendar
        return members + [
            npc for npc in frequenters if place_at(self._roster.profile(npc).spec, calendar, at) == place
        ]

    @cached_property
    def _everyone(self) -> list[str]:
        return self._roster.npc_ids()

    def _sides_of_promise(self, spec: EventSpec, kind: Kind) -> tuple[Member | None, Member | None]:
        """Whoever made a promise keeps it; whoever got it releases or excuses."""
        made = (
            (self._seen.get(spec.promise) or event_as_heard(self._roster.records, spec.promise))
            if spec.promise
            else None
        )
        made_kind = self._roster.rules.kinds.get(made.kind) if made else None
        if made is None or made_kind is None or not (made_kind.effect == "promise" or self._may_bind(made)):
            self._fault(
                "promise",
                f"A {spec.kind} event needs the id of the earlier `promise` event, or of a line that made "
                "a promise. Take it from the NPC's promises.",
            )
            return None, None
        by, to = id_of(made.actor), id_of(made.target)
        if (reading := self._reading_of(made)) and (_may_hush(reading) or not reading.pledge):
            # The line was a request, and the promise is that of the NPC who agreed to it.
            by, to = to, by
        for field in ("actor", "target"):
            if id_of(getattr(spec, field)) not in (None, by, to):
                self._fault(
                    field, f"That promise is between {by!r} and {to!r}. Name one of them, or leave this out."
                )
        sides = (self._member(by), self._member(to))
        return sides if kind.effect == "kept" else (sides[1], sides[0])

    def _may_bind(self, line: EventSpec) -> bool:
        if line.kind != SPEECH or line.target is None:
            return False
        reading = self._reading_of(line)
        return (
            reading is None
            or _may_hush(reading)
            or bool(reading.when and (reading.pledge or "request" in reading.acts))
        )

    def _reading_of(self, line: EventSpec) -> Reading | None:
        if entry := event_input(self._roster.records, line.id):
            return entry.reading
        return completed(line.reading, line.text or "") if line.reading else self._readings.get(line.id)

    def _check_roles(self, spec: EventSpec, kind: Kind, actor: Member | None, target: Member | None) -> None:
        for field in ("actor", "target"):
            if getattr(kind, field) == "required" and getattr(spec, field) is None:
                self._fault(field, f"A {spec.kind} event needs its {field}. Add it.")
        if actor and target and actor.id == target.id and kind.effect != "death":
            self._fault("target", "The actor and the target are the same. Name who it was done to.")
        if spec.reply and spec.kind == SPEECH:
            if actor and actor.type != "player":
                self._fault(
                    "actor", f"Only a player gets a reply, and {actor.id!r} is not one. Give a player's id."
                )
            if not (spec.target or spec.witnesses or spec.audience) or (target and target.type != "npc"):
                cure = "Name the one who is to answer, or give `witnesses` or an `audience` and no target."
                self._fault("target", f"A reply needs an NPC as the target. {cure}")
        if spec.unnoticed and (
            spec.target is None or kind.effect == "promise" or (spec.reply and spec.kind == SPEECH)
        ):
            self._fault(
                "unnoticed",
                "This needs a target, and cannot go with a promise or a reply to a line. Remove it.",
            )

    def _check_fields(self, spec: EventSpec, kind: Kind, at: int) -> None:
        if spec.kind == SPEECH and spec.text is None:
            self._fault("text", "A say event needs the words spoken. Add them.")
        if spec.kind != SPEECH and spec.text and not kind.settles_promise:
            for blank in sorted(blanks(spec.text) & {"actor", "target", "object"}):
                if getattr(spec, blank) is None:
                    self._fault(
                        "text",
                        f"This holds {{{blank}}}, but the event has no {blank}. Add one, or reword it.",
                    )
        misplaced = {
            "unnoticed": ("an event that settles no promise", kind.settles_promise),
            "reading": ("a say event", spec.kind != SPEECH),
            "due": ("a promise event", kind.effect != "promise"),
            "promise": ("an event that settles a promise", not kind.settles_promise),
        }
        for field, (belongs_to, is_elsewhere) in misplaced.items():
            if is_elsewhere and getattr(spec, field):
                self._fault(field, f"This belongs only in {belongs_to}. Remove it.")
        for field, time in (("at", spec.at), ("due", spec.due)):
            if time and (fault := year_fault(self._roster.calendar, time)):
                self._fault(field, fault)
        if spec.due and kind.effect == "promise" and self._roster.calendar.moment(spec.due) < at:
            self._fault(
                "due",
                f"This is before the promise, made at {self._roster.calendar.iso(at)}. Give a later time.",
            )

    def _check_lives(self, spec: EventSpec, at: int, actor: Member | None, target: Member | None) -> None:
        if actor and actor.died_at is not None and at >= actor.died_at:
            self._fault("actor", f"{actor.id!r} is dead. If this happened earlier, give its `at`.")
        must_answer = spec.reply and spec.kind == SPEECH
        for field, member in (("actor", actor), ("target", target if must_answer else None)):
            if member and member.retired:
                self._fault(field, f"{member.id!r} is retired. Revive it first.")
        if target and target.died_at is not None:
            if must_answer:
                self._fault("target", f"{target.id!r} is dead, and cannot reply. Talk to someone else.")
            elif self._roster.rules.kinds[spec.kind].effect == "death":
                self._fault(
                    "target", f"{target.id!r} is dead already. To spread the news, send an `observe`."
                )
