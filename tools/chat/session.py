"""One player's chat with the NPCs of a world."""

from collections.abc import Awaitable, Callable
from typing import Self
from uuid import uuid4

from townsfolk.actors.model.feed import MessageOutput, ReplyOutput
from townsfolk.actors.model.rules import Rules
from townsfolk.actors.model.views import BondView, MemoryView, MindView, PromiseView, Reply, Speech
from townsfolk.tools.chat.display import Display
from townsfolk.tools.connection import WorldClient
from townsfolk.world import TownsfolkError
from townsfolk.world.api.answers import ClockView, EventResults, Feed, NpcView, Page, PlayerView, WorldView
from townsfolk.world.api.errors import Invalid, NotFound, suggestion
from townsfolk.world.api.faults import parse
from townsfolk.world.api.requests import (
    LARGEST_BATCH,
    Advance,
    BondSpec,
    EventBatch,
    FeedQuery,
    MindQuery,
    PlayerSpec,
    Talk,
)


class Session:
    def __init__(
        self, client: WorldClient, display: Display, npcs: dict[str, NpcView], npc: str, player: str
    ) -> None:
        self._client = client
        self._display = display
        self._npcs = npcs
        self._npc = npc
        self._player = player
        self._cursor = 0
        self._last: Speech | None = None
        self._always_why = False
        self._commands: dict[str, Callable[[str], Awaitable[None]]] = {
            "wait": self._wait,
            "why": self._why,
            "do": self._do,
            "bond": self._bond,
            "mind": self._mind,
            "memories": self._memories,
            "promises": self._promises,
            "npc": self._turn_to,
            "help": self._help,
        }

    @classmethod
    async def begin(cls, client: WorldClient, npc: str | None, player: str) -> Self:
        world = await client.call("GET", answer=WorldView)
        npcs = {each.id: each for each in await client.listed(Page[NpcView], "npcs")}
        if not npcs:
            raise NotFound(f"The world {client.id!r} has no NPC yet. Define one, or leave --world out.")
        display = Display(world.language, {each.id: each.name for each in npcs.values()})
        session = cls(client, display, npcs, _id_of(npc, npcs) if npc else next(iter(npcs)), player)
        try:
            await client.call("GET", "players", player, answer=PlayerView)
        except NotFound:
            await client.call(
                "PUT", "players", player, body=PlayerSpec(name=display.name_for(player)), answer=PlayerView
            )
        await session._follow_feed(show=False)
        display.welcome(npcs[session._npc], world.now)
        return session

    async def take(self, line: str) -> bool:
        """False when the player leaves."""
        name, _, rest = line[1:].partition(" ")
        try:
            if not line.startswith("/"):
                await self._say(line)
            elif name in ("quit", "exit"):
                return False
            elif name in self._commands:
                await self._commands[name](rest.strip())
            else:
                self._display.say("no_command", name=name, near=suggestion(name, self._commands))
            await self._follow_feed(show=True)
        except TownsfolkError as error:
            self._display.aside(str(error))
        return True

    async def _say(self, text: str) -> None:
        if text:
            talk = parse(Talk, {"id": f"chat-{uuid4()}", "player": self._player, "text": text})
            self._heard(
                self._npc, await self._client.call("POST", "npcs", self._npc, "talk", body=talk, answer=Reply)
            )

    def _heard(self, npc: str, speech: Speech) -> None:
        self._last = speech
        self._display.speech(npc, speech)
        if self._always_why:
            self._display.why(speech)

    async def _follow_feed(self, *, show: bool) -> None:
        while items := (
            await self._client.call(
                "GET", "outputs", query=FeedQuery(after=self._cursor, limit=LARGEST_BATCH), answer=Feed
            )
        ).items:
            self._cursor = items[-1].seq
            for output in items if show else ():
                if not isinstance(output, ReplyOutput | MessageOutput):
                    self._display.change(output, self._npc, self._player)
                elif output.player == self._player and (
                    isinstance(output, MessageOutput) or output.status == "later"
                ):
                    self._display.time(output.at)
                    self._heard(output.npc or "", output)

    async def _wait(self, duration: str) -> None:
        clock = await self._client.call(
            "POST", "clock", "advance", body=parse(Advance, {"by": duration or "1h"}), answer=ClockView
        )
        await self._follow_feed(show=True)
        self._display.time(clock.now)

    async def _why(self, switch: str) -> None:
        self._always_why = {"on": True, "off": False}.get(switch, self._always_why)
        if self._last and switch != "off":
            self._display.why(self._last)
        elif not switch:
            self._display.say("nothing_yet")

    async def _do(self, deed: str) -> None:
        kind, _, detail = deed.partition(" ")
        kinds = (await self._client.call("GET", "rules", answer=Rules)).kinds
        deeds = [name for name, each in kinds.items() if name != "say" and not each.settles_promise]
        if kind not in deeds:
            raise Invalid(self._display.words("no_deed", kinds=", ".join(deeds)))
        event = {"id": f"chat-{uuid4()}", "kind": kind, "actor": self._player, "target": self._npc}
        event |= {"object" if kinds[kind].hands_to else "text": detail.strip()} if detail.strip() else {}
        await self._client.call(
            "POST", "events", body=parse(EventBatch, {"events": [event]}), answer=EventResults
        )
        held = await self._client.listed(Page[MemoryView], "npcs", self._npc, "memories")
        self._display.memories([memory for memory in held if memory.event == event["id"]])

    async def _bond(self, trust: str) -> None:
        path = ("npcs", self._npc, "bonds", self._player)
        if trust:
            wanted = parse(BondSpec, {"trust": int(trust) if trust.isdecimal() else trust})
            await self._client.call("PUT", *path, body=wanted, answer=BondView)
        else:
            self._display.bond(await self._client.call("GET", *path, answer=BondView))

    async def _mind(self, _: str) -> None:
        query = MindQuery(player=self._player)
        self._display.mind(
            await self._client.call("GET", "npcs", self._npc, "mind", query=query, answer=MindView)
        )

    async def _memories(self, _: str) -> None:
        held = await self._client.listed(Page[MemoryView], "npcs", self._npc, "memories")
        self._display.memories([memory for memory in held if self._player in (memory.who, memory.whom)])

    async def _promises(self, _: str) -> None:
        made = await self._client.listed(Page[PromiseView], "npcs", self._npc, "promises")
        self._display.promises([promise for promise in made if self._player in (promise.by, promise.to)])

    async def _turn_to(self, npc: str) -> None:
        self._npc = _id_of(npc, self._npcs) if npc else self._npc
        self._display.cast([self._npcs[self._npc]] if npc else list(self._npcs.values()))

    async def _help(self, _: str) -> None:
        self._display.say("help")


def _id_of(npc: str, npcs: dict[str, NpcView]) -> str:
    named = (each.id for each in npcs.values() if each.name.casefold() == npc.casefold())
    if found := npc if npc in npcs else next(named, None):
        return found
    raise NotFound(f"There is no NPC {npc!r}.{suggestion(npc, npcs)}")
