"""Making an NPC of a character card, V1 to V3."""

import re
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, Field

from townsfolk.actors.model.definition import MOST_BIOGRAPHY, MOST_EXAMPLES, MOST_LINES, NpcSpec
from townsfolk.actors.model.fields import LONGEST_TEXT
from townsfolk.actors.model.wording.persons import in_own_words
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.words import is_chinese
from townsfolk.tools.importers.cast.card_file import read_card_file
from townsfolk.tools.importers.cast.company import WORDS, Character, Company
from townsfolk.tools.importers.cast.lore_book import Entry, Lenient, entries_in, lore_of
from townsfolk.tools.importers.files import some_of, within
from townsfolk.tools.importers.macros import filled, macros_in
from townsfolk.tools.importers.parts import parts_of
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.faults import parse

LONGEST_CHINESE_PERSONA = 2500
"""A persona is in every brief, and this leaves it over half of the usual budget."""
_ABOUT_THE_FILE = re.compile(r"spec.*|avatar|chat|fav|creat.*|modif.*|character_version|tags|source|assets")
_TURN = re.compile(
    r"^[ \t]*(?:<start>|(\{\{(?:char|user)\}\}|<bot>|<user>|you|user)[ \t]*[:：])", re.I | re.M
)


class DepthPrompt(Lenient):
    prompt: str = ""


class Extensions(Lenient):
    depth_prompt: DepthPrompt | str = ""
    talkativeness: float | str = ""


class Card(Lenient, extra="allow"):
    name: str = Field("", validation_alias=AliasChoices("name", "char_name"))
    description: str = ""
    personality: str = Field("", validation_alias=AliasChoices("personality", "char_persona"))
    scenario: str = Field("", validation_alias=AliasChoices("scenario", "world_scenario"))
    first_mes: str = Field("", validation_alias=AliasChoices("first_mes", "char_greeting"))
    mes_example: str = Field("", validation_alias=AliasChoices("mes_example", "example_dialogue"))
    alternate_greetings: list[str] | str = ""
    nickname: str = ""
    character_book: Any = None
    talkativeness: float | str = ""
    extensions: Extensions = Extensions()


def read_card(path: Path, npc: str | None = None) -> Company:
    """A file of lore alone goes to the whole world."""
    content, company = read_card_file(path), Company()
    fields = content["data"] if isinstance(content.get("data"), dict) else content
    with within(path):
        if "entries" in fields:
            _add_world_lore(company, fields)
        else:
            company.characters.append(_character_of(parse(Card, fields), npc, company.notes))
    company.notes = [f"{path.name}: {note}" for note in company.notes]
    return company


def _add_world_lore(company: Company, book: dict[str, Any]) -> None:
    for entry in entries_in(book, company.notes):
        for piece in lore_of(entry, lambda text: filled(text, "{{char}}", _player_in(text))):
            company.lore[f"book-{fingerprint(piece.text)}"] = piece
    if not company.lore:
        raise Invalid("This book has no lore that is switched on.")
    _note_macros([piece.text for piece in company.lore.values()], company.notes)


def _character_of(card: Card, npc: str | None, notes: list[str]) -> Character:
    if not (name := " ".join(card.name.split())):
        raise Invalid("This card has no `name`. Add one; for a list of NPCs, use `townsfolk import cast`.")
    called = card.nickname.strip() or name

    def prose(text: str) -> str:
        return filled(text, called, _player_in(text))

    entries = entries_in(card.character_book, notes) if card.character_book else []
    always = [entry.written.text for entry in entries if entry.is_always_told]
    about = "\n\n".join(
        filter(None, map(prose, (card.description, card.personality, card.scenario, *always)))
    )
    persona = next(iter(parts_of(about, LONGEST_CHINESE_PERSONA if is_chinese(about) else LONGEST_TEXT)), "")
    entries = [entry for entry in entries if not entry.is_always_told]
    if rest := about.removeprefix(persona).strip():
        notes.append("The end of the description became lore, as it is too long for a persona.")
        entries += [Entry(content=part, keys=[]) for part in rest.split("\n\n")]
    lore = tuple(piece for entry in entries for piece in lore_of(entry, prose))
    greetings = _greetings_of(card, called, notes)
    examples = _within_limits(list(map(prose, _examples_in(card.mes_example, name))), MOST_EXAMPLES, notes)
    at_depth = card.extensions.depth_prompt
    if style := prose(at_depth if isinstance(at_depth, str) else at_depth.prompt)[:LONGEST_TEXT]:
        notes.append(
            "The character's note (depth_prompt) became its style, which only a language model reads."
        )
    voice = {
        "style": style,
        "examples": examples,
        "lines": [
            {"id": f"greeting-{number}", "text": text, "when": {"situation": "greeting"}}
            for number, text in enumerate(greetings, 1)
        ],
    }
    talkativeness = (
        card.extensions.talkativeness if card.extensions.talkativeness != "" else card.talkativeness
    )
    given = {
        "name": name,
        "persona": persona,
        "biography": _biography_in(prose(card.description), called),
        "voice": {part: value for part, value in voice.items() if value},
        "traits": {"talkativeness": _as_number(talkativeness)} if talkativeness != "" else None,
    }
    unused = [
        key for key, value in (card.model_extra or {}).items() if value and not _ABOUT_THE_FILE.match(key)
    ]
    if unused:
        notes.append(f"Fields not used: {some_of(unused)}.")
    _note_macros([about, *greetings, *examples, *(piece.text for piece in lore)], notes)
    return Character(parse(NpcSpec, {key: value for key, value in given.items() if value}), npc, lore)


def _biography_in(description: str, name: str) -> list[str]:
    """What is past the limit is still in the persona or the lore."""
    facts = dict.fromkeys(in_own_words(description, name))
    return [fact for fact in facts if len(fact) <= LONGEST_TEXT][:MOST_BIOGRAPHY]


def _greetings_of(card: Card, called: str, notes: list[str]) -> list[str]:
    others = card.alternate_greetings
    written = [card.first_mes, *([others] if isinstance(others, str) else others)]
    me = called if card.nickname.strip() else "{me}"
    return _within_limits([filled(text, me, "{name}") for text in written], MOST_LINES, notes)


def _examples_in(dialogue: str, name: str) -> list[str]:
    """What the character says. A text that names no speaker is all the character's."""
    marked = re.sub(rf"^{re.escape(name)}(?=[ \t]*[:：])", "{{char}}", dialogue, flags=re.M)
    opening, *turns = _TURN.split(marked)
    said = zip([None, *turns[::2]], [opening, *turns[1::2]], strict=True)
    if not any(turns[::2]):
        return [words for _, words in said]
    return [words for speaker, words in said if speaker and speaker.lower() in ("{{char}}", "<bot>")]


def _within_limits(texts: list[str], most: int, notes: list[str]) -> list[str]:
    distinct = list(dict.fromkeys(filter(None, texts)))
    kept = [text for text in distinct if len(text) <= LONGEST_TEXT][:most]
    if len(kept) < len(distinct):
        notes.append(
            f"Greetings or examples past {most} of them or {LONGEST_TEXT:,} characters, "
            f"left out: {len(distinct) - len(kept)}."
        )
    return kept


def _as_number(value: float | str) -> float | str:
    """What is no number is left for the definition's own check to name."""
    try:
        return float(str(value).replace(",", "."))
    except ValueError:
        return value


def _player_in(text: str) -> str:
    return str(WORDS["player"]["zh" if is_chinese(re.sub(r"\{\{\w+\}\}", "", text)) else "en"])


def _note_macros(texts: list[str], notes: list[str]) -> None:
    if left := sorted(set[str]().union(*map(macros_in, texts))):
        notes.append(f"Macros left as they are written: {some_of(left)}.")
