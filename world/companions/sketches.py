"""Making a character from little: a name, a form of address, a line, and perhaps a pasted chat."""

import re
from collections import Counter
from typing import NamedTuple

from townsfolk.actors.dialogue.rendering.mannerisms import mannerisms_in
from townsfolk.actors.model.definition import NpcSpec, Voice
from townsfolk.actors.model.fields import CONTROL_CHARACTER, LONGEST_TEXT
from townsfolk.actors.model.messages import Begin, SetBond
from townsfolk.actors.model.state.rapport import idiom_for
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.values import replace
from townsfolk.memory.base.words import normalise
from townsfolk.memory.model.memories import SPEECH
from townsfolk.world.api.companion_models import Beginning, Sketch
from townsfolk.world.api.errors import Conflict, Fault, Invalid
from townsfolk.world.api.faults import as_one_item
from townsfolk.world.api.requests import EventSpec, NamedNpc, NpcBatch, PlayerSpec
from townsfolk.world.cast import definitions
from townsfolk.world.chats.plain import WrittenLine, read_plain_chat
from townsfolk.world.core.step import Step

MOST_LINES = 500
"""They are read while the caller waits. `townsfolk import chat` takes a longer log, with progress."""
FAMILIARITY = 80
_NO_WORDS = re.compile("|".join(table_in("townsfolk.world.chats", "words.toml")["placeholders"]))
"""What messengers put in place of a sticker, a picture or a deleted message."""
_NAMING = "`speaker` and `player_speaker`"


class SketchPlan(NamedTuple):
    spec: NpcSpec
    events: tuple[EventSpec, ...]
    """The remembered line, and then the chat."""
    notes: tuple[str, ...]


class _Said(NamedTuple):
    by_character: bool
    words: str


def plan_for(npc: str, sketch: Sketch) -> SketchPlan:
    notes: list[str] = []
    said = [
        _Said(True, sketch.line),
        *(_read(sketch, sketch.chat, notes) if sketch.chat and sketch.chat.strip() else ()),
    ]
    is_real = sketch.companion.real_person or "real_person" not in sketch.companion.model_fields_set
    spec = NpcSpec(
        name=sketch.name,
        persona=sketch.persona,
        voice=Voice(mannerisms=mannerisms_in([each.words for each in said if each.by_character])),
        # Someone who is remembered like this does not cool toward a player who stays away.
        rules={"absence": {"daily_loss": 0}},
        companion=sketch.companion.model_copy(update={"real_person": is_real}),
    )
    mark = fingerprint(npc, sketch.player, sketch.address, said)
    events = tuple(
        EventSpec(
            id=f"sketch-{mark}-{number}",
            kind=SPEECH,
            actor=npc if each.by_character else sketch.player,
            target=sketch.player if each.by_character else npc,
            text=each.words,
            privacy="sealed",
            # It is the past: it moves no bond, belief or arc, and makes no promise.
            intensity=0,
        )
        for number, each in enumerate(said)
    )
    return SketchPlan(spec, events, tuple(notes))


async def define(step: Step, npc: str, player: str, plan: SketchPlan) -> None:
    """The same sketch may come again, after a failure halfway or a lost answer."""
    if npc == player:
        raise Invalid([Fault(("player",), "This is the character's own id. Give the player's.")])
    known = definitions.member_of_type(step.roster, player, "player", ("player",))
    if definitions.member_of_type(step.roster, npc, "npc", ("id",)):
        owner = await step.look_at(npc)
        is_another = idiom_for(owner, player) and not owner.memory.held(
            owner.memory.id_for(plan.events[-1].id)
        )
        if owner.spec != plan.spec or is_another:
            raise Conflict(f"There is an NPC {npc!r} already, which stays as it is. Choose another id.")
    else:
        with as_one_item():
            await definitions.put_npcs(step, NpcBatch(npcs=(NamedNpc(**dict(plan.spec), id=npc),)))
    if known is None:
        await definitions.put_member(step, player, PlayerSpec())


async def begin(step: Step, npc: str, player: str, beginning: Beginning) -> None:
    if idiom_for(owner := await step.look_at(npc), player):
        return
    party, closest = step.roster.known(player, "player").party, owner.rules.bonds
    await step.instruct(npc, Begin(party, beginning.address, beginning.line, beginning.events))
    await step.instruct(npc, SetBond(party, closest.closest_trust, closest.closest_affection, FAMILIARITY))
    step.journal("begin", beginning, path=(npc, player))


def _read(sketch: Sketch, chat: str, notes: list[str]) -> list[_Said]:
    try:
        lines = _lines_in(
            sketch,
            "\n".join(CONTROL_CHARACTER.sub(" ", row) for row in chat.lstrip("\ufeff").splitlines()),
            notes,
        )
    except Invalid as refusal:
        raise Invalid([Fault(("chat",), str(refusal))]) from None
    character, player = _speakers(sketch, Counter(str(line.speaker) for line in lines))
    theirs = [line for line in lines if _key(line.speaker) in (character, player)]
    if len(theirs) < len(lines):
        notes.append(f"Lines of other speakers, left out: {len(lines) - len(theirs)}.")
    return [_Said(_key(line.speaker) == character, str(line.text).strip()) for line in theirs]


def _lines_in(sketch: Sketch, chat: str, notes: list[str]) -> list[WrittenLine]:
    try:
        written = read_plain_chat(chat, (), notes, _NAMING)
    except Invalid:
        if sketch.player_speaker is None:
            raise
        written = read_plain_chat(
            chat, (sketch.speaker or sketch.name, sketch.player_speaker), notes, _NAMING
        )
    spoken = (replace(line, text=_NO_WORDS.sub("", str(line.text)).strip()) for line in written)
    lines = [line for line in spoken if line.text]
    if not lines:
        raise Invalid('There are no lines of speech here. Write one a line, like "Ann: Hello".')
    if len(lines) > MOST_LINES:
        raise Invalid(f"It has {len(lines)} lines, and the limit is {MOST_LINES}. Paste a part of it.")
    if long := next((line for line in lines if len(str(line.text)) > LONGEST_TEXT), None):
        raise Invalid(f"{long.place}: This is over {LONGEST_TEXT} characters. Shorten it.")
    return lines


def _speakers(sketch: Sketch, spoken: Counter[str]) -> tuple[str, str | None]:
    keys, listed = set(map(_key, spoken)), ", ".join(map(repr, spoken))
    character, player = (
        _key(sketch.speaker or sketch.name),
        sketch.player_speaker and _key(sketch.player_speaker),
    )
    if character not in keys:
        message = f"The chat's speakers are {listed}. Give the one who is {sketch.name}."
        raise Invalid([Fault(("speaker",), message)])
    others = keys - {character}
    if player not in others and (player or len(others) > 1):
        raise Invalid(
            [Fault(("player_speaker",), f"The chat's speakers are {listed}. Give the one who is the player.")]
        )
    return character, player or next(iter(others), None)


def _key(speaker: object) -> str:
    return normalise(str(speaker)).strip()
