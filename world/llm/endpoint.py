"""Calling an OpenAI-compatible chat endpoint once."""

from collections.abc import Sequence

import httpx

from townsfolk.actors.dialogue.prompts.shape import ChatMessage
from townsfolk.world.api.settings import Settings
from townsfolk.world.llm.answers import Completion, VoiceError, completion_in, failure

LARGEST_ANSWER = 2**20


async def complete(
    http: httpx.AsyncClient, settings: Settings, messages: Sequence[ChatMessage], temperature: float
) -> Completion:
    """The caller sets the deadline: a timeout for each read would never end an answer that drips."""
    parameters = {
        "temperature": temperature,
        settings.voice_max_tokens_field: settings.voice_max_tokens,
        **settings.voice_parameters,
    }
    body = {name: value for name, value in parameters.items() if value is not None} | {
        "model": settings.voice_model,
        "messages": [message.model_dump() for message in messages],
    }
    key = settings.voice_key.get_secret_value().strip() if settings.voice_key else ""
    url = str(settings.voice_url).rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
    content = bytearray()
    try:
        async with http.stream(
            "POST", url, json=body, headers={"Authorization": f"Bearer {key}"} if key else {}
        ) as response:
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
    if not response.is_success:
        raise failure(response.status_code, bytes(content), response.headers.get("retry-after"))
    return completion_in(bytes(content))
