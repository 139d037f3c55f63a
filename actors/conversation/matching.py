"""Holding a designer's conditions against the moment of a reply."""

from dataclasses import dataclass, replace

from townsfolk.actors.bonds import Bond
from townsfolk.actors.conditions import Manner, Situation, Stance, When
from townsfolk.actors.conversation.stance import Decision, Heard
from townsfolk.actors.npc import Npc
from townsfolk.memory.model import Memory
from townsfolk.memory.records import Query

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

    def fits(self, when: When) -> bool:
        acts, touches = (self.heard.reading.acts, self.heard.touches) if self.heard else ((), ())
        return (
            (not when.situation or self.situation in when.situation)
            and (not when.stance or self.stance in when.stance)
            and (not when.manner or self.manner in when.manner)
            and (not when.acts or not set(acts).isdisjoint(when.acts))
            and (when.about is None or when.about in touches)
            and (when.trust is None or when.trust.holds(self.bond.trust))
            and (when.affection is None or when.affection.holds(self.bond.affection))
            and (when.remembers is None or self.remembered(when) is not None)
        )

    def remembered(self, when: When) -> Memory | None:
        if when.remembers is None:
            return None
        held = self.npc.records.find(
            Memory, Query(subject=self.bond.toward, tags=("session", "recent", "long_term"))
        )
        unmended = (memory for memory in reversed(held) if memory.status != "mended")
        return next((memory for memory in unmended if when.remembers.fits(memory)), None)


def with_action(moment: Moment, decision: Decision) -> tuple[Decision, str | None]:
    """The first of the designer's actions that fits. It may overrule the stance, though never distress."""
    npc = moment.npc
    action = next((each for each in npc.spec.actions if moment.fits(each.when)), None)
    if action is None or (
        decision.situation == "distress" and "distress" not in (*action.when.situation, *action.when.acts)
    ):
        return decision, None
    memory = moment.remembered(action.when)
    reason = npc.reason("action", memory.event if memory else decision.reason.event, action=action.name)
    if action.stance and action.stance != decision.stance:
        return Decision(action.stance, _SITUATION_OF[action.stance], reason), action.name
    return replace(
        decision,
        reason=replace(
            decision.reason, text=decision.reason.text + npc.teller.word("semicolon") + reason.text
        ),
    ), action.name
