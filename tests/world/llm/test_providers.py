"""The shapes in which providers take requests, answer and refuse."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from types import SimpleNamespace

import pytest
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from support.endpoint import Failure, completion
from support.game import words
from support.voice import voiced
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.settings import settings_with
from townsfolk.world.cluster.siblings import _environment
from townsfolk.world.llm import spending


async def voices(game, times=1):
    return [(await game.talk("odo", "Hello."))["voice"] for _ in range(times)]


async def test_a_reasoning_model_gets_the_parameters_that_it_takes(tmp_path, endpoint, monkeypatch):
    def strict(request):
        wrong = request.keys() & {"max_tokens", "temperature"}
        return Failure(400, {"code": "unsupported_parameter", "param": min(wrong)}) if wrong else "So be it."

    endpoint.answer = strict
    async with voiced(tmp_path / "usual", endpoint.url) as game:
        assert await voices(game) == ["built_in"]
        assert "TOWNSFOLK_VOICE_MAX_TOKENS_FIELD" in (await game.health())["voice"]["error"]
    monkeypatch.setenv("TOWNSFOLK_VOICE_MAX_TOKENS_FIELD", "max_completion_tokens")
    monkeypatch.setenv("TOWNSFOLK_VOICE_PARAMETERS", '{"temperature": null, "reasoning_effort": "low"}')
    async with voiced(tmp_path / "fitted", endpoint.url) as game:
        assert await voices(game) == ["model"]
    sent = endpoint.requests[-1]
    assert (sent["max_completion_tokens"], sent["reasoning_effort"]) == (500, "low")
    monkeypatch.setenv("TOWNSFOLK_VOICE_PARAMETERS", "temperature=1")
    with pytest.raises(Invalid, match="voice_parameters"):
        settings_with()


async def test_parts_are_joined_and_thinking_is_left_out(tmp_path, endpoint):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "A greeting."}]}
    parts = [thought, {"type": "text", "text": "Well "}, {"type": "text", "text": "met."}]
    async with voiced(tmp_path, endpoint.url) as game:
        for answer in (completion(parts), "[THINK]A greeting.\nBe brief.[/THINK]Well met."):
            endpoint.answer = lambda _, answer=answer: answer
            assert words(await game.talk("odo", "Hello.")) == "Well met."


@pytest.mark.parametrize(
    ("answer", "calls", "error"),
    [
        (408, 2, "408"),
        (502, 2, "502"),
        (completion("Well m", "error"), 2, "in the middle"),
        (b'{"error": {"code": 502, "message": "Provider down"}}', 2, "502"),
        ("[THINK]Still thinking", 1, "cut off"),
        (401, 1, "VOICE_KEY"),
        (403, 1, "VOICE_KEY"),
        (402, 1, "no credit"),
        (Failure(429, {"code": "insufficient_quota"}), 1, "no credit"),
        (Failure(400, {"type": "exceed_context_size_error"}), 1, "VOICE_CONTEXT_TOKENS"),
        (completion("Well m", "content_filter"), 1, None),
        (completion("Well m", "content_filter: PROHIBITED_CONTENT"), 1, None),
        (Failure(403, {"metadata": {"flagged_input": "Hello."}}), 1, None),
        (Failure(400, {"code": "content_filter"}), 1, None),
    ],
    ids=range(14),
)
async def test_what_passes_is_tried_again_and_what_is_screened_out_is_no_failure(
    tmp_path, endpoint, answer, calls, error
):
    endpoint.answer = lambda _: answer
    async with voiced(tmp_path, endpoint.url, voice_retries=1) as game:
        assert (await voices(game), len(endpoint.requests)) == (["built_in"], calls)
        health = await game.health()
    assert (health["status"], health["voice"]["refused"]) == (("degraded", 0) if error else ("ok", 1))
    assert (error or "") in (health["voice"]["error"] or "")


async def test_words_that_a_minor_must_not_hear_leave_the_server_healthy(tmp_path, endpoint):
    endpoint.answer = lambda _: "Kiss me, my darling."
    async with voiced(tmp_path, endpoint.url) as game:
        await game.put("", rules={"minors": {"use_model": True}})
        await game.put("/players/ann", minor=True)
        assert await voices(game) == ["built_in"]
        health = await game.health()
    assert (health["status"], health["voice"]["refused"]) == ("ok", 1)


@pytest.mark.parametrize("is_a_date", [False, True])
async def test_nobody_calls_before_the_time_that_the_endpoint_named(tmp_path, endpoint, is_a_date):
    wait = format_datetime(datetime.now(UTC) + timedelta(minutes=5), usegmt=True) if is_a_date else "300"
    endpoint.answer = lambda _: Failure(429, headers={"Retry-After": wait})
    async with voiced(tmp_path, endpoint.url) as game:
        await voices(game)
        assert ((await game.talk("bram", "Hello."))["voice"], len(endpoint.requests)) == ("built_in", 1)


async def test_turns_alternate_from_the_players(tmp_path, endpoint):
    async with voiced(tmp_path, endpoint.url) as game:
        await game.event("say", "odo", "ann", text="Pots for sale!")
        await voices(game, 7)
        brief = await game.post("/npcs/odo/brief", player="ann")
    for messages in (brief["messages"], *(request["messages"] for request in endpoint.requests)):
        roles = [message["role"] for message in messages]
        assert roles == ["system", *(["user", "assistant"] * len(roles))][: len(roles)]
    assert endpoint.requests[0]["messages"][2]["content"] == "Pots for sale!"


async def test_the_days_budget_outlasts_a_restart_and_ends_with_the_day(tmp_path, endpoint, monkeypatch):
    def set_clock(time):
        now = datetime.fromisoformat(f"{time}Z").timestamp()
        monkeypatch.setattr(spending, "time", SimpleNamespace(time=lambda: now))

    set_clock("2027-03-01T00:01")
    async with voiced(tmp_path, endpoint.url, voice_daily_tokens=1500) as game:
        assert (await voices(game, 12))[::11] == ["model", "built_in"]
    async with voiced(tmp_path, endpoint.url, voice_daily_tokens=1500) as game:
        set_clock("2027-03-01T23:59")
        assert (await game.talk("odo", "Hello again.", id="after"))["voice"] == "built_in"
        set_clock("2027-03-02T00:01")
        assert (await game.talk("odo", "Good morning.", id="next day"))["voice"] == "model"


@pytest.mark.parametrize(
    ("language", "story"),
    [
        ("en", "On day {} we drove 14 geese to Thornwick market, and my sister lost her shawl in the ford. "),
        ("zh", "第{}天，我们赶着十四只鹅去青石镇赶集，妹妹过河的时候把披肩弄丢了。"),
    ],
)
async def test_a_long_visit_fits_a_small_context_by_a_real_tokenizer(tmp_path, endpoint, language, story):
    """SmolLM2's has few Chinese tokens, so it counts high."""
    tokenizer = Tokenizer.from_file(hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", "tokenizer.json"))

    def counted(messages):
        chat = "".join(f"<|im_start|>{each['role']}\n{each['content']}<|im_end|>\n" for each in messages)
        return len(tokenizer.encode(chat).ids)

    async with voiced(tmp_path, endpoint.url) as game:
        await game.put("", language=language)
        for day in range(60):
            await game.event("say", "ann", "odo", text=story.format(day) * 10)
        await voices(game)
        brief = await game.post("/npcs/odo/brief", player="ann")
    print(language, brief["tokens"], counted(brief["messages"]), counted(endpoint.requests[0]["messages"]))
    assert counted(endpoint.requests[0]["messages"]) <= 4096 - 500 < counted(brief["messages"])
    assert brief["tokens"] == pytest.approx(counted(brief["messages"]), rel=0.05)


def test_a_servers_other_processes_get_its_parameters(monkeypatch):
    parameters = {"temperature": None, "reasoning_effort": "low"}
    variable = "TOWNSFOLK_VOICE_PARAMETERS"
    monkeypatch.setenv(variable, _environment(1, settings_with(voice_parameters=parameters))[variable])
    assert settings_with().voice_parameters == parameters
