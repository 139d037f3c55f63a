"""Asking a language model to answer a line, or to reword a decided reply, and reading what it gives back."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from townsfolk.actors.dialogue.prompts.budget import fit
from townsfolk.actors.dialogue.prompts.checks import Grounds, Refused, check_grounded, speech_in
from townsfolk.actors.dialogue.prompts.items import as_text
from townsfolk.actors.dialogue.prompts.sections import Occasion, gather
from townsfolk.actors.dialogue.prompts.shape import BriefItem, ChatMessage
from townsfolk.actors.dialogue.rendering.bubbles import in_bubbles
from townsfolk.actors.model.conditions import Manner
from townsfolk.actors.model.feed import MessageOutput, ReplyOutput
from townsfolk.actors.model.fields import CONTROL_CHARACTER
from townsfolk.actors.model.npc import Direction, Npc
from townsfolk.actors.model.views import SpokenLine
from townsfolk.actors.model.wording.phrases import counted, phrase
from townsfolk.actors.safety.taboos import Taboos
from townsfolk.memory.base.values import immutable
from townsfolk.memory.base.words import is_chinese

CALM_TEMPERATURE = 0.6
AROUSAL_TEMPERATURE = 0.4
"""What full arousal adds to the temperature."""
LONGEST_BUBBLE = 400

_ASKING = frozenset(("question", "remark", "unknown"))
_COURTESIES = frozenset(("greeting", "farewell", "thanks", "praise", "agreement"))
_FOUND = frozenset(("recalled", "knows_life", "knows_want", "knows_thing", "fact"))
"""The reasons of a reply whose built-in words hold an answer."""
_GUARDING = frozenset(("refuse", "deflect", "lie", "same_lie"))
"""The reasons of a reply that keeps a secret. A small model may own up to it in place of rewording."""
_WITHHOLDING: tuple[Manner, ...] = ("cold", "short")
_TEMPERATURE_OF_MANNERS: dict[Manner | None, float] = {
    "serious": -0.2,
    "short": -0.2,
    "flustered": 0.2,
    "excited": 0.2,
}
_WRAPPING = re.compile(r"^(?:```\w*|[-*•]\s+|\d+[.)、]\s+)|```$")
_NUMBERED_LABEL = r"assistant|(?:bubble|message|line|消息) ?\d+"
_ANOTHERS_LABEL = re.compile(r"[\w'-]{1,20}[:：]\s*\S")
_PREAMBLE = re.compile(r".*\b(?:here (?:are|is)|here's)\b.*:|.*(?:如下|以下).*[:：]", re.IGNORECASE)
_NOT_SPEECH = re.compile(
    r"^(?:[{<#]|\[\s*[\"{]|error\b|traceback\b|(?:thinking|thought) process|reasoning:)|<\|"
    r"|\b(?:language model|as an ai|the user|can(?:'t|not) (?:help|assist) with that request)\b"
    r"|作为.{0,4}(?:ai|人工智能|语言模型)",
    re.IGNORECASE,
)


@immutable
class Prompt:
    messages: tuple[ChatMessage, ...]
    grounds: Grounds


def temperature_for(spoken: ReplyOutput | MessageOutput, direction: Direction) -> float:
    by_manner = _TEMPERATURE_OF_MANNERS.get(spoken.manner, 0.0)
    return round(CALM_TEMPERATURE + AROUSAL_TEMPERATURE * direction.arousal + by_manner, 2)


def prompt_for(
    npc: Npc, spoken: ReplyOutput | MessageOutput, direction: Direction, cast: Sequence[str], room: int
) -> Prompt:
    """The model is told what to convey, and never why: the reasons name what the NPC holds back."""
    language, rules = npc.language, npc.rules.brief
    mode = spoken.telling.mode if spoken.telling else npc.rules.memory_mode
    occasion = Occasion(spoken.player, None, direction.cues, mode, rules.time_labels, before=direction.line)
    contents = dict(gather(npc, occasion))
    examples = (phrase(language, "brief.example", line=as_text(line)) for line in direction.examples)
    task, ceiling = _task_for(spoken), counted(language, "brief.bubbles", len(spoken.lines))
    orders = (
        phrase(language, f"brief.stance.{spoken.stance}" if task == "gist" else "brief.free"),
        phrase(language, f"brief.manner.{spoken.manner}"),
        phrase(language, f"brief.{task}", words=as_text(direction.gist)),
        ceiling,
    )
    contents["character"] = [*contents["character"], *(BriefItem(text=text) for text in examples)]
    contents["direction"] = [BriefItem(text=text) for text in orders]
    if isinstance(spoken, MessageOutput) or not any(
        item.role == "user" for item in contents["last_exchanges"][-1:]
    ):
        contents["last_exchanges"] = [
            *contents["last_exchanges"],
            BriefItem(text=phrase(language, "brief.your_turn"), role="user"),
        ]
    messages = fit(contents, rules.budget, language, mode, room).messages
    # The number of bubbles is no fact that the NPC may state.
    given = "\n".join(message.content for message in messages).replace(ceiling, "")
    must_hold = task == "found" or any(reason.code in _GUARDING for reason in spoken.reasons)
    heard, found = contents["last_exchanges"][-1].text, direction.gist if must_hold else ""
    return Prompt(messages, Grounds(npc.spec.name, npc.name_of(spoken.player), heard, given, cast, found))


def _task_for(spoken: ReplyOutput | MessageOutput) -> Literal["gist", "found", "fallback"]:
    """The model answers freely only if every reason is known to carry nothing that must be conveyed."""
    codes = {reason.code for reason in spoken.reasons}
    # A memory that is told on a greeting was the NPC's own to bring up.
    harmless = _ASKING | _COURTESIES | (_FOUND if codes & _ASKING else frozenset())
    is_free = (
        isinstance(spoken, ReplyOutput)
        and (spoken.stance, spoken.status, spoken.action) == ("answer", "now", None)
        and spoken.manner not in _WITHHOLDING
        and bool(codes)
        and codes <= harmless
    )
    return "gist" if not is_free else "found" if codes & _FOUND else "fallback"


def rows_from(npc: Npc, text: str, drafts: Sequence[str], taboos: Taboos) -> list[str]:
    """What a model wrote in place of the drafts. Raises ValueError, or Refused for a taboo."""
    said = list(dict.fromkeys(_spoken_rows(text, npc.spec.name)))
    if not said or any(map(_NOT_SPEECH.search, said)):
        raise ValueError("it is not speech.")
    if sum(map(len, said)) > sum(LONGEST_BUBBLE + len(draft) for draft in drafts):
        raise ValueError("it is far too long.")
    if npc.language == "zh" and not any(map(is_chinese, said)):
        raise ValueError("it is not in Chinese.")
    if not taboos.allow(*said, npc.teller.joined(said)):
        raise Refused(f"it speaks of {' or '.join(taboos.matters)}, which this player must not hear.")
    return said


def lines_from(
    npc: Npc, text: str, spoken: ReplyOutput | MessageOutput, taboos: Taboos, grounds: Grounds
) -> tuple[SpokenLine, ...]:
    """In no more bubbles than were decided. Raises Refused, or ValueError as `rows_from` does."""
    drafts = [line.text for line in spoken.lines]
    speech = speech_in(rows_from(npc, text, drafts, taboos), grounds)
    try:
        # Taking narration off may lay bare quotation marks, or join the words of a taboo.
        said = rows_from(npc, "\n".join(speech), drafts, taboos)
    except ValueError as error:
        raise Refused(f"without its narration, {error}") from None
    check_grounded(said, grounds)
    return tuple(in_bubbles(npc, [SpokenLine(text=each, delay=0) for each in said], len(drafts)))


def _spoken_rows(text: str, name: str) -> Iterator[str]:
    own_label = re.compile(rf"^\W*(?:{re.escape(name)}|{_NUMBERED_LABEL})\W*[:：][\s*]*", re.IGNORECASE)
    for number, row in enumerate(text.splitlines()):
        row = _WRAPPING.sub("", CONTROL_CHARACTER.sub(" ", row).strip()).strip()
        unlabelled = own_label.sub("", row)
        if number and unlabelled == row and _ANOTHERS_LABEL.match(row):
            # It has gone on to write the player's side.
            return
        if re.search(r"\w", unlabelled) and not (number == 0 and _PREAMBLE.fullmatch(row)):
            yield _unquoted(unlabelled)


def _unquoted(row: str) -> str:
    return row[1:-1].strip() if re.fullmatch('"[^"]*"|“[^”]*”', row) else row
