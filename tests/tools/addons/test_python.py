"""The light client and its twin, against a real server."""

import asyncio
import inspect
import math
from contextlib import aclosing, suppress

import anyio
import httpx
import pytest
import trio

from support.server import serving
from townsfolk.tools.addons.python import AsyncClient, Client, Refused, Unreachable, session
from townsfolk.tools.client import new_id

KEY = "a-key-for-the-light-client"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data"), TOWNSFOLK_API_KEY=KEY) as (_, http):
        yield str(http.base_url)


class Flaky(httpx.HTTPTransport, httpx.AsyncBaseTransport):
    """Each of `faults` befalls one request."""

    def __init__(self):
        super().__init__()
        self.faults, self.paths = [], []

    def handle_request(self, request):
        self.paths.append(request.url.path)
        fault = self.faults.pop(0) if self.faults else None
        if fault == "down":
            raise httpx.ConnectError("refused")
        if fault == "proxy":
            return httpx.Response(502, text="<html>Bad Gateway</html>")
        answer = super().handle_request(request)
        if answer.read() and fault == "lost":
            raise httpx.ReadError("reset")
        return httpx.Response(answer.status_code, content=answer.content)

    async def handle_async_request(self, request):
        return await anyio.to_thread.run_sync(self.handle_request, request)


class Either:
    """Lets one test await either client."""

    def __init__(self, client, wire):
        self.client, self.wire = client, wire

    def __getattr__(self, name):
        async def call(*arguments, **named):
            answer = getattr(self.client, name)(*arguments, **named)
            if inspect.isasyncgen(answer):
                return [each async for each in answer]
            if inspect.isgenerator(answer):
                return list(answer)
            return await answer if inspect.isawaitable(answer) else answer

        return call

    async def remembered(self):
        return [
            each["event"]
            for each in (await self.call("GET", "npcs", "bram", "memories", limit=1000))["items"]
        ]


@pytest.fixture(params=["blocking", "asyncio", "trio"])
def play(request, url):
    def play(game, **options):
        async def main():
            wire, kind = Flaky(), Client if request.param == "blocking" else AsyncClient
            client = kind(url, f"世界 {new_id()}", key=KEY, transport=wire, **options)
            town = Either(client, wire)
            await town.open(seed=1)
            await town.call("PUT", "npcs", "bram", body={"name": "Bram"})
            await game(town)
            await (town.close() if kind is Client else town.aclose())

        return trio.run(main) if request.param == "trio" else asyncio.run(main())

    return play


def test_events_are_batched_kept_through_an_outage_and_never_doubled(play):
    async def game(town):
        ids = [await town.report("gift", actor=f"p{number}", target="bram") for number in range(250)]
        town.wire.faults = ["down"] * 1000
        with pytest.raises(Unreachable, match="refused"):
            await town.flush()
        town.wire.faults, town.wire.paths = ["proxy", "lost"], []
        while town.client.pending:
            with suppress(Unreachable):
                await town.flush()
        assert len(town.wire.paths) == 4 and await town.remembered() == ids

    play(game, patience=0.3)


def test_a_bad_event_is_reported_and_holds_up_no_other(play):
    async def game(town):
        rejected = []
        town.client.on_rejected = lambda event, why: (rejected.append((event["target"], why)), 1 / 0)
        await town.report("gift", actor="ann", target="brm")
        good = await town.report("gift", actor="ann", target="bram")
        with pytest.raises(ValueError, match="JSON"):
            await town.report("gift", intensity=math.nan)
        await town.flush()
        assert rejected == [("brm", "target: There is nobody with the id 'brm'. Did you mean 'bram'?")]
        assert await town.remembered() == [good]
        with pytest.raises(Refused, match="no save") as refusal:
            await town.load("none")
        assert refusal.value.status == 404
        with pytest.raises(ValueError, match="another route"):
            await town.call("DELETE", "npcs", "..")

    play(game)


def test_a_save_holds_what_was_reported_and_a_load_drops_what_came_after(play):
    async def game(town):
        before = await town.report("gift", actor="ann", target="bram")
        await town.save("one")
        await town.report("attack", actor="ann", target="bram")
        await town.advance("1h")
        await town.report("steal", actor="ann", target="bram")
        town.wire.faults = ["lost"]
        await town.load("one")
        await town.flush()
        assert await town.remembered() == [before] and await town.outputs() == []
        line = await town.say("bram", "ann", "Hello!")
        await town.advance(at_least="2000-01-01T00:00:00")
        assert [each["answers"] for each in await town.outputs(type="reply")] == [[line]]
        assert await town.outputs(type="reply") == []
        assert (await town.talk("bram", "ann", "How are you?"))["lines"]

    play(game)


def test_a_thread_sends_while_the_game_goes_on(url, monkeypatch):
    monkeypatch.setattr(session, "TROUBLE_SECONDS", 0.01)
    with Client(url, new_id(), key=KEY, transport=(wire := Flaky()), patience=0) as town:
        town.open()
        town.call("PUT", "npcs", "bram", body={"name": "Bram"})
        wire.faults = ["down"] * 6
        with town.sending():
            line = town.say("bram", "ann", "Hello!")
            assert next(town.outputs(follow=True, type="reply"))["in_reply_to"] == line
            town.report("gift", actor="ann", target="bram")
        assert town.pending == []


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_a_task_sends_while_the_game_goes_on(url, backend):
    async def game():
        async with AsyncClient(url, new_id(), key=KEY) as town:
            await town.open()
            await town.call("PUT", "npcs", "bram", body={"name": "Bram"})
            async with town.sending(), aclosing(town.outputs(follow=True, type="reply")) as replies:
                line = town.say("bram", "ann", "Hello!")
                assert (await anext(replies))["in_reply_to"] == line
            with pytest.raises(KeyError):
                async with town.sending():
                    raise KeyError

    anyio.run(game, backend=backend)
