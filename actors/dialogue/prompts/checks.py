"""What a model's reply must pass to be spoken: it is the NPC's own speech, and names nothing new."""

import re
from collections.abc import Iterator, Sequence

from townsfolk.actors.dialogue.prompts.grounding import CHECKS, any_of, new_names, new_numbers
from townsfolk.actors.model.patterns.markup import spoken_in
from townsfolk.memory.base.values import immutable
from townsfolk.memory.base.words import is_chinese, keywords, normalise, terms

LONGEST_STRESS = 2
"""Words between stars, up to which they may be stressed speech."""

_SPEECH = CHECKS["speech"]
_BRACKETED = re.compile(r"[(（][^()（）]*[)）]|[\[【][^\[\]【】]*[\]】]")
_STARRED = re.compile(r"(?P<mark>\*+|(?<!\w)_+)(?P<inner>[^*_]+)(?P=mark)")
_LEFT_OPEN = re.compile(r"[*(（\[【]")
_LOOSE_MARK = re.compile(r"^[\s,.，。:：]+(?<!\.\.\.)|\s+(?=[,.!?](?!\.))|(?<=[，。！？])\s+")
_QUOTATION = re.compile(r'"[^"]*"|“[^”]*”|「[^」]*」')
_QUOTED = "\ufffc"
"""Stands for a quotation, whose content is somebody's speech."""
_OPENING = rf"(?:^|(?<=[.!?…。！？{_QUOTED}]))\s*"
_SAYS = rf"{any_of(_SPEECH['saying'])}(?:s|ed)?\b"
_NOT_NARRATING = any_of(_SPEECH["not_narrating"])
_GESTURE, _ZH_SAYS = any_of(_SPEECH["gestures"]), any_of(_SPEECH["zh_saying"])


class Refused(ValueError):
    """The endpoint did its work, and the words are not fit to be spoken."""


@immutable
class Grounds:
    me: str
    player: str
    heard: str
    """The line that is being answered."""
    given: str
    """All that the model was told."""
    cast: Sequence[str]
    found: str = ""
    """The built-in words, if they hold an answer that the rules found, or keep a secret."""


def speech_in(rows: Sequence[str], grounds: Grounds) -> list[str]:
    """Without stage directions, and up to where another speaker begins. Raises Refused."""
    said = [row for row in _own_rows(rows, grounds) if re.search(r"\w", row) and not _echoes(row, grounds)]
    if not said:
        raise Refused("none of it is the NPC's own speech")
    narration = _narration(grounds)
    if any(_LEFT_OPEN.search(row) or narration.search(_QUOTATION.sub(_QUOTED, row)) for row in said):
        raise Refused("it narrates")
    return said


def check_grounded(said: Sequence[str], grounds: Grounds) -> None:
    text = "\n".join(said)
    if new_names(text, grounds.given, grounds.cast):
        raise Refused("it has a name that the brief lacks")
    if new_numbers(text, grounds.given):
        raise Refused("it has a number that the brief lacks")
    # A small model may plead ignorance with the answer before it.
    answer = set(terms(grounds.found)) - set(terms(grounds.heard))
    if answer and answer.isdisjoint(terms(text)):
        raise Refused("it has nothing of the answer that was found")


def _own_rows(rows: Sequence[str], grounds: Grounds) -> Iterator[str]:
    of_cast = (name for name in grounds.cast if name != grounds.me and any(name in row for row in rows))
    others = "|".join((any_of(_SPEECH["others"]), *map(re.escape, (grounds.player, *of_cast))))
    anothers = re.compile(rf"(?:^|(?<=[.!?…。！？\"”~]))\s*(?:{others})\s*[:：]", re.IGNORECASE)
    own = re.compile(rf"{_OPENING}{re.escape(grounds.me)}\s*[:：]")
    for row in rows:
        mine, *theirs = anothers.split(_without_directions(row), maxsplit=1)
        yield own.sub("", mine).strip()
        if theirs:
            return


def _without_directions(row: str) -> str:
    bare = _STARRED.sub(_stressed, _BRACKETED.sub("" if is_chinese(row) else " ", row))
    return row if bare == row else _LOOSE_MARK.sub("", " ".join(bare.split()))


def _stressed(found: re.Match[str]) -> str:
    """In "I *never* lie" the stars stress a word. Any doubt makes it a stage direction."""
    inner, row = found["inner"], found.string
    before, after = row[: found.start()].rstrip(), row[found.end() :].lstrip()
    if len(found["mark"]) > 1 and inner.endswith((":", "：")):
        return inner
    is_within = before[-1:].isalnum() or after[:1].islower() or after.startswith((":", "："))
    # Before a word in lower case, only a gesture is read as a stage direction.
    is_gesture = spoken_in(f"*{inner}* and") == "and"
    return inner if is_within and len(inner.split()) <= LONGEST_STRESS and not is_gesture else " "


def _echoes(row: str, grounds: Grounds) -> bool:
    """A greeting may be given back, but a whole question is the player's line."""
    return row.endswith(("?", "？")) and bool(keywords(row)) and normalise(row) == normalise(grounds.heard)


def _narration(grounds: Grounds) -> re.Pattern[str]:
    """Whose words a narrated quotation holds cannot be told, so none is kept."""
    me = "|".join(map(re.escape, (grounds.me, *grounds.me.split()[:1])))
    either = f"{me}|{re.escape(grounds.player)}"
    zh_gesture = any_of(_SPEECH["zh_gestures"])
    patterns = (
        # Marta wipes the bar.
        rf"{_OPENING}(?:{me}) (?:\w+ly )?(?!{_NOT_NARRATING}\b)(?:[a-z]+(?:s|ed)\b|{_SAYS})",
        # She smiles. I nod.
        rf"{_OPENING}(?:(?:He|She|{either}) {_GESTURE}s|I {_GESTURE})\b(?! {any_of(_SPEECH['habit'])}\b)",
        # "Well met," she says.
        rf"^{_QUOTED},? ?(?:(?:[Ss]?[Hh]e|I|[Tt]he \w+|{either}) \w+|{_SAYS})",
        # She looks up and says, "Well met."
        rf"{_OPENING}(?:He|She|I|The|{either})\b[^.!?]*\band {any_of(_SPEECH['saying'])}s?\b[^.!?]*{_QUOTED}",
        rf"{_OPENING}(?:{either}) {_SAYS}[,:] ?{_QUOTED}",
        # 玛塔擦了擦吧台，说：“……”
        rf"{_OPENING}(?:{either})[^。！？，]{{0,4}}{zh_gesture}",
        rf"{_OPENING}(?:{me})(?![，,])[^。！？]*{_ZH_SAYS}[：:，]",
        rf"{_OPENING}[他她我]?{zh_gesture}[^。！？]*[：:{_QUOTED}]",
        rf"^{_QUOTED}，?(?:[他她我]|{either})[^。！？]*(?:{_ZH_SAYS}|{zh_gesture})",
    )
    return re.compile("|".join(patterns))
