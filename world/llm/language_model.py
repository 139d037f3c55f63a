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
from townsfolk.world.llm.endpoint import VoiceError, complete

BACKOFF_SECONDS = 0.25
FAILURES_BEFORE_A_REST = 5
REST_SECONDS = 15
"""While an endpoint is down, players should not each wait out the deadline."""
BUDGET_SECONDS = 24 * 3600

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
        self._spent, self._day_ends = 0, trio.current_time() + BUDGET_SECONDS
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
            tokens_today=self._spent,
        )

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
                    logger.info("The model's words were refused: %s", refusal)
                    self._refused += 1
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
        lately = [
            each for each, failing in self._failing.items() if trio.current_time() - failing.at < REST_SECONDS
        ]
        is_failing = caller in lately and self._failing[caller].times >= FAILURES_BEFORE_A_REST
        return is_failing or (len(lately) >= FAILURES_BEFORE_A_REST and self._error is not None)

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
        if trio.current_time() >= self._day_ends:
            self._spent, self._day_ends = 0, trio.current_time() + BUDGET_SECONDS
        prompt = sum(count_tokens(message.content) for message in messages)
        reserved, budget = prompt + self._settings.voice_max_tokens, self._settings.voice_daily_tokens
        if budget is not None and self._spent + reserved > budget:
            raise VoiceError(
                f"The budget of {budget} tokens a day is spent. See TOWNSFOLK_VOICE_DAILY_TOKENS."
            )
        self._spent += reserved
        try:
            completion = await complete(self._http, self._settings, messages, temperature)
        except VoiceError as error:
            self._spent = max(0, self._spent - reserved * error.is_free)
            raise
        self._spent = max(
            0, self._spent - reserved + (completion.tokens or prompt + count_tokens(completion.text))
        )
        try:
            return use(completion.text)
        except Refused:
            raise
        except ValueError as error:
            raise VoiceError(f"The model's answer cannot be used: {error}") from None
