"""A line as a diary reports it: "Cy told me in confidence that they owe the miller forty crowns"."""

from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import is_question, substance
from townsfolk.actors.model.wording.persons import PATTERNS, reported
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.memory.base.sentences import sentences_in
from townsfolk.memory.base.words import is_chinese, terms
from townsfolk.memory.model.memories import SPEECH, Memory

MOST_STATEMENTS = 3
TERMS_BESIDE_A_NAME = 2
"""A line on the theme of names that has no more than this is only an introduction."""


def has_words(memory: Memory) -> bool:
    return memory.account.kind == SPEECH and bool(memory.account.text)


def report_of(npc: Npc, memory: Memory, *, again: bool = False) -> str | None:
    """None for a line that could only be quoted. `again` is for one that follows another by its speaker."""
    account, language, text = memory.account, npc.language, memory.account.text or ""
    if account.actor is None or account.who == npc.id or is_chinese(text) != (language == "zh"):
        return None
    to_me, is_hushed, clauses = account.whom == npc.id, False, []
    for sentence in sentences_in(text.replace("’", "'")):
        hush = PATTERNS["hush"].match(sentence)
        is_hushed |= hush is not None
        rest = sentence[hush.end() :] if hush else sentence
        if substance(rest) and not is_question(rest):
            clauses.append(reported(rest, to_me=to_me))
    if not clauses or None in clauses or len(clauses) > MOST_STATEMENTS:
        return None
    who, what = (
        npc.teller.name_of(account.actor),
        phrase(language, "diary.and_that").join(filter(None, clauses)),
    )
    if memory.theme == "name" and who in what and len(terms(what.replace(who, " "))) <= TERMS_BESIDE_A_NAME:
        return phrase(language, "diary.introduced", who=who)
    if account.target and not to_me:
        return phrase(
            language, "diary.told_other", who=who, whom=npc.teller.name_of(account.target), what=what
        )
    form = "confided" if is_hushed and to_me else "also" if again else "told" if to_me else "said"
    return phrase(language, f"diary.{form}", who=who, what=what)
