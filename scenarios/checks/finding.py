"""What a check found."""

from dataclasses import dataclass

from townsfolk.actors.model.conditions import Range

EXAMPLES_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Finding:
    held: bool
    expected: str
    actual: str
    why: tuple[str, ...] = ()


def listed(fields: dict[str, object]) -> str:
    """A model's dump, in words."""
    return ", ".join(f"{name} {_shown(value)}" for name, value in fields.items())


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return str(Range(**value))
    return repr(list(value) if isinstance(value, tuple) else value)
