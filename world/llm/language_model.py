"""The one language model of a town, behind a deadline, retries, a limit on concurrency and a budget."""

import logging
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

import httpx
import trio

from townsfolk.actors.dialogue.prompts.budget import count_tokens
from townsfolk.actors.dialogue.prompts.checks import Refused
from townsfolk.actors.dialogue.prompts.shape import ChatMessage
from townsfolk.world.api.answers import VoiceHealth
from townsfolk.world.api.settings import Settings
from townsfolk.world.llm.answers import PromptRefused, VoiceError
from townsfolk.world.llm.endpoint import complete
from townsfolk.world.llm.spending import Spending

BACKOFF_SECONDS = 0.25
FAILURES_BEFORE_A_REST = 5
REST_SECONDS = 15
"""While an endpoint is down, players should not each wait out the deadline."""
ROOM_USED = 0.9
"""Tokens are estimated, and a model that has few for Chinese counts a little more."""
LONGEST_WAIT_SECONDS = 600
"""Past this, an endpoint's `Retry-After` is put to the test."""

T = TypeVar("T")

logger = logging.getLogger(__name__)


class _Failing(NamedTuple):
    times: int
    at: float


class LanguageModel:
    def __init__(self, settings: Settings, http: httpx.AsyncClient) -> None:
        self._settings = settings
        self._http = http
        self._slots = trio.CapacityLimiter(settings.voice_concurrency)
        self._shares: WeakValueDictionary[object, trio.CapacityLimiter] = WeakValueDictionary()
        self._spending = Spending(settings)
        self._not_before = trio.current_time()
        self._failing: dict[object, _Failing] = {}
        self._answered = self._failed = self._refused = 0
        self._error: str | None = None

    def health(self) -> VoiceHealth:
        return VoiceHealth(
            model=self._settings.voice_model or "",
            error=self._error,
            answered=self._answered,
            failed=self._failed,
            refused=self._refused,
            tokens_today=self._spending.today,
        )

    @property
    def room(self) -> int:
        """Tokens of the context for a prompt. An answer's limit may be generous, so it takes half at most."""
        context = self._settings.voice_context_tokens
        return int(max(context - self._settings.voice_max_tokens, context // 2) * ROOM_USED)

    async def ask(
        self, caller: object, messages: Sequence[ChatMessage], temperature: float, use: Callable[[str], T]
    ) -> T | None:
        """None unless `use` takes the text. Its ValueError is a failure of the endpoint, but Refused is not.

        One `caller` gets half of the slots at most, so that its stalled calls leave room for the others.
        """
        if self._rests(caller):
            self._failed += 1
            return None
        share = self._shares.setdefault(
            caller, trio.CapacityLimiter(max(1, self._settings.voice_concurrency // 2))
        )
        why, was_called = (
            f"The model gave no answer in {self._settings.voice_deadline_seconds:g} seconds.",
            False,
        )
        with trio.move_on_after(self._settings.voice_deadline_seconds):
            async with share, self._slots:
                was_called = True
                try:
                    result = await self._with_retries(messages, temperature, use)
                except VoiceError as error:
                    why, was_called = str(error), error.retry_after is not None
                except Refused as refusal:
                    self.refuse(str(refusal))
                    self._note_working(caller)
                    return None
                else:
                    self._answered += 1
                    self._note_working(caller)
                    return result
        self.fail(why)
        if was_called:
            times = self._failing[caller].times if caller in self._failing else 0
            self._failing[caller] = _Failing(times + 1, trio.current_time())
        return None

    def _note_working(self, caller: object) -> None:
        self._error = None
        self._failing.pop(caller, None)

    def _rests(self, caller: object) -> bool:
        """One caller's failures rest that caller alone. Those of many mean that the endpoint is down."""
        if self._not_before - trio.current_time() >= self._settings.voice_deadline_seconds:
            return True
        lately = [
            each for each, failing in self._failing.items() if trio.current_time() - failing.at < REST_SECONDS
        ]
        is_failing = caller in lately and self._failing[caller].times >= FAILURES_BEFORE_A_REST
        return is_failing or (len(lately) >= FAILURES_BEFORE_A_REST and self._error is not None)

    def refuse(self, why: str) -> None:
        logger.info("The model's words were refused: %s", why)
        self._refused += 1

    def fail(self, why: str) -> None:
        if why != self._error:
            logger.warning("The built-in voice speaks instead of the model. %s", why)
        self._failed, self._error = self._failed + 1, why

    async def _with_retries(
        self, messages: Sequence[ChatMessage], temperature: float, use: Callable[[str], T]
    ) -> T:
        for attempt in range(self._settings.voice_retries):
            try:
                return await self._once(messages, temperature, use)
            except VoiceError as error:
                wait = max(error.retry_after or 0, BACKOFF_SECONDS * 2**attempt)
                if (
                    error.retry_after is None
                    or trio.current_time() + wait >= trio.current_effective_deadline()
                ):
                    raise
                await trio.sleep(wait)
        return await self._once(messages, temperature, use)

    async def _once(self, messages: Sequence[ChatMessage], temperature: float, use: Callable[[str], T]) -> T:
        """The most that it could cost is charged first, and stands if the endpoint never says what it did."""
        await trio.sleep_until(self._not_before)
        prompt = sum(count_tokens(message.content) for message in messages)
        reserved = prompt + self._settings.voice_max_tokens
        await self._spending.add(reserved, only_within_budget=True)
        try:
            completion = await complete(self._http, self._settings, messages, temperature)
        except PromptRefused:
            await self._spending.add(-reserved)
            raise
        except VoiceError as error:
            wait = min(error.retry_after or 0, LONGEST_WAIT_SECONDS)
            self._not_before = max(self._not_before, trio.current_time() + wait)
            await self._spending.add(-reserved * error.is_free)
            raise
        await self._spending.add((completion.tokens or prompt + count_tokens(completion.text)) - reserved)
        try:
            return use(completion.text)
        except Refused:
            raise
        except ValueError as error:
            raise VoiceError(f"The model's answer cannot be used: {error}") from None
