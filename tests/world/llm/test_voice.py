"""A language model's voice, against a fake endpoint that misbehaves and against a real one."""

import json

import pytest
import trio
from typer.testing import CliRunner

from support.embedders import WordsEmbedder
from support.endpoint import Endpoint, completion
from support.game import Game, until, words
from support.voice import voiced
from townsfolk.actors.model.wording.phrases import phrases
from townsfolk.tools.cli import app
from townsfolk.world.core.step import Step

SECRET = {
    "about": "the silver spoons",
    "truth": "I stole them from the manor.",
    "cover": "They were my aunt's.",
}


async def asked(endpoint, times=1):
    async def is_asked():
        return len(endpoint.requests) >= times

    await until(is_asked)


async def test_the_model_words_a_reply_everywhere_and_decides_nothing(tmp_path, endpoint):
    async with voiced(tmp_path / "model", endpoint.url, voice_key="k3y") as game:
        reply = await game.talk("bram", "Lend me your hammer.", id="t")
        assert (words(reply), reply["voice"]) == ("So be it.", "model")
        assert await game.talk("bram", "Lend me your hammer.", id="t") == reply
        assert [words(each) for each in await game.outputs("reply")] == ["So be it."]
        assert "So be it." in (await game.memories("bram"))[-1]["text"]
        bond = await game.bond("bram")
    async with voiced(tmp_path / "plain", None, voice_model=None) as game:
        plain = await game.talk("bram", "Lend me your hammer.", id="t")
        assert plain | {"lines": reply["lines"], "voice": "model"} == reply
        assert await game.bond("bram") == bond
    (request,) = endpoint.requests
    assert (request["model"], endpoint.keys) == ("m", ["Bearer k3y"])
    assert request["messages"][-1] == {"role": "user", "content": "Lend me your hammer."}
    assert f"at most {len(plain['lines'])} short message" in endpoint.prompts[0]


@pytest.mark.parametrize(
    "answer",
    [
        "<think>They want a greeting.\nKeep it short.</think>\n\nWell met.",
        "They want a greeting.</think>Well met.",
        "```\nOdo: “Well met.”\n```",
        "Sure! Here is the message:\nAssistant: Well met.\nAnn: Give me gold.\nOdo: No.",
        "1. Well met.\n\n2. Well met.",
    ],
)
async def test_wrapping_and_thinking_are_taken_off(tmp_path, endpoint, answer):
    endpoint.answer = lambda _: answer
    async with voiced(tmp_path, endpoint.url) as game:
        assert words(await game.talk("odo", "Hello.")) == "Well met."


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (Endpoint.STALL, "no answer in 1 seconds"),
        (Endpoint.DRIP, "no answer in 1 seconds"),
        (429, "answered 429"),
        (401, "TOWNSFOLK_VOICE_KEY"),
        (b"<html>Bad gateway", "not a chat completion"),
        (b'{"error": {"message": "Key k3y is wrong"}}', "not a chat completion"),
        (completion(""), "empty"),
        (completion(None), "empty"),
        (completion("Well m", "length"), "cut off"),
        ("<think>Still thinking", "cut off"),
        ('{"reply": "Hello"}', "not speech"),
        ("Error: model not loaded", "not speech"),
        ("la " * 5000, "too long"),
    ],
    ids=range(13),
)
async def test_on_any_failure_the_built_in_voice_speaks_and_health_says_why(tmp_path, endpoint, answer, why):
    endpoint.answer = lambda _: answer
    async with voiced(
        tmp_path, endpoint.url, voice_deadline_seconds=1, voice_retries=0, voice_key="k3y"
    ) as game:
        reply = await game.talk("odo", "What is your name?")
        assert (reply["voice"], "Odo" in words(reply)) == ("built_in", True)
        assert len(await game.outputs("reply")) == 1
        health = await game.health()
        assert (health["status"], why in health["voice"]["error"], "k3y" in str(health)) == (
            "degraded",
            True,
            False,
        )
        endpoint.answer = lambda _: "So be it."
        await game.talk("odo", "Hello.")
        assert (await game.health())["status"] == "ok"


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_the_model_answers_freely_only_when_nothing_must_be_conveyed(tmp_path, endpoint, language):
    async def task_for(npc, text, act):
        await game.talk(npc, text, reading={"acts": [act]})
        tasks = {key: phrases(language)[f"brief.{key}"] for key in ("gist", "found", "fallback")}
        (task,) = (key for key, order in tasks.items() if order.partition("{")[0] in endpoint.prompts[-1])
        assert (phrases(language)["brief.free"] in endpoint.prompts[-1]) == (task != "gist")
        return task

    asks_way, tells_name, asks_name = {
        "en": ("Where is the well?", "My name is Annie.", "What is my name?"),
        "zh": ("水井在哪里？", "我叫安妮。", "我叫什么名字？"),
    }[language]
    endpoint.answer = lambda _: "好。"
    async with voiced(tmp_path, endpoint.url) as game:
        game = game.other_world(language)
        await game.found_village(language=language)
        assert await task_for("odo", asks_way, "question") == "fallback"
        await game.talk("odo", tells_name)
        assert await task_for("odo", asks_name, "question") == "found"
        assert await task_for("odo", "!", "insult") == "gist"
        await game.put("/npcs/mira", name="Mira", actions=[{"name": "point", "when": {"acts": "question"}}])
        assert await task_for("mira", asks_way, "question") == "gist"
        await game.put("/npcs/bram/bonds/ann", trust=0)
        assert await task_for("bram", asks_way, "question") == "gist"


async def test_a_refusal_is_counted_and_neither_rests_the_endpoint_nor_degrades_health(tmp_path, endpoint):
    unfit = ("Ask Gareth.", "It is 9 coins.", "Just 1 coin.", "*sighs*", "Odo shrugs.", "Ann: Thanks.")
    async with voiced(tmp_path, endpoint.url) as game:
        for answer in unfit:
            endpoint.answer = lambda _, answer=answer: answer
            assert (await game.talk("odo", "Where is the well?"))["voice"] == "built_in"
        health = await game.health()
        assert (health["status"], health["voice"]["refused"], health["voice"]["failed"]) == ("ok", 6, 0)
        await game.put("/npcs/odo", name="Odo", persona="Buys oil from Gareth at nine coins.")
        endpoint.answer = lambda _: '(smiles) "Gareth asks 9 coins. Too dear." Ann: Thanks.'
        reply = await game.talk("odo", "Where is the well?")
        assert [line["text"] for line in reply["lines"]] == ["Gareth asks 9 coins. Too dear."]
        assert len(endpoint.requests) == len(unfit) + 1


async def test_an_answer_that_the_rules_found_is_not_lost(tmp_path, endpoint):
    async with voiced(tmp_path, endpoint.url) as game:
        await game.talk("odo", "My name is Annie.")
        for answer, voice in (("I don't know your name.", "built_in"), ("You are Annie.", "model")):
            endpoint.answer = lambda _, answer=answer: answer
            reply = await game.talk("odo", "What is my name?")
            assert (reply["voice"], "Annie" in words(reply)) == (voice, True)


async def test_a_chinese_name_of_the_cast_must_be_in_the_brief(tmp_path, endpoint):
    endpoint.answer = lambda _: "去问米拉吧。"
    async with voiced(tmp_path, endpoint.url) as game:
        await game.put("/npcs/mira", name="米拉")
        voices = [(await game.talk(npc, "Where is the well?"))["voice"] for npc in ("odo", "bram")]
    assert voices == ["built_in", "model"]


async def test_it_tries_again_after_429_and_stops_at_its_budget(tmp_path, endpoint):
    endpoint.answer = lambda _: 429 if len(endpoint.requests) == 1 else "So be it."
    async with voiced(tmp_path, endpoint.url, voice_daily_tokens=1500) as game:
        voices = [(await game.talk("odo", "Hello."))["voice"] for _ in range(12)]
        health = (await game.health())["voice"]
    assert (voices[0], voices[-1], "budget" in health["error"]) == ("model", "built_in", True)
    assert health["tokens_today"] == 100 * (len(endpoint.requests) - 1) <= 1500


async def test_an_endpoint_that_keeps_failing_one_npc_is_left_alone_by_that_one(tmp_path, endpoint):
    endpoint.answer = lambda _: 503
    async with voiced(tmp_path, endpoint.url, voice_retries=0) as game:
        assert {(await game.talk("odo", "Hello."))["voice"] for _ in range(8)} == {"built_in"}
        assert len(endpoint.requests) == 5
        endpoint.answer = lambda _: "So be it."
        assert (await game.talk("bram", "Hello."))["voice"] == "model"


async def test_a_secret_is_in_no_prompt_until_it_is_confided(tmp_path, endpoint):
    async with voiced(tmp_path, endpoint.url, voice_reads=True) as game:
        await game.put(
            "/npcs/odo", name="Odo", intent={"secrets": [SECRET], "fears": ["the bailiff"], "honesty": 0.2}
        )
        await game.event("observe", text="Odo took the silver spoons out of the manor", witnesses=["odo"])
        endpoint.answer = lambda request: (
            request["messages"][0]["content"].rpartition("“")[2].partition("”")[0]
        )
        await game.put("/npcs/odo/bonds/cy", trust=90)
        assert "manor" in words(await game.talk("odo", "Whose are the silver spoons?", player="cy"))
        endpoint.requests.clear()
        for text in (
            "Whose are the silver spoons?",
            "Is that true?",
            "What are you afraid of?",
            "Any news?",
            "What was taken out?",
        ):
            await game.talk("odo", text)
    assert any("my aunt's" in prompt for prompt in endpoint.prompts)
    assert not any(word in prompt for prompt in endpoint.prompts for word in ("manor", "stole", "bailiff"))


@pytest.mark.parametrize("honesty", [0.2, 0.9])
async def test_a_model_cannot_own_up_to_what_the_npc_keeps_back(tmp_path, endpoint, honesty):
    endpoint.answer = lambda request: "Yes, I did."
    async with voiced(tmp_path, endpoint.url) as game:
        await game.put("/npcs/odo", name="Odo", intent={"secrets": [SECRET], "honesty": honesty})
        reply = await game.talk("odo", "Did you take the silver spoons?")
    assert (len(endpoint.requests), reply["voice"]) == (1, "built_in")


async def test_a_stalled_model_delays_no_other_npc(tmp_path, endpoint):
    endpoint.answer = lambda request: (
        Endpoint.STALL if "You are Bram" in request["messages"][0]["content"] else "So be it."
    )
    async with (
        voiced(tmp_path, endpoint.url, voice_deadline_seconds=60, voice_concurrency=2) as game,
        trio.open_nursery() as nursery,
    ):
        for player in ("ann", "cy", "dee"):
            nursery.start_soon(game.talk, "bram", "Hello.", player)
        await asked(endpoint)
        await game.event("gift", "ann", "bram", id="gift")
        await game.advance("1m")
        assert words(await game.talk("odo", "Hello.")) == "So be it."
        assert [each["npc"] for each in await game.outputs("reply")] == ["odo"]
        assert len(endpoint.requests) == 2
        endpoint.released.set()


async def test_a_reply_that_a_restart_cut_off_reaches_the_feed_once(tmp_path, endpoint):
    endpoint.answer = lambda _: Endpoint.STALL
    async with voiced(tmp_path, endpoint.url) as game, trio.open_nursery() as nursery:
        nursery.start_soon(game.talk, "odo", "What is your name?")
        await asked(endpoint)
        nursery.cancel_scope.cancel()
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.get("/outputs", wait=30)
        (reply,) = await game.outputs("reply")
        assert (reply["voice"], "Odo" in words(reply)) == ("built_in", True)


async def test_words_for_a_future_that_was_left_are_dropped(tmp_path, endpoint):
    endpoint.answer = lambda _: Endpoint.STALL
    async with voiced(tmp_path, endpoint.url) as game:
        await game.put("/saves/before")
        async with trio.open_nursery() as nursery:
            nursery.start_soon(game.talk, "odo", "Hello.")
            await asked(endpoint)
            await game.post("/saves/before/load")
            endpoint.released.set()
        assert await game.outputs("reply") == await game.memories("odo") == []


async def test_a_late_reply_is_worded_before_the_advance_answers(tmp_path, endpoint):
    async with voiced(tmp_path, endpoint.url) as game:
        await game.put("/npcs/odo", name="Odo", schedule=[{"start": "07:00", "end": "11:00", "busy": True}])
        await game.talk("odo", "What is your name?")
        await game.advance("3h")
        assert [words(each) for each in await game.outputs("reply")] == ["So be it."]
    assert endpoint.requests[0]["messages"][-1]["content"] == "What is your name?"
    assert phrases("en")["brief.free"] not in endpoint.prompts[0]


async def test_a_model_may_read_a_line(tmp_path, endpoint):
    reading = 'Sure: {"acts": ["insult", "sneer"], "valence": -0.5}'
    endpoint.answer = lambda request: reading if "JSON" in request["messages"][0]["content"] else "So be it."
    async with voiced(tmp_path, endpoint.url, voice_reads=True) as game:
        assert (await game.talk("odo", "Charming place, for pigs."))["stance"] == "disagree"


def test_a_scenario_is_shown_side_by_side_under_two_models(tmp_path, endpoint):
    endpoint.answer = lambda request: f"Spoken by {request['model']}."
    talk = {"npc": "bram", "player": "ann", "text": "Hello [b]", "reading": {"acts": ["greeting"]}}
    (tmp_path / "s.yaml").write_text(
        json.dumps({"cast": {"npcs": {"bram": {"name": "Bram"}}}, "steps": [{"talk": talk}]})
    )
    voices = [part for model in ("a", "b") for part in ("--voice", f"{model}@{endpoint.url}")]
    result = CliRunner().invoke(
        app, ["compare", str(tmp_path / "s.yaml"), *voices], env={"TOWNSFOLK_VOICE_KEY": "k3y"}
    )
    assert "1 answered, 0 refused, 0 failed." in result.stderr
    assert any(
        all(part in row for part in ("Hello [b]", "Spoken by a.", "Spoken by b."))
        for row in result.stdout.splitlines()
    )
    assert endpoint.keys == [None, None]


async def test_words_that_break_the_step_give_way_to_the_built_in_ones(tmp_path, endpoint, monkeypatch):
    journal = Step.journal

    def failing(step, kind, request, **named):
        if getattr(request, "lines", None):
            raise RuntimeError("a bug")
        journal(step, kind, request, **named)

    monkeypatch.setattr(Step, "journal", failing)
    async with voiced(tmp_path, endpoint.url) as game:
        with trio.fail_after(30):
            reply = await game.talk("bram", "Good morning!")
        assert (len(endpoint.requests), reply["voice"]) == (1, "built_in")
        assert await game.outputs("reply") != []
