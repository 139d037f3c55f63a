"""A real llama.cpp server. Its model is weak, so this proves the wire, and not the prose."""

import shutil
import socket
import subprocess

import httpx
import pytest
import trio

from support.game import words
from support.gguf_file import write_gguf
from support.voice import voiced

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONTEXT = 1024


@pytest.fixture
async def url(tmp_path):
    if not shutil.which("llama-server"):
        pytest.skip("it needs llama.cpp, which .ci/run installs")
    write_gguf(MODEL, tmp_path / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    flags = f"--model model.gguf --host 127.0.0.1 --port {port} --ctx-size {CONTEXT} --parallel 1 --threads 1"
    process = await trio.lowlevel.open_process(
        ["llama-server", *flags.split()], cwd=tmp_path, stdout=subprocess.DEVNULL
    )
    try:
        async with httpx.AsyncClient() as http:
            with trio.fail_after(180):
                while not await is_up(http, port):
                    assert process.poll() is None
                    await trio.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        (tmp_path / "model.gguf").unlink()


async def is_up(http, port):
    try:
        return (await http.get(f"http://127.0.0.1:{port}/health")).is_success
    except httpx.TransportError:
        return False


async def test_a_long_visit_is_answered_once_the_context_is_named(tmp_path, url):
    async def visit(game):
        for day in range(30):
            await game.event("say", "ann", "odo", text=f"On day {day} we drove the geese to market. " * 5)
        return await game.talk("odo", "What is your name?")

    settings = {"voice_deadline_seconds": 300, "voice_max_tokens": 80, "voice_parameters": {"seed": 1}}
    async with voiced(tmp_path / "usual", url, **settings) as game:
        assert (await visit(game))["voice"] == "built_in"
        assert "VOICE_CONTEXT_TOKENS" in (await game.health())["voice"]["error"]
    settings |= {"voice_context_tokens": CONTEXT, "voice_max_tokens_field": "max_completion_tokens"}
    async with voiced(tmp_path / "fitted", url, **settings) as game:
        reply = await visit(game)
        for _ in range(10):
            if reply["voice"] != "model":
                reply = await game.talk("odo", "What is your name?")
        health = (await game.health())["voice"]
    assert (reply["voice"], bool(words(reply)), health["tokens_today"] > 0) == ("model", True, True), health
