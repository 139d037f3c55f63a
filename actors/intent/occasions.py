"""Whether a step's conditions hold: by what the NPC knows, rightly or not, and by who is about."""

from collections.abc import Iterable
from functools import cached_property

from townsfolk.actors.intent.standing import is_in_place, unmet
from townsfolk.actors.model.conditions import Remembered
from townsfolk.actors.model.hours import falls_on
from townsfolk.actors.model.messages import Scene
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.plan_definition import WHO, WHOM, Occasion, PlanStep
from townsfolk.actors.model.state.bond import Bond
from townsfolk.actors.model.state.steps import StepState, state_of
from townsfolk.actors.model.state.wants import WantHistory, wants_now
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.actors.relationships.bonds import bond_now
from townsfolk.memory.base.records import Query, Record
from townsfolk.memory.model.facts import Fact
from townsfolk.memory.model.memories import REMEMBERING, Memory, Reason


class Prospect:
    """One step, as the NPC sees it now."""

    def __init__(self, npc: Npc, want: str, step: PlanStep, player: str | None = None) -> None:
        """`player` is the one whom a quest would be put to."""
        self.npc, self.want, self.step = npc, want, step
        self._player = player
        self._recalled: dict[Remembered, Memory | None] = {}

    def reason(self, code: str, event: str | None = None, **values: object) -> Reason:
        """No player is shown it, so it may name a hidden want."""
        return Reason(code, phrase(self.npc.language, f"reason.{code}", want=self.want, **values), event)

    @cached_property
    def grounds(self) -> Memory | None:
        """The latest memory that it goes by."""
        found = (self._recall(each.remembers) for each in self.step.when.required() if each.remembers)
        return max(filter(None, found), key=_learned_at, default=None)

    @property
    def target(self) -> str | None:
        return self.person(self.step.do.target) if self.step.do.target else None

    @property
    def people(self) -> tuple[str, ...]:
        return tuple(filter(None, map(self.person, self.step.people)))

    def waits_for(self) -> Reason | None:
        """What keeps it from being ready, that time alone will not bring."""
        npc, step = self.npc, self.step
        if self.want not in wants_now(npc):
            return self.reason("step_unwanted")
        if earlier := next((each for each in step.after if not state_of(npc, each).done), None):
            return self.reason("step_follows", step=earlier)
        if not self._could_hold(step.when):
            return self.reason("step_waits", condition=self._unknown(step.when) or self._logic_of(step.when))
        is_nobody = step.do.target and (self.target is None or (self.target == npc.id and not step.quest))
        return self.reason("step_waits", condition="target") if is_nobody else None

    def fits(self, scene: Scene | None = None) -> bool:
        return self.step.when.is_met(lambda each: not self._unknown(each) and self._is_now(each, scene))

    def may_have_changed(self, changes: Iterable[Record]) -> bool:
        """Saves a search of its memories after each message."""
        parts = [each for _, each in self.step.when.nested()]
        recalled = [each.remembers for each in parts if each.remembers]

        def matters(record: Record) -> bool:
            if isinstance(record, Memory):
                return any(not each.kind or record.account.kind in each.kind for each in recalled)
            if isinstance(record, Fact):
                return any(each.fact and each.fact.key == record.key for each in parts)
            if isinstance(record, Bond):
                return any(each.trust or each.affection or each.familiarity for each in parts)
            return isinstance(record, StepState | WantHistory)

        return not recalled or any(map(matters, changes))

    def _could_hold(self, when: Occasion) -> bool:
        """At some moment, in some company."""
        spec = self.npc.spec
        places = {spec.place, *(slot.place for slot in spec.schedule)}
        return (
            not self._unknown(when)
            and (not when.place or not places.isdisjoint(when.place))
            and not (when.unless and self._must_hold(when.unless))
            and (not when.any or any(map(self._could_hold, when.any)))
        )

    def _must_hold(self, when: Occasion) -> bool:
        return (
            not (when.is_of_the_moment or self._unknown(when))
            and not (when.unless and self._could_hold(when.unless))
            and (not when.any or any(map(self._must_hold, when.any)))
        )

    def _logic_of(self, when: Occasion) -> str:
        if when.unless and self._must_hold(when.unless):
            return "not"
        return "any" if when.any and not any(map(self._could_hold, when.any)) else "place"

    def _unknown(self, when: Occasion) -> str | None:
        """The name of a part that does not hold, of those that are about its knowledge."""
        if when.remembers and self._recall(when.remembers) is None:
            return "remembers"
        return unmet(self.npc, bond_now(self.npc, self._player or self.target or ""), when)

    def _is_now(self, when: Occasion, scene: Scene | None) -> bool:
        local = self.npc.calendar.local(self.npc.now)
        there = {each.id for each in scene.company} if scene else set()
        return (
            is_in_place(self.npc, when)
            and (when.hours is None or when.hours.covers(local))
            and falls_on(when.days, local.date())
            and there.issuperset(map(self.person, when.beside))
            and there.isdisjoint(map(self.person, when.without))
            and not (when.alone and there - {self.target})
        )

    def person(self, written: str) -> str | None:
        if written not in (WHO, WHOM):
            return written
        if self.grounds is None:
            return None
        return self.grounds.account.who if written == WHO else self.grounds.account.whom

    def _recall(self, wanted: Remembered) -> Memory | None:
        if wanted not in self._recalled:
            npc, player = self.npc, self._player if wanted.player_is else None
            # A memory is filed under its actor; or under its target, if the NPC did it.
            subject = wanted.target if wanted.actor == npc.id else wanted.actor
            if wanted.event:
                held = list(filter(None, [npc.memory.of_event(wanted.event)]))
            else:
                held = npc.records.find(Memory, Query(subject=subject, tags=REMEMBERING))
            fitting = (
                each
                for each in held
                if each.status not in ("mended", "superseded") and wanted.fits(each, player)
            )
            self._recalled[wanted] = max(fitting, key=_learned_at, default=None)
        return self._recalled[wanted]


def prospects(npc: Npc, player: str | None = None) -> list[Prospect]:
    return [Prospect(npc, want, step, player) for want, step in npc.spec.intent.steps()]


def prospect_of(npc: Npc, step: str, player: str | None = None) -> Prospect | None:
    return next((each for each in prospects(npc, player) if each.step.id == step), None)


def _learned_at(memory: Memory) -> tuple[int, int]:
    return memory.hearing.at if memory.hearing else memory.at, memory.turn
