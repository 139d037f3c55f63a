"""What the blocking and the asynchronous client share, which is all but the waiting.

A script is a generator. It yields a request and gets its outcome, or yields the seconds of a pause.
"""

import json
import logging
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import suppress
from http import HTTPStatus
from typing import Any, Generic, TypeVar
from urllib.parse import quote
from uuid import uuid4

import httpx

from .errors import ClientError, Refused, Unreachable
from .retries import Outcome, Retries, is_passing

EVENTS_IN_A_BATCH = 200
MOST_PENDING = 100_000
ITEMS_IN_A_PAGE = 1000
LONG_POLL_SECONDS = 30
FLUSH_SECONDS = 0.1
TROUBLE_SECONDS = 2.0
_THE_BATCH_AT_FAULT = (
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    HTTPStatus.UNPROCESSABLE_ENTITY,
    HTTPStatus.INTERNAL_SERVER_ERROR,
)

Json = dict[str, Any]
Script = Generator[httpx.Request | float, Outcome | None, Json]
R = TypeVar("R")

logger = logging.getLogger("townsfolk_client")


def _log_rejection(event: Json, why: str) -> None:
    logger.warning("The %s event %r was rejected. %s", event.get("kind"), event.get("id"), why)


class Session(Generic[R]):
    """One world. `R` is an answer's JSON, or an awaitable of that."""

    def __init__(self, http: httpx.Client | httpx.AsyncClient, world: str, key: str | None, patience: float):
        self.world = world
        self.generation: int | None = None
        """Sent with each write once known, so that no retry lands on the far side of a load."""
        self.cursor: int | None = None
        """The `seq` of the last item of the feed that was handed out."""
        self.pending: list[Json] = []
        """The events that the server has not acknowledged."""
        self.on_rejected: Callable[[Json, str], None] = _log_rejection
        self._build = http.build_request
        self._patience = patience
        self._loads = 0
        if key:
            http.headers["Authorization"] = f"Bearer {key.strip()}"

    def _run(self, script: Script, *, in_turn: bool = False) -> R:
        """Those that are `in_turn` run one after another."""
        raise NotImplementedError

    def report(self, kind: str, **fields: object) -> str:
        """Queue an event, and return its id. It never waits."""
        if len(self.pending) >= MOST_PENDING:
            raise Unreachable(f"{MOST_PENDING:,} events are waiting for the server, which is the limit.")
        # A copy, which also shows now what could never be sent.
        event = json.loads(_encoded({"id": uuid4().hex, "kind": kind} | fields))
        self.pending.append(event)
        return str(event["id"])

    def say(self, npc: str, player: str, text: str) -> str:
        """Queue a line. Its reply comes in the feed, with this id among its `answers`."""
        return self.report("say", actor=player, target=npc, text=text, reply=True)

    def open(self, **spec: object) -> R:
        """Create the world if need be. The feed is followed from here on, unless `cursor` is set."""
        return self._run(self._opening(spec), in_turn=True)

    def flush(self) -> R:
        """Send what is pending. The answer has the `results` of all of it."""
        return self._run(self._flushing(), in_turn=True)

    def talk(self, npc: str, player: str, text: str) -> R:
        """Wait for the reply to a line, which follows what is pending."""
        line = {"id": uuid4().hex, "player": player, "text": text}
        return self._run(self._writing("POST", ("npcs", npc, "talk"), line), in_turn=True)

    def advance(self, by: str | None = None, *, at_least: str | None = None) -> R:
        goal = {"by": by, "at_least": at_least, "id": uuid4().hex if by else None}
        return self._run(self._writing("POST", ("clock", "advance"), goal), in_turn=True)

    def save(self, slot: str) -> R:
        """With all that has been reported."""
        return self._run(self._writing("PUT", ("saves", slot), {}), in_turn=True)

    def load(self, slot: str) -> R:
        """What has been reported and not yet sent is dropped, with the future that it belongs to."""
        return self._run(self._loading(slot, {event["id"] for event in self.pending}), in_turn=True)

    def call(self, method: str, *path: str, body: object = None, repeatable: bool = True, **query: Any) -> R:
        """Any route of the world. Unless `repeatable`, it is sent again only if it was not taken."""
        return self._run(self._asking(method, path, body, query, repeatable=repeatable))

    def _opening(self, spec: Json) -> Script:
        world = yield from self._asking("PUT", (), spec)
        self.generation = world["generation"]
        if self.cursor is None:
            yield from self._skipping_to_now()
        return world

    def _skipping_to_now(self) -> Script:
        page = yield from self._asking("GET", ("outputs",), None, {"after": "latest"})
        self.cursor = int(page["next"])
        return page

    def _flushing(self) -> Script:
        results: list[Json] = []
        left, size = len(self.pending), EVENTS_IN_A_BATCH
        while batch := self.pending[: min(left, size)]:
            try:
                answer = yield from self._pinned("POST", ("events",), {"events": batch, "partial": True})
            except Refused as refusal:
                if refusal.status not in _THE_BATCH_AT_FAULT:
                    raise
                if len(batch) > 1:
                    size = len(batch) // 2
                    continue
                errors = refusal.errors or [{"field": "body", "message": str(refusal)}]
                answer = {"results": [{"id": batch[0]["id"], "status": "rejected", "errors": errors}]}
            del self.pending[: len(batch)]
            left -= len(batch)
            results += answer["results"]
            for event, result in zip(batch, answer["results"], strict=True):
                if result["status"] == "rejected":
                    self._tell_of_rejection(event, result["errors"])
        return {"results": results}

    def _tell_of_rejection(self, event: Json, errors: list[Json]) -> None:
        why = " ".join(f"{each['field'].partition('.')[2]}: {each['message']}" for each in errors)
        try:
            self.on_rejected(event, why)
        except Exception:
            logger.exception("`on_rejected` failed, and the other events go on")

    def _writing(self, method: str, path: tuple[str, ...], body: Json) -> Script:
        yield from self._flushing()
        return (yield from self._pinned(method, path, body))

    def _loading(self, slot: str, abandoned: set[str]) -> Script:
        loaded = yield from self._pinned("POST", ("saves", slot, "load"), {})
        del self.pending[: sum(event["id"] in abandoned for event in self.pending)]
        self.generation, self.cursor = loaded["generation"], int(loaded["cursor"])
        self._loads += 1
        return loaded

    def _pinned(self, method: str, path: tuple[str, ...], body: Json) -> Script:
        """After a load whose answer was lost, or someone else's, it goes to the world as that now is."""
        try:
            return (yield from self._asking(method, path, body | {"generation": self.generation}))
        except Refused as refusal:
            if refusal.status != HTTPStatus.CONFLICT:
                raise
        self.generation = (yield from self._asking("GET", ()))["generation"]
        return (yield from self._asking(method, path, body | {"generation": self.generation}))

    def _reading(self, filters: Json, *, follow: bool) -> Script:
        """The next page of the feed, with the number of loads that it was asked after."""
        query = filters | {"limit": ITEMS_IN_A_PAGE, "wait": LONG_POLL_SECONDS * follow}
        loads = self._loads
        while True:
            try:
                page = yield from self._asking("GET", ("outputs",), None, query | {"after": self.cursor or 0})
            except Refused as refusal:
                if not follow or refusal.status != HTTPStatus.CONFLICT:
                    raise
                logger.warning("The feed goes on from now. %s", refusal)
                yield from self._skipping_to_now()
            except Unreachable as error:
                if not follow:
                    raise
                logger.warning("%s", error)
                yield TROUBLE_SECONDS
            else:
                return page | {"loads": loads}

    def _items_of(self, page: Json) -> Iterator[Json]:
        """A load makes the rest of a page untrue."""
        for item in page["items"]:
            if page["loads"] == self._loads:
                self.cursor = item["seq"]
                yield item
        if page["loads"] == self._loads:
            self.cursor = int(page["next"])

    def _flushing_patiently(self) -> Script:
        try:
            return (yield from self._flushing())
        except ClientError as error:
            logger.warning("%d events are waiting. %s", len(self.pending), error)
            yield TROUBLE_SECONDS
            return {}

    def _asking(
        self,
        method: str,
        path: tuple[str, ...],
        body: object = None,
        query: Mapping[str, Any] | None = None,
        *,
        repeatable: bool = True,
    ) -> Script:
        if {"", ".", ".."} & {self.world, *path}:
            raise ValueError("An id cannot be empty, '.' or '..': the path would be another route's.")
        request = self._build(
            method,
            "/".join(quote(part, safe="") for part in ("v1", "worlds", self.world, *path)),
            content=None if body is None else _encoded(body),
            params=query,
            headers={"Content-Type": "application/json"},
        )
        retries = Retries(self._patience, repeatable=repeatable)
        while True:
            outcome = yield request
            assert outcome is not None
            if (pause := retries.pause_after(outcome)) is None:
                return _answer_in(outcome, request.url)
            yield pause


def _encoded(body: object) -> bytes:
    return json.dumps(body, ensure_ascii=False, allow_nan=False).encode()


def _answer_in(outcome: Outcome, url: httpx.URL) -> Json:
    if not isinstance(outcome, httpx.Response):
        raise Unreachable(f"No answer from {url} ({outcome!r}). Is the server running?")
    answer = None
    with suppress(ValueError):
        answer = json.loads(outcome.content or "{}")
    if outcome.is_success and isinstance(answer, dict):
        return answer
    problem = answer if isinstance(answer, dict) else {}
    detail = problem.get("detail") or f"{url} answers {outcome.status_code}, and not as Townsfolk does."
    if is_passing(outcome):
        raise Unreachable(detail)
    raise Refused(outcome.status_code, detail, problem.get("errors", []))
