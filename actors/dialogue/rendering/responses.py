"""The words for one decision."""

from townsfolk.actors.dialogue.policy.decisions import echo_of
from townsfolk.actors.dialogue.policy.pledges import give_word
from townsfolk.actors.dialogue.policy.stance import Decision, Heard
from townsfolk.actors.dialogue.rendering.people import meet_denial
from townsfolk.actors.dialogue.rendering.questions import answer_question
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.model.patterns.cues import holds, is_request_to_tell, shows, substance, tells_a_plan
from townsfolk.actors.model.patterns.markup import spoken_in
from townsfolk.actors.model.state.bond import SHORT_AT
from townsfolk.memory.base.words import keywords, normalise
from townsfolk.memory.model.facts import LIKES

_NOTED = ("name", "home")


def respond(speaker: Speaker, line: Heard, decision: Decision) -> str:
    """Returns the name of the lines that could follow, if the reply has bubbles to fill."""
    situation, thread = decision.situation, speaker.dealings.thread
    again = thread is not None and (thread.situation, thread.about) == (situation, decision.about)
    if situation in ("greeting", "question") and _note_facts(speaker, line) and situation == "greeting":
        return "noted"
    if situation in ("remark", "disagreement", "dodge") and meet_denial(speaker, line):
        return "denied"
    if situation == "question" or (situation == "remark" and is_request_to_tell(line.text)):
        if "greeting" in line.reading.acts and not speaker.result.lines and speaker.tone != "cold":
            speaker.say("hello")
        return answer_question(speaker, line)
    if situation == "thanks" and thread and thread.asked and holds("polite_answer", normalise(line.text)):
        speaker.say("nod")
        return "nod"
    if situation == "apology" and speaker.bond.stood_up == 1 and thread and thread.asked:
        speaker.say("heard_out")
        return "doubt"
    is_errand = situation == "promise" and not line.reading.pledge and not _is_to_hearer(line.text)
    if situation == "remark" or is_errand:
        return _remark(speaker, line)
    if situation == "greeting":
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
        speaker.say(pressed if is_pressed else situation, subject=decision.subject)
        if situation in ("request_refused", "request_granted") and not again:
            speaker.tell_one(speaker.material.grounds(decision.reason.event))
    return (situation in ("thanks", "apology", "praise") and _with_farewell(speaker, line)) or situation


def _is_to_hearer(text: str) -> bool:
    return any(holds(cue, normalise(text)) for cue in ("second_person", "vow", "coming_back", "undertaking"))


def _with_farewell(speaker: Speaker, line: Heard) -> str | None:
    if "farewell" not in line.reading.acts:
        return None
    speaker.say("farewell")
    return "farewell"


def promise_if_dated(speaker: Speaker, line: Heard, decision: Decision) -> None:
    agrees = decision.stance == "agree" and "request" in line.reading.acts
    if agrees and give_word(
        speaker.turn, speaker.player, line.event, line.turn, line.text, line.reading.when
    ):
        speaker.because("gave_word", line.event)


def _is_argument(speaker: Speaker, line: Heard) -> bool:
    thread, acts = speaker.dealings.thread, line.reading.acts
    was_arguing = thread is not None and thread.situation == "disagreement"
    return "request" not in acts and (was_arguing or "disagreement" in acts or "discouragement" in acts)


def _remark(speaker: Speaker, line: Heard) -> str:
    reading, thread, text = line.reading, speaker.dealings.thread, normalise(spoken_in(line.text))
    if _note_facts(speaker, line):
        return "noted"
    if speaker.is_wary:
        return _remark_warily(speaker, line)
    if holds("calling_off", text):
        speaker.say("called_off")
        return "called_off"
    if thread and thread.heard == echo_of(line):
        speaker.say("repeated")
        return "question"
    if shows("missing_you", text):
        speaker.say("missed")
        return "missed"
    goes_on = reading.valence < 0 or reading.aimed_at == "other" or holds("past", text)
    was_sad = thread and (thread.situation == "distress" or (thread.situation == "sad_news" and goes_on))
    if was_sad and keywords(text):
        speaker.say("more.sad_news")
        return "sad_news"
    if speaker.tell_one(speaker.material.cued(line, asked=False)):
        return "memory"
    situation = "remark"
    if reading.emotion and reading.aimed_at != "listener" and speaker.tone != "cold":
        situation = f"sharing.{reading.emotion}"
    elif holds("weather", text):
        situation = "weather"
    elif reading.when and tells_a_plan(line.text):
        situation = "plan"
    elif (
        holds("yes_or_no", text) and substance(line.text) < speaker.turn.rules.talk.real_exchange_words
    ) or not keywords(text):
        situation = "nod"
    elif thread and thread.asked:
        situation = "answered"
    speaker.say(situation)
    return situation


def _remark_warily(speaker: Speaker, line: Heard) -> str:
    """With no luck, agreement, thanks or joke, since the line was not read as harmless."""
    thread, emotion = speaker.dealings.thread, line.reading.emotion
    if thread and thread.situation in ("distress", "sad_news"):
        speaker.say("more.sad_news")
        return "sad_news"
    if speaker.tell_one(speaker.material.cued(line, asked=False)):
        return "memory"
    if speaker.tone == "warm" and shows("missing_you", normalise(line.text)):
        speaker.say("missed")
        return "missed"
    speaker.say("sharing.sadness" if emotion == "sadness" else "care.listening")
    return "remark"


def _note_facts(speaker: Speaker, line: Heard) -> bool:
    for fact in line.reading.facts or ():
        if line.judged == "contradicted":
            speaker.say("noted.changed")
        elif fact.key.startswith(LIKES) and not speaker.is_wary:
            speaker.say("noted.likes" if fact.value else "noted.dislikes", value=fact.key.removeprefix(LIKES))
        elif fact.key in _NOTED:
            speaker.say(f"noted.{fact.key}", value=fact.value)
        else:
            continue
        return True
    return False
