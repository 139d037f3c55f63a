"""The tokens spent today. With a budget they are kept in a file, which a machine's servers share."""

import time

import trio
from filelock import FileLock
from pydantic import BaseModel, ValidationError

from townsfolk.memory.base.units import DAY, SECOND
from townsfolk.world.api.settings import Settings
from townsfolk.world.llm.answers import VoiceError

FILE = "voice-tokens.json"


class _Day(BaseModel):
    number: int = 0
    """Since 1970, in UTC."""
    tokens: int = 0


def _today() -> int:
    return int(time.time() * SECOND // DAY)


class Spending:
    def __init__(self, settings: Settings) -> None:
        self._budget = settings.voice_daily_tokens
        self._file = settings.data / FILE
        self._day = _Day()

    @property
    def today(self) -> int:
        """As of this server's last call."""
        return self._day.tokens if self._day.number == _today() else 0

    async def add(self, tokens: int, *, only_within_budget: bool = False) -> None:
        """A negative number gives back what was set aside."""
        if self._budget is None:
            self._count(tokens)
            return
        try:
            await trio.to_thread.run_sync(self._store, tokens, self._budget if only_within_budget else None)
        except (OSError, ValidationError) as error:
            raise VoiceError(
                f"Tokens cannot be counted ({type(error).__name__}). Check {FILE} in the data folder."
            ) from None

    def _count(self, tokens: int) -> None:
        self._day = _Day(number=_today(), tokens=max(0, self.today + tokens))

    def _store(self, tokens: int, limit: int | None) -> None:
        with FileLock(self._file.with_suffix(".lock")):
            self._day = _Day.model_validate_json(self._file.read_bytes()) if self._file.exists() else _Day()
            if limit is not None and self.today + tokens > limit:
                raise VoiceError(
                    f"The budget of {limit} tokens a day is spent. See TOWNSFOLK_VOICE_DAILY_TOKENS."
                )
            self._count(tokens)
            draft = self._file.with_suffix(".new")
            draft.write_text(self._day.model_dump_json())
            draft.replace(self._file)
