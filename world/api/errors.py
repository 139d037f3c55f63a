"""The ways in which a request is turned down. Each names its cause, and its cure where there is one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import ClassVar

FAULTS_IN_A_SUMMARY = 3

Location = tuple[str | int, ...]


@dataclass(frozen=True, slots=True)
class Fault:
    location: Location
    message: str

    @property
    def field(self) -> str:
        """Such as events[2].target."""
        return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.location).lstrip(
            "."
        )

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.location else self.message


class TownsfolkError(Exception):
    status: ClassVar[int] = 500

    def __init__(self, cause: str | Sequence[Fault]) -> None:
        self.faults = () if isinstance(cause, str) else tuple(cause)
        more = len(self.faults) - FAULTS_IN_A_SUMMARY
        summary = " ".join(map(str, self.faults[:FAULTS_IN_A_SUMMARY])) + (
            f" (And {more} more.)" * (more > 0)
        )
        super().__init__(cause if isinstance(cause, str) else summary)


class Unauthorised(TownsfolkError):
    status = 401


class Forbidden(TownsfolkError):
    status = 403


class NotFound(TownsfolkError):
    status = 404


class Conflict(TownsfolkError):
    status = 409


class Outdated(Conflict):
    """The caller asked for a check, and what it had read has changed since."""

    status = 412


class Invalid(TownsfolkError):
    status = 422


class Busy(TownsfolkError):
    """A queue is full. Nothing was taken; send the same request again shortly."""

    status = 429


class Unavailable(TownsfolkError):
    """The store or the embedder failed. Sending the same request again is safe."""

    status = 503


class Interrupted(Unavailable):
    """A write that was not acknowledged. It may be stored, or for an advance partly stored."""

    def __init__(self, cause: str, cure: str = "The request is safe to send again.") -> None:
        self.cause = cause
        super().__init__(f"{cause} {cure}")


class Broken(Interrupted):
    """The request met a bug, and would meet it again."""

    status = 500

    def __init__(self, cause: str, cure: str = "Other requests are not affected.") -> None:
        super().__init__(cause, cure)


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """Near matches as a sentence that follows another, or nothing."""
    by_lower_case = {name.lower(): name for name in known}
    near = get_close_matches(wrong.lower(), by_lower_case, n=3)
    return f" Did you mean {' or '.join(repr(by_lower_case[name]) for name in near)}?" if near else ""
