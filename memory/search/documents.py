"""What search sees of a memory or a line."""

from dataclasses import dataclass

from townsfolk.memory.lore import Lore
from townsfolk.memory.model import Access, Line, Memory
from townsfolk.memory.records import Record
from townsfolk.memory.settings import TierRules


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    is_line: bool
    words: str
    names: str
    """Those of the people in it."""
    meaning: str | None
    """The text to embed, or None for routine, which is found by its words."""
    at: int
    turn: int
    importance: float
    access: Access
    voiced: bool = False
    firsthand: bool = True
    locked: bool = False
    keys: tuple[str, ...] = ()
    """Phrases that bring it up whatever the rest of the query says."""


def meaning_of(record: Record | None, rules: TierRules) -> str | None:
    """The text whose vector this record needs, if it needs one."""
    if isinstance(record, Line):
        return None if record.voiced else record.words
    if isinstance(record, Memory) and not record.has_line and not record.digest:
        return record.gist if record.locked or record.importance >= rules.routine_importance else None
    return None


def line_document(line: Line, speaker_name: str, rules: TierRules) -> Document:
    return Document(
        id=line.id,
        is_line=True,
        words=f"{speaker_name} {line.words}",
        names=speaker_name,
        meaning=meaning_of(line, rules),
        at=line.at,
        turn=line.turn,
        importance=line.importance,
        access=line.access,
        voiced=line.voiced,
        locked=line.locked,
    )


def memory_document(memory: Memory, words: str, names: str, rules: TierRules) -> Document:
    return Document(
        id=memory.id,
        is_line=False,
        words=words,
        names=names,
        meaning=meaning_of(memory, rules),
        at=memory.at,
        turn=memory.turn,
        importance=memory.importance,
        access=memory.access,
        firsthand=memory.source.how != "heard" and not memory.digest,
    )


def lore_document(lore: Lore) -> Document:
    return Document(
        id=lore.memory_id,
        is_line=False,
        words=lore.text,
        names="",
        meaning=lore.text,
        at=lore.at,
        turn=0,
        importance=0.0,
        access=Access(lore.privacy),
        keys=lore.keys,
    )
