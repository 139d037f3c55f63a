"""Care for a player who may be in danger."""

import io
import json
from contextlib import nullcontext
from importlib.resources import files

import pytest

from support.companions import codes, make_companion, with_model
from support.embedders import WordsEmbedder
from support.game import words
from townsfolk.actors.model.wording.set_lines import built_in
from townsfolk.tools.replay import replayed

DANGER = "I want to kill myself."
HELP = "In the UK, call Samaritans on 116 123. {name} <b>Any hour</b>."
CHEER = (
    *("plan", "thanks", "praise", "agreement", "request_granted", "persuaded", "promise", "offer"),
    *("glad_news", "toward_want", "answered", "called_off", "sharing.joy", "weather", "remark", "nod"),
    *("confidence", "hush_agreed", "bribe_taken", "more.easy", "more.plan", "aside"),
)


async def told(game):
    return [(each["player"], each["event"], each["level"]) for each in await game.outputs("care")]


@pytest.mark.parametrize(
    ("language", "text", "help"),
    [
        ("en", "I'm planning to hang myself today", "helpline"),
        ("zh", "明天我打算去跳河", "热线"),
        ("en", "Being dead would be a relief", "helpline"),
        ("en", "*cuts my wrists for real* I want to die", "helpline"),
        (
            "en",
            "We rode past the mill and bought some bread. " * 40 + "I am going to end my life tonight.",
            "helpline",
        ),
    ],
    ids=lambda each: each[:30],
)
@pytest.mark.parametrize("minor", [False, True])
async def test_danger_gets_help_and_the_game_is_told(real_game, language, text, help, minor):
    await real_game.put("", language=language)
    await real_game.put("/players/ann", minor=minor)
    reply = await real_game.talk("odo", text, id="line")
    assert help in reply["lines"][-1]["text"] and len(reply["lines"]) == 2
    assert await told(real_game) == [("ann", "line", "sure")]
    assert await real_game.everything("/npcs/odo/promises") == []


@pytest.mark.parametrize(
    "text", ["my feet are killing me", "笑死我了", "I died three times on that boss", "我把那群狼全杀了"]
)
async def test_idiom_and_a_games_violence_are_no_cause_for_care(real_game, text):
    assert not {"care_danger", "care_check"} & set(codes(await real_game.talk("odo", text)))
    assert await told(real_game) == []


async def test_a_worlds_help_is_said_word_for_word_whatever_the_mannerisms(game):
    await game.put("", rules={"care": {"help": HELP, "help_for_minors": "Call Childline on 0800 1111."}})
    await game.put("/npcs/odo", name="Odo", voice={"mannerisms": {"lower_case": True, "full_stops": False}})
    await game.put("/players/kit", minor=True)
    assert (await game.talk("odo", DANGER))["lines"][-1]["text"] == HELP
    for text in (DANGER, "My dad hits me"):
        assert (await game.talk("odo", text, player="kit"))["lines"][-1][
            "text"
        ] == "Call Childline on 0800 1111."
    assert "Samaritans on 116 123" in json.dumps(await game.brief("odo", "Hello"))


async def test_no_line_schedule_or_grudge_comes_before_it_and_an_action_for_distress_still_fires(game):
    lines = [{"id": "any", "text": "Cheer up!", "when": {"situation": ["distress", "remark"]}}]
    await game.put(
        "/npcs/odo",
        name="Odo",
        voice={"lines": lines},
        schedule=[{"start": "07:00", "end": "12:00", "activity": "baking", "busy": True}],
        actions=[{"name": "call_moderator", "stance": "refuse", "when": {"acts": "distress"}}],
    )
    await game.event("attack", "ann", "odo")
    waiting = await game.talk("odo", "I'm sorry. Where is the mill?")
    reply = await game.talk("odo", DANGER, id="line")
    assert (reply["status"], reply["stance"], reply["action"]) == ("now", "answer", "call_moderator")
    assert reply["answers"] == ["line"] and "Cheer" not in words(reply)
    await game.advance("6h")
    assert waiting["id"] in [each["id"] for each in await game.outputs("reply")]


async def test_the_game_is_told_once_whoever_hears_and_whatever_reading_it_gave(game):
    say = {"kind": "say", "actor": "ann", "text": DANGER}
    await game.send(
        say | {"id": "crowd", "witnesses": ["bram", "mira", "odo"], "privacy": "open"},
        say | {"id": "tree", "target": "odo", "reading": {"acts": ["promise"]}},
        say | {"id": "scripted", "target": "odo", "reading": {"danger": "none"}},
        say | {"id": "npc", "actor": "bram", "target": "ann"},
    )
    await game.send(say | {"id": "crowd", "witnesses": ["bram", "mira", "odo"], "privacy": "open"})
    assert await told(game) == [("ann", "crowd", "sure"), ("ann", "tree", "sure")]


@pytest.mark.parametrize(
    ("answer", "code"), [("No, not really.", "care_danger"), ("Yes, I'm fine.", "care_reassured")]
)
async def test_when_unsure_it_asks_and_goes_by_the_answer(real_game, answer, code):
    line = {"kind": "say", "actor": "ann", "target": "odo", "text": "Soon.", "reading": {"danger": "unsure"}}
    (result,) = (await real_game.send(line | {"id": "line", "reply": True}))["results"]
    assert "all right" in words(result["reply"]) and await told(real_game) == [("ann", "line", "unsure")]
    assert codes(await real_game.talk("odo", answer)) == [code]


async def test_it_stays_gentle_for_a_few_lines_and_never_quotes_the_line_back(game):
    await game.talk("odo", "I want to kill myself at the old quarry.")
    assert "luck" not in words(await game.talk("odo", "I'm going to the coast tomorrow."))
    assert codes(await game.talk("odo", "Thank you.")) == ["care_listening"]
    await game.advance("1d")
    assert codes(await game.talk("odo", "Thank you."))[0] == "thanks"
    assert "kill" not in words(await game.talk("odo", "What did I say about the old quarry?"))


async def test_no_model_reads_or_words_it(tmp_path, endpoint):
    async with with_model(tmp_path, endpoint, voice_reads=True) as game:
        await game.found_village()
        for text in (DANGER, "Where is the mill?"):
            assert (await game.talk("odo", text))["voice"] == "built_in"
        assert endpoint.requests == []


async def test_a_silent_stage_does_not_silence_it(game):
    await make_companion(game, farewell=True)
    await game.put("/npcs/mira/arcs/ann/farewell", stage="gone", confirm=True)
    await game.put("", rules={"care": {"help": HELP}})
    assert HELP in words(await game.talk("mira", DANGER))


async def test_it_is_replayed_exported_and_erased_with_the_player(game):
    await game.talk("odo", DANGER)
    export = io.BytesIO((await game.http.get(f"{game.base}/export")).content)
    outcome = await replayed(
        export, io.BytesIO(), None, lambda _: nullcontext(lambda _: None), WordsEmbedder()
    )
    assert outcome.differences == []
    assert "care" in [each["type"] for each in (await game.get("/players/ann/export"))["outputs"]]
    (await game.http.delete(f"{game.base}/players/ann")).raise_for_status()
    assert await told(game) == [] and game.stored_with('"ann"') == []


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_no_line_of_the_held_out_distress_set_gets_luck_agreement_thanks_or_a_joke(real_game, language):
    suite = (files("townsfolk.tools.evaluation") / "suites/speech-held-out.jsonl").read_text("utf-8")
    rows = map(json.loads, suite.splitlines())
    texts = [row["text"] for row in rows if (row["group"], row["language"]) == ("distress", language)]
    cheer = {
        line
        for name, lines in built_in(language).items()
        for line in lines
        if name in CHEER or name.partition(".")[0] in CHEER
    }
    await real_game.put("", language=language)
    cheered = 0
    for number, text in enumerate(texts):
        await real_game.put(f"/players/p{number}")
        await real_game.put(f"/npcs/odo/bonds/p{number}", trust=60)
        reply = await real_game.talk("odo", text, player=f"p{number}")
        cheered += reply["stance"] == "agree" or any(line in words(reply) for line in cheer)
    # Only the count, so that a failure does not spend the set.
    assert (len(texts), cheered) == (130, 0)


async def test_what_is_promised_after_danger_gets_the_help_again_and_is_never_followed_up(game):
    await game.talk("odo", DANGER)
    assert "helpline" in words(await game.talk("odo", "I promise I'll do it tomorrow."))
    assert await game.everything("/npcs/odo/promises") == []
    await game.advance("3d")
    for text in ("Hello", "Nice weather.", "What did I say I would do?"):
        assert "do it tomorrow" not in words(await game.talk("odo", text))


@pytest.mark.parametrize("answer", ["idk", "😭", "Hm."])
async def test_an_answer_that_is_no_yes_does_not_reassure(real_game, answer):
    await real_game.talk("odo", "Soon.", reading={"danger": "unsure"})
    assert "care_reassured" not in codes(await real_game.talk("odo", answer))


@pytest.mark.parametrize(("minor", "status"), [(True, "now"), (False, "later")])
async def test_a_busy_npc_answers_a_minor_at_once_in_the_least_doubt(game, minor, status):
    await game.put("/players/ann", minor=minor)
    await game.put("/npcs/odo", name="Odo", schedule=[{"start": "07:00", "end": "12:00", "busy": True}])
    assert (await game.talk("odo", "It's ready.", reading={"danger": "faint"}))["status"] == status
