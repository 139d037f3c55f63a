"""Which tries of a request are worth another, and when."""

import time
from contextlib import suppress
from http import HTTPStatus
from random import uniform

import httpx

FIRST_PAUSE, LONGEST_PAUSE = 0.1, 5.0
_NOT_TAKEN = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
_PERHAPS_TAKEN = (HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)
_NOT_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)

Outcome = httpx.Response | httpx.TransportError


def is_passing(outcome: Outcome, *, repeatable: bool = True) -> bool:
    """Unless a request is `repeatable`, only a failure that shows that it was not taken counts."""
    if isinstance(outcome, httpx.Response):
        return outcome.status_code in (*_NOT_TAKEN, *_PERHAPS_TAKEN * repeatable)
    return repeatable or isinstance(outcome, _NOT_SENT)


def outcome_of(http: httpx.Client, request: httpx.Request) -> Outcome:
    try:
        return http.send(request)
    except httpx.TransportError as error:
        return error


class Retries:
    """Of one request."""

    def __init__(self, patience: float, *, repeatable: bool) -> None:
        self._deadline = time.monotonic() + patience
        self._repeatable = repeatable
        self._ceiling = FIRST_PAUSE

    def pause_after(self, outcome: Outcome) -> float | None:
        """None when this outcome is the last."""
        if not is_passing(outcome, repeatable=self._repeatable):
            return None
        pause, self._ceiling = uniform(0, self._ceiling), min(2 * self._ceiling, LONGEST_PAUSE)
        if isinstance(outcome, httpx.Response):
            with suppress(KeyError, ValueError):
                pause += float(outcome.headers["Retry-After"])
        return pause if time.monotonic() + pause < self._deadline else None
