"""Holding a designer's conditions against the moment of a reply."""

from dataclasses import dataclass, replace

from townsfolk.actors.dialogue.policy.circumstances import NO_WORDS, Circumstances, Words
from townsfolk.actors.dialogue.policy.stance import Decision, Heard
from townsfolk.actors.model.conditions import Manner, Situation, Stance, When
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.bond import Bond
from townsfolk.actors.safety.open_stages import positions_of
from townsfolk.actors.safety.taboos import taboos_toward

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
