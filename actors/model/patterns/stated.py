"""Plain statements about oneself ("my name is", "我喜欢"), by the patterns in stated.toml."""

import regex

from townsfolk.actors.model.patterns.cues import asserted, own_sentences, unreported
from townsfolk.actors.model.reading import MOST_FACTS, StatedFact
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.words import keywords, normalise
from townsfolk.memory.model.facts import LIKES

LONGEST_VALUE = 40

_TABLE = table_in(__package__, "stated.toml")


def _compiled(pattern: str) -> regex.Pattern[str]:
    for name, part in _TABLE["parts"].items():
        pattern = pattern.replace(f"{{{name}}}", part)
    return regex.compile(_TABLE["opening"] + pattern + _TABLE["closing"], regex.IGNORECASE)


_PATTERNS = [(key, _compiled(pattern)) for key, patterns in _TABLE["facts"].items() for pattern in patterns]
_VAGUE = regex.compile(_TABLE["vague"], regex.IGNORECASE)


def facts_in(text: str) -> tuple[StatedFact, ...]:
    found: dict[str, StatedFact] = {}
    for sentence in map(asserted, map(unreported, own_sentences(text))):
        for key, pattern in _PATTERNS:
            for match in pattern.finditer(sentence):
                value = " ".join(match["value"].split())
                if len(value) > LONGEST_VALUE or not value.isprintable() or _VAGUE.match(value):
                    continue
                if key not in ("likes", "dislikes"):
                    found[key] = StatedFact(key=key, value=value)
                elif keywords(value):
                    liked = LIKES + normalise(value).replace("/", " ")
                    found[liked] = StatedFact(key=liked, value=key == "likes")
    return tuple(found.values())[:MOST_FACTS]
