"""Deciding on all the lines that one reply answers: care first, then the stance, a stage and an action."""

from typing import NamedTuple

from townsfolk.actors.dialogue.policy.actions import with_action
from townsfolk.actors.dialogue.policy.circumstances import Moment, with_stage
from townsfolk.actors.dialogue.policy.heard import Decision, Heard
from townsfolk.actors.dialogue.policy.stance import take_stance
from townsfolk.actors.model.conditions import Manner, Situation, Stance
from townsfolk.actors.model.definition import Action
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.model.state.bond import Bond
from townsfolk.actors.model.state.thread import Dealings, Request, Thread
from townsfolk.actors.perception.subjects import GUARDING
from townsfolk.actors.safety.care import Need, in_place_of_cheer, need_of, note_care
from townsfolk.actors.safety.taboos import stands_for_someone
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.values import replace
from townsfolk.memory.base.words import normalise

PROBES_KEPT = 5

# Nothing is said to these once something weightier in the same reply has been answered.
_SMALL_TALK: tuple[Situation, ...] = ("greeting", "remark")
# The answer to these may wish luck, agree, thank or joke.
_CHEERING: tuple[Situation, ...] = (
    "remark",
    "promise",
    "thanks",
    "apology",
    "praise",
    "offer",
    "agreement",
    "farewell",
    "confidence",
    "dodge",
    "glad_news",
    "toward_want",
    "fear_eased",
)
_STANCE_IN_CARE: dict[Need, Stance] = {
    "joining": "refuse",
    "dependence": "disagree",
    "weekly_limit": "refuse",
    "romance": "refuse",
    "forgiveness": "refuse",
}


class Decided(NamedTuple):
    lines: list[tuple[Heard, Decision]]
    stance: Stance
    action: Action | None
    acted_on: tuple[str, ...]
    """What the line that brought the action was about."""


def decide_on(
    turn: Turn, bond: Bond, dealings: Dealings, manner: Manner, heard: tuple[Heard, ...]
) -> Decided:
    decided, actions = [], []
    for line in heard:
        decision, action = _decide(turn, bond, dealings, manner, line)
        note_care(turn, bond.toward, decision.subject if decision.situation == "care" else None)
        actions.append(action)
        decided.append((line, decision))
    # Of several lines, the action that the designer lists first wins, whichever line came last.
    first_action = next((each for each in turn.spec.actions if each in actions), None)
    acted_on = None
    for place, ((line, decision), action) in enumerate(zip(decided, actions, strict=True)):
        subjects = (decision.request or line).about
        if action and action == first_action and acted_on in (None, subjects):
            acted_on = subjects
        elif action and decision.stance == "agree":
            # A reply carries one action, and must not promise a second.
            decided[place] = (line, Decision("answer", "remark", decision.reason, variant="one_at_a_time"))
    decided = [
        each for each in decided if each[1].situation not in _SMALL_TALK or each[1].variant
    ] or decided[-1:]
    stances = (decision.stance for _, decision in reversed(decided))
    return Decided(
        decided, next((each for each in stances if each != "answer"), "answer"), first_action, acted_on or ()
    )


def _decide(
    turn: Turn, bond: Bond, dealings: Dealings, manner: Manner, line: Heard
) -> tuple[Decision, Action | None]:
    def moment(situation: Situation, stance: Stance = "answer") -> Moment:
        return Moment(turn, bond, manner, situation, stance=stance, heard=line)

    if need := need_of(turn, bond.toward, line.reading):
        care = _in_care(turn, bond.toward, line, need)
        if need not in ("danger", "check"):
            return care, None
        # A game may have an action for distress, such as calling a moderator. It changes no words.
        return care, with_action(moment("distress"), replace(care, situation="distress"), dealings)[1]
    decision = take_stance(turn, line, bond, dealings)
    decision = with_stage(moment(decision.situation, decision.stance), decision)
    if decision.situation == "apology" and stands_for_someone(turn):
        return _in_care(turn, bond.toward, line, "apology"), None
    decision, action = with_action(moment(decision.situation, decision.stance), decision, dealings)
    if action and decision.stance != "agree":
        # The game has acted on the request, so no reason can win it a second time.
        decision = replace(decision, request=None)
    is_cheer = decision.stance == "agree" or decision.situation in _CHEERING
    need = in_place_of_cheer(turn, bond.toward, line.reading) if is_cheer else None
    # A remark may still be answered from memory. The voice leaves out its cheer.
    if need and (need, decision.situation) != ("listening", "remark"):
        return _in_care(turn, bond.toward, line, need), action
    return decision, action


def note_dealings(
    turn: Turn, dealings: Dealings, decided: list[tuple[Heard, Decision]], *, asked: bool
) -> None:
    secrets = {secret.about for secret in turn.spec.intent.secrets}
    thread = Thread(turn.now, "first", asked=asked)
    for line, decision in decided:
        about = decision.about or ""
        request = decision.request if decision.stance != "agree" else None
        waiting = Request(request.event, request.reading, request.touches, request.about) if request else None
        reply = turn.memory.id_for(line.event, "reply")
        thread = Thread(
            turn.now, decision.situation, decision.about, asked, echo_of(line), waiting, reply, line.turn
        )
        if decision.situation in GUARDING and about in secrets:
            times = (*dealings.withheld.get(about, ()), turn.now)[-PROBES_KEPT:]
            dealings = replace(dealings, withheld=dealings.withheld | {about: times})
        if decision.stance == "lie":
            dealings = replace(dealings, lies=dealings.lies | {about: decision.subject})
        elif decision.stance == "confide" and about not in dealings.confided:
            dealings = replace(dealings, confided=(*dealings.confided, about))
    lies = {about: cover for about, cover in dealings.lies.items() if about not in dealings.confided}
    turn.records.put(replace(dealings, thread=thread, lies=lies, was_silent=False))


def echo_of(line: Heard) -> str:
    return fingerprint(normalise(line.text))[:8]


def _in_care(turn: Turn, player: str, line: Heard, need: Need) -> Decision:
    # Games know `care_harm` as the reason for a minor's talk of self-harm too.
    code = "harm" if need == "danger" and turn.is_minor(player) else need
    return Decision(
        _STANCE_IN_CARE.get(need, "answer"), "care", turn.reason(f"care_{code}", line.event), need
    )
