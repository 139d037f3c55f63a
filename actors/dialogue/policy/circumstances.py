"""Whether a designer's condition holds. Lines, actions, beliefs, arcs and stories all ask here."""

from dataclasses import dataclass

from townsfolk.actors.model.conditions import Condition, Trigger
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import says
from townsfolk.actors.model.reading import Act
from townsfolk.actors.model.state.bond import Bond
from townsfolk.actors.safety.open_stages import conviction_of, positions_of
from townsfolk.memory.base.records import Query
from townsfolk.memory.model.memories import Memory


@dataclass(frozen=True, slots=True)
class Words:
    """A player's line."""

    text: str = ""
    acts: tuple[Act, ...] = ()
    touches: tuple[str, ...] = ()


NO_WORDS = Words()


@dataclass(frozen=True, slots=True)
class Circumstances:
    npc: Npc
    bond: Bond
    """With the player in question."""
    words: Words = NO_WORDS
    learned: Memory | None = None
    """What the NPC is learning of just now."""

    def meet(self, condition: Condition) -> bool:
        words = self.words
        return (
            (not condition.acts or not set(words.acts).isdisjoint(condition.acts))
            and (condition.about is None or condition.about in words.touches)
            and (not condition.says or any(says(words.text, phrase) for phrase in condition.says))
            and self.still_meet(condition)
        )

    def still_meet(self, condition: Condition) -> bool:
        """Only the parts that outlast a moment."""
        bond = self.bond
        ranges = (
            (condition.trust, bond.trust),
            (condition.affection, bond.affection),
            (condition.familiarity, bond.familiarity),
        )
        return (
            all(wanted is None or wanted.holds(value) for wanted, value in ranges)
            and all(
                wanted.holds(conviction_of(self.npc, bond.toward, name).level)
                for name, wanted in condition.belief.items()
            )
            and all(
                positions_of(self.npc, bond.toward)[arc].stage.id in stages
                for arc, stages in condition.stage.items()
            )
            and (condition.remembers is None or self.remembered(condition) is not None)
        )

    def set_off(self, trigger: Trigger, since: int | None = None) -> bool:
        """`since` is when the arc came to its stage."""
        return (
            (
                trigger.happens is None
                or (self.learned is not None and trigger.happens.fits(self.learned, self.bond.toward))
            )
            and (since is None or self.npc.now - since >= self.npc.memory.player_time(trigger.after or 0))
            and self.meet(trigger)
        )

    def remembered(self, condition: Condition) -> Memory | None:
        if condition.remembers is None:
            return None
        held = self.npc.records.find(
            Memory, Query(subject=self.bond.toward, tags=("session", "recent", "long_term"))
        )
        unmended = (memory for memory in reversed(held) if memory.status != "mended")
        return next(
            (memory for memory in unmended if condition.remembers.fits(memory, self.bond.toward)), None
        )
