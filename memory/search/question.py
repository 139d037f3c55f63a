"""A query, taken apart: whom it names, when, and what is left to search for."""

from math import ceil

from townsfolk.memory.base.values import immutable
from townsfolk.memory.base.words import keywords
from townsfolk.memory.search.index import SearchIndex
from townsfolk.memory.search.phrasing import PATTERNS, shows
from townsfolk.memory.search.scope import Scope
from townsfolk.memory.search.time_words import Stretch, stretch_in

MOST_PASSAGES = 12


@immutable
class Question:
    text: str
    topic: str
    """What is left without names, time words and "do you remember". Empty if that is nothing."""
    passages: tuple[str, ...]
    """The texts to embed. Lines are embedded without their speakers, so these never hold names."""
    names: tuple[str, ...]
    stretch: Stretch | None
    asks_when: bool


def understand(text: str, index: SearchIndex, scope: Scope) -> Question:
    topic, label = text, PATTERNS["speaker_label"]
    if len(label.findall(text)) > 1:
        topic = label.sub("", text)
    stretch = None
    # Within a conversation, a time word dates one remark and not the whole.
    if scope.stages.time and "\n" not in topic.strip():
        stretch = stretch_in(topic, scope.keeper.calendar, scope.keeper.now, scope.keeper.rules.player_day)
        topic = topic.replace(stretch.words, " ", 1) if stretch else topic
    names, nameless = index.names.split(topic, scope.visible(index))
    if scope.player is not None:
        # A player who uses the NPC's own name is addressing it.
        names = tuple(name for name in names if name not in scope.owner_name)
    topic, names = (nameless, names) if scope.stages.names else (topic, ())
    if (names or stretch) and not keywords(PATTERNS["any_topic"].sub(" ", PATTERNS["frame"].sub(" ", topic))):
        topic = nameless = ""
    return Question(
        text, "\n".join(_lines(topic)), _passages(nameless), names, stretch, shows("asks_when", text)
    )


def _lines(text: str) -> list[str]:
    return list(filter(None, (" ".join(line.split()).strip('"“” ') for line in unframed(text).splitlines())))


def _passages(text: str) -> tuple[str, ...]:
    """A conversation goes line by line, as the embedder reads only the start of a text."""
    lines = list(filter(keywords, _lines(text))) or _lines(text)
    size = max(1, ceil(len(lines) / MOST_PASSAGES))
    return tuple(" ".join(lines[start : start + size]) for start in range(0, len(lines), size))


def unframed(text: str) -> str:
    """Without "do you remember", which would make it like every other line about remembering."""
    rest = PATTERNS["frame"].sub("", text).strip()
    return rest if keywords(rest) else text
