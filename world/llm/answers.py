"""Reading what a chat endpoint answered, in the shapes that providers give it."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus

from pydantic import BaseModel, Field, JsonValue, ValidationError

from townsfolk.actors.dialogue.prompts.checks import Refused
from townsfolk.memory.base.values import immutable

_THINKING = re.compile(r"\A.*(?:</(?:think|thinking|thought)>|\[/THINK])", re.DOTALL)
_THINKING_BEGUN = re.compile(r"<think|<thought>|\[THINK]")
_SCREENED = re.compile(
    r"content.(?:filter|policy|exists risk)|moderation|flagged|guardrail|data_inspection", re.IGNORECASE
)
_WITHHELD = re.compile("content_filter|sensitive|safety", re.IGNORECASE)
_BROKEN_OFF = re.compile("error|abort|insufficient_", re.IGNORECASE)
_NO_CREDIT = "insufficient_quota"
"""OpenAI's code, which comes with a 429."""
_ABOUT_PARAMETERS = re.compile(r"max_tokens|max_completion_tokens|temperature|unsupported_", re.IGNORECASE)


class VoiceError(Exception):
    """Says why, in words that are fit for health: never the endpoint's own, which may quote the key."""

    def __init__(self, why: str, retry_after: float | None = None, *, is_free: bool = False) -> None:
        super().__init__(why)
        self.is_free = is_free
        """Whether the model never ran."""
        self.retry_after = retry_after
        """Seconds to wait before trying again; None if that would not help."""


class PromptRefused(Refused):
    """The provider would not take this one prompt, and the model never ran."""


@immutable
class Completion:
    text: str
    tokens: int | None


class _Part(BaseModel):
    type: str
    text: JsonValue = None


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(str(part.text or "") for part in self.content if part.type == "text")
        return self.content or ""


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Usage(BaseModel):
    total_tokens: int | None = Field(default=None, ge=0)


class _Answer(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class _Status(BaseModel):
    code: int = Field(ge=400, lt=600)


class _LateError(BaseModel):
    """A gateway that has already sent its 200 puts the status in the body."""

    error: _Status


def completion_in(body: bytes) -> Completion:
    try:
        answer = _Answer.model_validate_json(body)
    except ValidationError:
        with suppress(ValidationError):
            raise failure(_LateError.model_validate_json(body).error.code, body, None) from None
        raise VoiceError("The endpoint's answer is not a chat completion.", 0) from None
    choice = answer.choices[0]
    if _WITHHELD.match(choice.finish_reason or "") or choice.message.refusal:
        raise Refused("the provider withheld the answer.")
    if _BROKEN_OFF.search(choice.finish_reason or ""):
        raise VoiceError("The model failed in the middle of its answer.", 0)
    text = _THINKING.sub("", choice.message.text).strip()
    if choice.finish_reason in ("length", "model_length") or _THINKING_BEGUN.search(text):
        raise VoiceError(
            "The model's answer was cut off. If it thinks at length, raise TOWNSFOLK_VOICE_MAX_TOKENS."
        )
    if not text:
        raise VoiceError("The model's answer is empty.", 0)
    return Completion(text, answer.usage.total_tokens if answer.usage else None)


def failure(status: int, body: bytes, retry_after: str | None) -> VoiceError | PromptRefused:
    said, why = body.decode(errors="replace"), f"The endpoint answered {status}."
    if status in (HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN) and _SCREENED.search(said):
        return PromptRefused("the provider screened the prompt out.")
    if _NO_CREDIT in said or (status == HTTPStatus.PAYMENT_REQUIRED and retry_after is None):
        return VoiceError(f"{why} The account has no credit left.", is_free=True)
    passing = (HTTPStatus.PAYMENT_REQUIRED, HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
    if status in passing or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return VoiceError(why, _seconds_in(retry_after or ""), is_free=True)
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        cure = "TOWNSFOLK_VOICE_KEY"
    elif "context" in said:
        cure = "that TOWNSFOLK_VOICE_CONTEXT_TOKENS is within the model's context"
    elif _ABOUT_PARAMETERS.search(said):
        cure = "TOWNSFOLK_VOICE_MAX_TOKENS_FIELD and TOWNSFOLK_VOICE_PARAMETERS, as it refuses a parameter"
    else:
        cure = "TOWNSFOLK_VOICE_MODEL, and that the URL ends like /v1"
    return VoiceError(f"{why} Check {cure}.", is_free=True)


def _seconds_in(retry_after: str) -> float:
    """It is a number of seconds, or a date."""
    if re.fullmatch(r"\d+(?:\.\d+)?", retry_after):
        return float(retry_after)
    try:
        at = parsedate_to_datetime(retry_after)
    except ValueError:
        return 0
    return max(0, (at.replace(tzinfo=at.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
