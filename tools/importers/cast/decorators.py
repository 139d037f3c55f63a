"""The lines such as `@@exclude_keys a,b` with which a V3 card's lore may open."""

import re

from townsfolk.memory.base.values import immutable

OBEYED = ("activate", "dont_activate", "additional_keys", "exclude_keys")
_ABOUT_THE_PROMPT = re.compile(
    r"(?:reverse_)?(?:instruct_)?(?:scan_)?depth|role|position|ignore_on_.*|disable_ui_.*"
)
"""These say where a chat program puts the entry, and not whether it applies."""
_DECORATOR = re.compile(r"\s*@@(@?)(\w+)[ \t]*([^\r\n]*)")


@immutable
class Decorated:
    text: str
    values: dict[str, list[str]]
    """Of those that are obeyed, each time that they are written."""
    passed_over: tuple[str, ...]


def decorated(content: str) -> Decorated:
    """One with three marks stands in for the one above it, if that is not known."""
    values, passed_over, place, is_met = dict[str, list[str]](), [], 0, False
    while found := _DECORATOR.match(content, place):
        is_fallback, name, value = found.groups()
        place = found.end()
        if is_fallback and is_met:
            continue
        if is_met := name in OBEYED:
            values.setdefault(name, []).append(value)
        elif not _ABOUT_THE_PROMPT.fullmatch(name):
            passed_over.append(f"@@{name}")
    return Decorated(content[place:].strip(), values, tuple(passed_over))
