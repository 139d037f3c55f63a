"""Calling an OpenAI-compatible chat endpoint once."""

import re
from collections.abc import Sequence
from http import HTTPStatus

import httpx
from pydantic import BaseModel, Field, ValidationError

from townsfolk.actors.dialogue.prompts.shape import ChatMessage
from townsfolk.memory.base.values import immutable
from townsfolk.world.api.settings import Settings

LARGEST_ANSWER = 2**20

_THINKING = re.compile(r"\A.*</think(?:ing)?>", re.DOTALL)


class VoiceError(Exception):
    """Says why, in words that are fit for health: never the endpoint's own, which may quote the key."""

    def __init__(self, why: str, retry_after: float | None = None, *, is_free: bool = False) -> None:
        super().__init__(why)
        self.is_free = is_free
        """Whether the model never ran."""
        self.retry_after = retry_after
        """Seconds to wait before trying again; None if that would not help."""


@immutable
class Completion:
    text: str
    tokens: int | None


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    total_tokens: int | None = Field(default=None, ge=0)


class _Answer(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


async def complete(
    http: httpx.AsyncClient, settings: Settings, messages: Sequence[ChatMessage], temperature: float
) -> Completion:
    """The caller sets the deadline: a timeout for each read would never end an answer that drips."""
    body = {
        "model": settings.voice_model,
        "messages": [message.model_dump() for message in messages],
        "temperature": temperature,
        "max_tokens": settings.voice_max_tokens,
    }
    key = settings.voice_key.get_secret_value().strip() if settings.voice_key else ""
    url = str(settings.voice_url).rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
    content = bytearray()
    try:
        async with http.stream(
            "POST", url, json=body, headers={"Authorization": f"Bearer {key}"} if key else {}
        ) as response:
            if not response.is_success:
                raise _refusal(response)
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > LARGEST_ANSWER:
                    raise VoiceError("The endpoint's answer is over 1 MiB.")
    except (httpx.HTTPError, UnicodeError) as error:
        raise VoiceError(
            f"The endpoint cannot be reached ({type(error).__name__}). Check TOWNSFOLK_VOICE_URL.",
            0,
            is_free=isinstance(error, httpx.ConnectError),
        ) from None
    return _completion(bytes(content))


def _refusal(response: httpx.Response) -> VoiceError:
    status = response.status_code
    if status == HTTPStatus.TOO_MANY_REQUESTS or response.is_server_error:
        wait = response.headers.get("retry-after", "")
        return VoiceError(
            f"The endpoint answered {status}.", float(wait) if wait.isdecimal() else 0, is_free=True
        )
    unauthorised = status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
    cure = "TOWNSFOLK_VOICE_KEY" if unauthorised else "TOWNSFOLK_VOICE_MODEL, and that the URL ends like /v1"
    return VoiceError(f"The endpoint answered {status}. Check {cure}.", is_free=True)


def _completion(content: bytes) -> Completion:
    try:
        answer = _Answer.model_validate_json(content)
    except ValidationError:
        raise VoiceError("The endpoint's answer is not a chat completion.", 0) from None
    choice = answer.choices[0]
    text = _THINKING.sub("", choice.message.content or "").strip()
    if choice.finish_reason == "length" or "<think" in text:
        raise VoiceError(
            "The model's answer was cut off. If it thinks at length, raise TOWNSFOLK_VOICE_MAX_TOKENS."
        )
    if not text:
        raise VoiceError("The model's answer is empty.", 0)
    return Completion(text, answer.usage.total_tokens if answer.usage else None)
