"""The words for one decision."""

from townsfolk.actors.dialogue.policy.heard import Decision, Heard
from townsfolk.actors.dialogue.policy.hushing import asks_for_silence, asks_to_be_told
from townsfolk.actors.dialogue.rendering import crimes, quests
from townsfolk.actors.dialogue.rendering.people import meet_denial
from townsfolk.actors.dialogue.rendering.questions import answer_question
from townsfolk.actors.dialogue.rendering.remarks import note_facts, remark
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.dialogue.rendering.wares import sell
from townsfolk.actors.model.patterns.cues import holds, is_request_to_tell
from townsfolk.actors.model.state.bond import SHORT_AT
from townsfolk.actors.model.wording.persons import as_aim
from townsfolk.memory.base.words import normalise


def respond(speaker: Speaker, line: Heard, decision: Decision) -> str:
    """Returns what kind of answer it was."""
    situation, thread = decision.situation, speaker.dealings.thread
    again = thread is not None and (thread.situation, thread.about) == (situation, decision.about)
    is_offering = "offer" in line.reading.acts or line.reading.move == "errand"
    if situation in ("offer", "toward_want") and is_offering and quests.give_work(speaker, line):
        return "errand"
    if decision.variant:
        speaker.say(decision.variant, subject=decision.subject)
        return situation
    if situation == "bribe_taken" and asks_for_silence(speaker.turn, speaker.player.id, line):
        speaker.say("silence_bought")
        return situation
    if situation == "bribe_taken" and asks_to_be_told(line):
        speaker.say(situation)
        return "culprit" if crimes.tell_best_case(speaker, line) else answer_question(speaker, line)
    if situation in ("greeting", "question") and note_facts(speaker, line) and situation == "greeting":
        return "noted"
    if situation in ("remark", "disagreement", "dodge") and meet_denial(speaker, line):
        return "denied"
    if situation == "question" or (situation == "remark" and is_request_to_tell(line.text)):
        if (
            "greeting" in line.reading.acts
            and not (speaker.result.lines or thread)
            and speaker.tone != "cold"
        ):
            speaker.say("hello")
        return answer_question(speaker, line)
    if situation == "thanks" and thread and thread.asked and holds("polite_answer", normalise(line.text)):
        speaker.say("nod")
        return "nod"
    if situation == "apology" and speaker.bond.stood_up == 1 and thread and thread.asked:
        speaker.say("heard_out")
        return "doubt"
    if situation == "apology" and thread is None and speaker.tone != "cold" and not _has_a_grievance(speaker):
        speaker.say("excused")
        return situation
    if situation == "promise" and not line.reading.pledge and (farewell := _with_farewell(speaker, line)):
        return farewell
    is_errand = situation == "promise" and not line.reading.pledge and not _is_to_hearer(line.text)
    if situation == "remark" or is_errand:
        return remark(speaker, line)
    if situation == "request_granted" and line.reading.move == "buy":
        sell(speaker, line)
    elif situation == "greeting":
        if not speaker.result.lines:
            speaker.say("greeting_again" if again else "greeting")
    elif situation == "promise":
        let_down = speaker.bond.stood_up
        trusted = f"promise.{line.reading.pledge or 'vague'}"
        speaker.say("promise.unmoved" if let_down > SHORT_AT else "promise.doubted" if let_down else trusted)
        return _with_farewell(speaker, line) or ("doubt" if let_down else situation)
    elif situation == "secret":
        speaker.say("confession" if decision.about in speaker.dealings.lies else "confiding")
        speaker.say("verbatim", subject=decision.subject)
    elif situation == "cover":
        if decision.about in speaker.dealings.lies:
            speaker.say("same_story")
        speaker.say("verbatim", subject=decision.subject)
    elif situation == "dodge" and line.judged == "dodged":
        speaker.say("dodged")
    elif situation == "persuaded" and _is_argument(speaker, line):
        speaker.say("conceded")
        return "agreement"
    else:
        pressed = f"pressed.{situation}"
        is_pressed = (again or line.judged == "probed") and speaker.picker.has(pressed)
        aim = as_aim(decision.subject) if situation.endswith("_want") else None
        speaker.say(pressed if is_pressed else situation, subject=decision.subject, aim=aim)
        if situation in ("request_refused", "request_granted") and not again:
            speaker.tell_one(speaker.material.grounds(decision.reason.event))
    return (situation in ("thanks", "apology", "praise") and _with_farewell(speaker, line)) or situation


def _has_a_grievance(speaker: Speaker) -> bool:
    return bool(speaker.bond.stood_up or speaker.bond.hurt)


def _is_to_hearer(text: str) -> bool:
    return any(holds(cue, normalise(text)) for cue in ("second_person", "vow", "coming_back", "undertaking"))


def _with_farewell(speaker: Speaker, line: Heard) -> str | None:
    if "farewell" not in line.reading.acts:
        return None
    speaker.say("farewell")
    return "farewell"


def _is_argument(speaker: Speaker, line: Heard) -> bool:
    thread, acts = speaker.dealings.thread, line.reading.acts
    was_arguing = thread is not None and thread.situation == "disagreement"
    return "request" not in acts and (was_arguing or "disagreement" in acts or "discouragement" in acts)
