"""Whether a designer's condition holds. Lines, actions, beliefs, arcs and stories all ask here."""

from dataclasses import dataclass, replace

from townsfolk.actors.dialogue.policy.stance import Decision, Heard
from townsfolk.actors.model.conditions import Condition, Manner, Situation, Stance, Trigger, When
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import says
from townsfolk.actors.model.reading import Act
from townsfolk.actors.model.state.bond import Bond
from townsfolk.actors.safety.open_stages import conviction_of, positions_of
from townsfolk.actors.safety.taboos import taboos_toward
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


_SITUATION_OF: dict[Stance, Situation] = {
    "refuse": "request_refused",
    "agree": "request_granted",
    "ask": "request_doubted",
    "disagree": "disagreement",
    "deflect": "evasive",
}


@dataclass(frozen=True, slots=True)
class Moment:
    npc: Npc
    bond: Bond
    manner: Manner
    situation: Situation
    stance: Stance = "answer"
    heard: Heard | None = None

    @property
    def circumstances(self) -> Circumstances:
        heard = self.heard
        return Circumstances(
            self.npc, self.bond, Words(heard.text, heard.reading.acts, heard.touches) if heard else NO_WORDS
        )

    def fits(self, when: When) -> bool:
        return (
            (not when.situation or self.situation in when.situation)
            and (not when.stance or self.stance in when.stance)
            and (not when.manner or self.manner in when.manner)
            and self.circumstances.meet(when)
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


def with_action(moment: Moment, decision: Decision) -> tuple[Decision, str | None]:
    """The first of the designer's actions that fits. It may overrule the stance, though never distress."""
    npc = moment.npc
    action = next((each for each in npc.spec.actions if moment.fits(each.when)), None)
    if action is None or (
        decision.situation == "distress" and "distress" not in (*action.when.situation, *action.when.acts)
    ):
        return decision, None
    memory = moment.circumstances.remembered(action.when)
    reason = npc.reason("action", memory.event if memory else decision.reason.event, action=action.name)
    if action.stance and action.stance != decision.stance and not decision.words:
        return Decision(action.stance, _SITUATION_OF[action.stance], reason), action.name
    return replace(
        decision,
        reason=replace(
            decision.reason, text=decision.reason.text + npc.teller.word("semicolon") + reason.text
        ),
    ), action.name
