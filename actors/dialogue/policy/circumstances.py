"""Whether a designer's condition holds. Lines, actions, beliefs, arcs and stories all ask here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeVar

from townsfolk.actors.dialogue.policy.heard import Decision, Heard
from townsfolk.actors.dialogue.understanding.resemblance import by_words
from townsfolk.actors.intent.standing import is_in_place, unmet
from townsfolk.actors.model.conditions import Condition, Manner, Situation, Stance, Trigger, When
from townsfolk.actors.model.messages import Event
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import says
from townsfolk.actors.model.reading import Act, Reading
from townsfolk.actors.model.state.bond import Bond
from townsfolk.actors.safety.open_stages import conviction_of, positions_of
from townsfolk.actors.safety.taboos import taboos_toward
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.values import immutable
from townsfolk.memory.model.memories import REMEMBERING, Memory

C = TypeVar("C", bound=Condition)


@immutable
class Words:
    """A player's line."""

    text: str = ""
    acts: tuple[Act, ...] = ()
    touches: tuple[str, ...] = ()
    """Subjects of the definition, and the ids of who and what the talk is about."""
    resembles: tuple[str, ...] = ()

    @classmethod
    def of(cls, npc: Npc, text: str, reading: Reading, touches: tuple[str, ...]) -> Self:
        resembles, likes = reading.resembles, npc.profile.likes
        if resembles is None:
            resembles = by_words(likes).met_by(text, None) if likes else ()
        return cls(text, reading.acts, touches, resembles)


NO_WORDS = Words()


@immutable
class Circumstances:
    npc: Npc
    bond: Bond
    """With the player in question."""
    words: Words = NO_WORDS
    learned: Memory | None = None
    """What the NPC is learning of just now."""

    def meet(self, condition: C, also: Callable[[C], bool] = lambda _: True) -> bool:
        """`also` tests what a kind of condition adds, at every depth."""
        return condition.is_met(lambda each: also(each) and self._fit_the_line(each) and self._last(each))

    def still_meet(self, trigger: Trigger) -> bool:
        """Only the parts that outlast a moment."""
        ruled_out = trigger.unless
        return (
            self._last(trigger)
            and not (ruled_out and not ruled_out.needs_an_event and self.still_meet(ruled_out))
            and (not trigger.any or any(map(self.still_meet, trigger.any)))
        )

    def set_off(self, trigger: Trigger, since: int | None = None) -> bool:
        """`since` is when the arc came to its stage."""
        is_due = since is None or self.npc.now - since >= self.npc.memory.player_time(trigger.after or 0)
        return is_due and self.meet(trigger, self._is_happening)

    def _is_happening(self, trigger: Trigger) -> bool:
        return trigger.happens is None or (
            self.learned is not None and trigger.happens.fits(self.learned, self.bond.toward)
        )

    def _fit_the_line(self, condition: Condition) -> bool:
        words, marks = self.words, self.npc.profile.like_marks
        return (
            (not condition.acts or not set(words.acts).isdisjoint(condition.acts))
            and (condition.about is None or condition.about in words.touches)
            and (not condition.says or any(says(words.text, phrase) for phrase in condition.says))
            and (not condition.like or marks.get(tuple(sorted(condition.like))) in words.resembles)
        )

    def _last(self, condition: Condition) -> bool:
        npc, bond = self.npc, self.bond
        return (
            unmet(npc, bond, condition) is None
            and all(
                wanted.holds(conviction_of(npc, bond.toward, name).level)
                for name, wanted in condition.belief.items()
            )
            and all(
                positions_of(npc, bond.toward)[arc].stage.id in stages
                for arc, stages in condition.stage.items()
            )
            and is_in_place(npc, condition)
            and (condition.remembers is None or self.remembered(condition) is not None)
        )

    def remembered(self, condition: Condition) -> Memory | None:
        if condition.remembers is None:
            return None
        held = self.npc.records.find(Memory, Query(subject=self.bond.toward, tags=REMEMBERING))
        unmended = (memory for memory in reversed(held) if memory.status != "mended")
        return next(
            (memory for memory in unmended if condition.remembers.fits(memory, self.bond.toward)), None
        )


@dataclass(frozen=True)
class Moment:
    npc: Npc
    bond: Bond
    manner: Manner
    situation: Situation
    stance: Stance = "answer"
    heard: Heard | None = None
    deed: Event | None = None
    """What it barks at."""

    @cached_property
    def circumstances(self) -> Circumstances:
        npc, heard = self.npc, self.heard
        words = (
            Words.of(npc, heard.text, heard.reading, (*heard.touches, *heard.about)) if heard else NO_WORDS
        )
        return Circumstances(npc, self.bond, words)

    def fits(self, when: When) -> bool:
        return self.circumstances.meet(when, self._is_such)

    def _is_such(self, when: When) -> bool:
        return (
            (not when.situation or self.situation in when.situation)
            and (not when.stance or self.stance in when.stance)
            and (not when.manner or self.manner in when.manner)
            and (
                not when.happens or bool(self.deed and when.happens.matches(self.deed.id, self.deed.account))
            )
        )


def with_stage(moment: Moment, decision: Decision) -> Decision:
    """The first response of a stage that fits. None takes the place of comfort."""
    npc, player = moment.npc, moment.bond.toward
    for position in positions_of(npc, player).values() if decision.situation != "distress" else ():
        for response in position.stage.responses:
            if moment.fits(response.when) and (
                words := tuple(filter(taboos_toward(npc, player).allow, response.say))
            ):
                reason = npc.reason(
                    "stage", decision.reason.event, arc=position.name, stage=position.stage.id
                )
                return Decision(response.stance or "answer", "stage", reason, words=words)
    return decision
