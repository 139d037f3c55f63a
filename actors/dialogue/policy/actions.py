"""Which of the designer's actions a reply carries. An action belongs to the request that it settles."""

from collections.abc import Iterator

from townsfolk.actors.dialogue.policy.circumstances import Moment
from townsfolk.actors.dialogue.policy.heard import Decision
from townsfolk.actors.model.conditions import Situation, Stance
from townsfolk.actors.model.definition import Action
from townsfolk.actors.model.state.thread import Dealings, is_spent
from townsfolk.memory.base.values import replace

_SITUATION_OF: dict[Stance, Situation] = {
    "refuse": "request_refused",
    "agree": "request_granted",
    "ask": "request_doubted",
    "disagree": "disagreement",
    "deflect": "evasive",
}
_OF_A_QUEST: tuple[Situation, ...] = ("quest_accepted", "quest_declined")
""" "I'll take it" is then no order, so only an action that names its situation fits."""
_GRANTING: tuple[Situation, ...] = ("request_granted", "request_doubted", "persuaded")


def moments_of(moment: Moment, decision: Decision) -> Iterator[Moment]:
    """A reason that wins a request brings back that request's words, as granted."""
    if decision.situation == "persuaded" and decision.request:
        yield replace(moment, heard=decision.request)
        yield replace(moment, heard=decision.request, situation="request_granted")
    yield moment


def with_action(moment: Moment, decision: Decision, dealings: Dealings) -> tuple[Decision, Action | None]:
    """The first that fits and is not spent. It may overrule the stance, though never distress."""
    npc, moments = moment.npc, list(moments_of(moment, decision))
    fitting = [
        each
        for each in npc.spec.actions
        if each.when.is_for_a_bark == (moment.deed is not None)
        and any(one.fits(each.when) for one in moments)
    ]
    action = next((each for each in fitting if not is_spent(npc, dealings, each)), None)
    if decision.variant == "which" or (
        decision.situation in _OF_A_QUEST and action and not action.when.situation
    ):
        return decision, None
    if action is None:
        return _without(moment, decision, fitting[0]) if fitting else decision, None
    if decision.situation == "distress" and "distress" not in (*action.when.situation, *action.when.acts):
        return decision, None
    memory = moment.circumstances.remembered(action.when)
    reason = npc.reason("action", memory.event if memory else decision.reason.event, action=action.name)
    # The designer's examples say what the request is for, so there is nothing left to ask.
    is_understood = action.when.has_examples and decision.stance == "ask" and not action.when.stance
    stance = action.stance or ("agree" if is_understood and not action.when.situation else decision.stance)
    if stance != decision.stance and not decision.words:
        return Decision(stance, _SITUATION_OF[stance], reason), action
    both = decision.reason.text + npc.teller.word("semicolon") + reason.text
    return replace(decision, reason=replace(decision.reason, text=both)), action


def _without(moment: Moment, decision: Decision, spent: Action) -> Decision:
    """It does not say yes to what the game will not be told to do."""
    if decision.situation not in _GRANTING and spent.stance != "agree":
        return decision
    reason = moment.npc.reason("action_spent", decision.reason.event, action=spent.name)
    return Decision("refuse", "request_refused", reason, variant="spent_once" if spent.once else "spent")
