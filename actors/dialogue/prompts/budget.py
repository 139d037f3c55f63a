"""Fitting a brief's items into its budget, and setting them out as chat messages."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import get_args

from townsfolk.actors.dialogue.prompts.shape import (
    NEVER_TRIMMED,
    Brief,
    BriefItem,
    BriefSection,
    ChatMessage,
    SectionName,
)
from townsfolk.actors.model.fields import Language
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.memory.model.memories import Mode

LETTERS_IN_A_TOKEN = 4
MESSAGE_OVERHEAD = 5
"""What a chat template puts around one message."""


_PIECE = re.compile(f"[A-Z]?[a-z]{{1,{LETTERS_IN_A_TOKEN}}}|[^ ]")
OUTSIZE = 0.5
"""Share of the budget from which one item is passed over, and not allowed to shut out the rest."""
Contents = Mapping[SectionName, Sequence[BriefItem]]


def count_tokens(text: str) -> int:
    """Each digit, capital and mark is one, and a Chinese character two."""
    return sum(1 if piece.isascii() else max(1, len(piece.encode()) - 1) for piece in _PIECE.findall(text))


class BudgetTooSmall(Exception):
    def __init__(self, needed: int) -> None:
        super().__init__(f"What is never trimmed takes {needed} tokens.")
        self.needed = needed


def fit(contents: Contents, budget: int, language: Language, mode: Mode, room: int | None = None) -> Brief:
    """Items come most wanted first; but those of `visit` come in order, and the latest are kept.

    Only what is never trimmed may go past `room`, and nothing past `budget`.
    """
    opening, room = _opening_for(contents, language), min(budget, room or budget)
    sections, left_out, spent = [], {}, MESSAGE_OVERHEAD + sum(map(_cost, opening))
    is_full = False
    for name in get_args(SectionName):
        title = phrase(language, f"brief.title.{name}")
        offered = contents.get(name, ())
        kept: list[BriefItem] = []
        tokens = 0 if name == "last_exchanges" else count_tokens(_heading(title))
        for item in reversed(offered) if name == "visit" else offered:
            if name in NEVER_TRIMMED or (not is_full and spent + tokens + _cost(item) <= room):
                kept.append(item)
                tokens += _cost(item)
            # Nothing lesser takes the place of what did not fit, unless that was outsize.
            elif name == "visit" or _cost(item) < room * OUTSIZE:
                is_full = True
        if len(kept) < len(offered):
            left_out[name] = len(offered) - len(kept)
        if kept:
            items = tuple(reversed(kept) if name == "visit" else kept)
            sections.append(BriefSection(name=name, title=title, items=items, tokens=tokens))
            spent += tokens
    if spent > budget:
        raise BudgetTooSmall(spent)
    return Brief(
        sections=tuple(sections),
        messages=_messages(sections, opening),
        mode=mode,
        budget=budget,
        tokens=spent,
        left_out=left_out,
    )


def _opening_for(contents: Contents, language: Language) -> list[BriefItem]:
    """Several providers and chat templates refuse a chat that the assistant opens."""
    is_needed = any(item.role == "assistant" for item in contents.get("last_exchanges", ())[:1])
    return [BriefItem(text=phrase(language, "brief.your_turn"), role="user")] * is_needed


def _messages(sections: Sequence[BriefSection], opening: Sequence[BriefItem]) -> tuple[ChatMessage, ...]:
    """A model heeds best what comes last. Many chat templates refuse two messages running from one role."""
    known = (
        _heading(section.title) + "".join(map(_bullet, section.items))
        for section in sorted(sections, key=lambda each: each.name == "direction")
        if section.name != "last_exchanges"
    )
    spoken = [*opening, *(item for section in sections for item in section.items if item.role)]
    turns = (
        ChatMessage(role=role, content="\n".join(item.text for item in items))
        for role, items in groupby(spoken, key=lambda item: item.role)
        if role
    )
    return (ChatMessage(role="system", content="".join(known).strip()), *turns)


def _cost(item: BriefItem) -> int:
    return count_tokens(item.text) + MESSAGE_OVERHEAD if item.role else count_tokens(_bullet(item))


def _heading(title: str) -> str:
    return f"\n# {title}\n"


def _bullet(item: BriefItem) -> str:
    return f"- {item.text}\n"
