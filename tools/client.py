"""A typed client for a game server in Python. It batches events, and retries only what is safe to repeat."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from types import TracebackType
from typing import Self, TypeVar
from uuid import uuid4

import httpx
from pydantic import BaseModel

from townsfolk.actors.model.definition import TieSpec
from townsfolk.actors.model.feed import Output
from townsfolk.actors.model.views import BondView, Reply, StepView
from townsfolk.tools.addons.python.retries import Retries, outcome_of
from townsfolk.tools.wire import accepted, bearer, explained, request_for
from townsfolk.world.api import answers, requests
from townsfolk.world.api.errors import Conflict, Invalid, NotFound, TownsfolkError, Unavailable
from townsfolk.world.api.faults import check_id, parse
from townsfolk.world.api.player_export import Dossier
from townsfolk.world.api.requests import (
    LARGEST_BATCH,
    EventSpec,
    NamedNpc,
    PlayerSpec,
    Recall,
    Spawn,
    WorldSpec,
)

__all__ = [
    "Batch",
    "Client",
    "Conflict",
    "EventSpec",
    "Invalid",
    "NamedNpc",
    "NoContent",
    "NotFound",
    "PlayerSpec",
    "Recall",
    "Spawn",
    "TieSpec",
    "TownsfolkError",
    "Unavailable",
    "WorldSpec",
    "new_id",
]

LONG_POLL_SECONDS = 30
EVENTS_IN_A_BATCH = 200

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")


def new_id() -> str:
    """For an event that has no id of its own. Make it once, so that a retry has the same."""
    return uuid4().hex


class NoContent(BaseModel):
    """The `answer` of a route that gives 204."""


class Client:
    """One world. A refusal is raised as a TownsfolkError, and so is a server that stays out of reach."""

    def __init__(
        self,
        url: str,
        world: str,
        *,
        key: str | None = None,
        patience: float = 60,
        timeout: float = 120,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        """`patience` is the seconds for which a request is tried again, and `timeout` those for one try."""
        self.world = check_id(world)
        self.generation: int | None = None
        """Sent with every write once known, so that no retry lands on the far side of a load."""
        self._http = httpx.Client(base_url=url, headers=bearer(key), timeout=timeout, transport=transport)
        self._patience = patience

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def open(self, spec: requests.WorldSpec | None = None) -> answers.WorldView:
        """Create the world if need be, and take up its generation."""
        view = self.call("PUT", body=spec, answer=answers.WorldView)
        self.generation = view.generation
        return view

    def put_npcs(self, npcs: Iterable[requests.NamedNpc]) -> None:
        for some in _batched(npcs):
            self.call("POST", "npcs", body=self._pinned(requests.NpcBatch(npcs=some)), answer=answers.Count)

    def spawn(self, template: str, npcs: Iterable[requests.Spawn]) -> None:
        for some in _batched(npcs):
            batch = self._pinned(requests.SpawnBatch(npcs=some))
            self.call("POST", "templates", template, "spawn", body=batch, answer=answers.Spawned)

    def put_player(self, player: str, spec: requests.PlayerSpec) -> answers.PlayerView:
        return self.call("PUT", "players", player, body=self._pinned(spec), answer=answers.PlayerView)

    def send(
        self, events: Iterable[EventSpec], *, generation: int | None = None
    ) -> list[answers.EventResult]:
        """In order. Each thousand is taken whole or not at all. `generation` is the one they happened in."""
        results: list[answers.EventResult] = []
        for some in _batched(events):
            batch = requests.EventBatch(
                events=some, generation=self.generation if generation is None else generation
            )
            results += self.call("POST", "events", body=batch, answer=answers.EventResults).results
        return results

    @contextmanager
    def batch(self, size: int = EVENTS_IN_A_BATCH) -> Iterator["Batch"]:
        """What is left is sent at the end of the block, unless that ends in an error."""
        batch = Batch(self, size)
        yield batch
        batch.flush()

    def talk(self, npc: str, player: str, text: str, *, id: str | None = None) -> Reply:
        line = parse(requests.Talk, {"id": id or new_id(), "player": player, "text": text})
        return self.call("POST", "npcs", npc, "talk", body=self._pinned(line), answer=Reply)

    def talk_to_group(
        self,
        player: str,
        text: str,
        *,
        place: str | None = None,
        npcs: Iterable[str] = (),
        id: str | None = None,
    ) -> answers.EventResult:
        fields = {"id": id or new_id(), "player": player, "text": text, "place": place, "npcs": list(npcs)}
        line = self._pinned(parse(requests.GroupTalk, fields))
        return self.call("POST", "talk", body=line, answer=answers.EventResult)

    def settle_step(self, npc: str, step: str, *, allow: bool, retry_in: str | None = None) -> StepView:
        answer = self._pinned(
            parse(requests.StepAnswer, {"id": new_id(), "allow": allow, "retry_in": retry_in})
        )
        return self.call("POST", "npcs", npc, "steps", step, body=answer, answer=StepView)

    def advance(self, by: str) -> answers.ClockView:
        request = self._pinned(parse(requests.Advance, {"by": by, "id": new_id()}))
        return self.call("POST", "clock", "advance", body=request, answer=answers.ClockView)

    def bond(self, npc: str, who: str) -> BondView:
        return self.call("GET", "npcs", npc, "bonds", who, answer=BondView)

    def recall(self, npc: str, request: requests.Recall) -> answers.Recalled:
        return self.call("POST", "npcs", npc, "recall", body=request, answer=answers.Recalled)

    def outputs(self, after: int = 0, *, follow: bool = False) -> Iterator[Output]:
        """The feed after an item's `seq`, up to its end; with `follow`, for ever."""
        while True:
            query = requests.FeedQuery(after=after, limit=LARGEST_BATCH, wait=LONG_POLL_SECONDS * follow)
            page = self.call("GET", "outputs", query=query, answer=answers.Feed)
            if not (page.items or follow):
                return
            yield from page.items
            after = int(page.next)

    def save(self, slot: str) -> answers.SaveView:
        return self.call("PUT", "saves", slot, body=self._pinned(requests.Write()), answer=answers.SaveView)

    def delete_save(self, slot: str) -> None:
        self.call(
            "DELETE", "saves", slot, query=self._pinned(requests.Write()), answer=NoContent, repeatable=False
        )

    def load(self, slot: str, *, keep_definitions: bool = False) -> answers.Loaded:
        """It is not sent again if its answer is lost. `open` then shows whether it happened."""
        request = self._pinned(requests.Load(keep_definitions=keep_definitions))
        loaded = self.call(
            "POST", "saves", slot, "load", body=request, answer=answers.Loaded, repeatable=False
        )
        self.generation = loaded.generation
        return loaded

    def export_player(self, player: str) -> Dossier:
        return self.call("GET", "players", player, "export", answer=Dossier)

    def erase_players(self, *players: str) -> None:
        self.call(
            "POST", "erasures", body=parse(requests.Erasure, {"players": players}), answer=answers.Erased
        )

    def call(
        self,
        method: str,
        *path: str,
        answer: type[M],
        body: BaseModel | None = None,
        query: BaseModel | None = None,
        repeatable: bool = True,
    ) -> M:
        """Any route that answers in JSON. Unless `repeatable`, it is sent again only if not taken."""
        request = request_for(self._http, method, (self.world, *map(check_id, path)), body, query)
        retries = Retries(self._patience, repeatable=repeatable)
        with explained(self._http.base_url):
            while (pause := retries.pause_after(outcome := outcome_of(self._http, request))) is not None:
                time.sleep(pause)
            if not isinstance(outcome, httpx.Response):
                raise outcome
            return answer.model_validate_json(accepted(outcome).content or "{}")

    def _pinned(self, write: M) -> M:
        return write if self.generation is None else write.model_copy(update={"generation": self.generation})


class Batch:
    """Gathers events, and sends them when there are enough. They stay in `pending` until acknowledged."""

    def __init__(self, client: Client, size: int) -> None:
        self.pending: list[EventSpec] = []
        self._client = client
        self._size = min(size, LARGEST_BATCH)
        self._generation: int | None = None

    def add(self, event: EventSpec) -> None:
        if not self.pending:
            # What happened before a load must not enter the loaded world.
            self._generation = self._client.generation
        self.pending.append(event)
        if len(self.pending) >= self._size:
            self.flush()

    def flush(self) -> list[answers.EventResult]:
        results = self._client.send(self.pending, generation=self._generation)
        self.pending = []
        return results


def _batched(items: Iterable[T]) -> Iterator[tuple[T, ...]]:
    rest = iter(items)
    return iter(lambda: tuple(islice(rest, LARGEST_BATCH)), ())
