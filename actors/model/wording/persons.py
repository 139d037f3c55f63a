"""Words in the right person: a player's "my sister" comes back as "your sister", a persona's "she" as "I"."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache

from lemminflect import getAllLemmas

from townsfolk.actors.model.wording.phrases import capitalised
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.sentences import sentences_in
from townsfolk.memory.base.words import is_chinese, keywords

_TABLE = table_in(__package__, "persons.toml")
_WORDS = {name: frozenset(words.split()) for name, words in _TABLE["words"].items()}
PATTERNS = {name: re.compile(pattern, re.IGNORECASE) for name, pattern in _TABLE["patterns"].items()}
_QUOTATION = r""""[^"]*"|“[^”]*”|「[^」]*」|《[^》]*》"""
_WORD = re.compile(r"[A-Za-z]+(?:['-][A-Za-z]+)*")
_FIELD = re.compile(r"(\w{1,12})[:：] ?(.+)")
"""As in a character sheet: "Age: 44"."""
_BRACKETED_FIELD = re.compile(r'(\w{1,12})\(("[^()]*")\)')
"""As character cards write it: Likes("apples" + "fishing")."""
_AS_SPOKEN = str.maketrans("’\N{NO-BREAK SPACE}", "' ", "*")
_MARKUP = re.compile(r"[\[\]{}<>]")
_STOPS = ".!;。！； "
_ADVERB = r"(?: \w+ly| also| just| still| never| always)?"


@lru_cache(maxsize=20_000)
def lemmas(word: str) -> Mapping[str, tuple[str, ...]]:
    """By part of speech. Empty for a name, and for a word that the lexicon lacks."""
    found: dict[str, tuple[str, ...]] = getAllLemmas(word.lower())
    return found


def is_a_noun(words: str) -> bool:
    if is_chinese(words):
        return not PATTERNS["verb_key_zh"].search(words)
    last = _last_word(words)
    return not last.strip() or (bool(keywords(last)) and "NOUN" in (lemmas(last) or {"NOUN": ()}))


def mid_sentence(text: str) -> str:
    """Without its full stop, and without its capital unless that is a name's."""
    first, second = [*_WORD.findall(text), "", ""][:2]
    is_common = not keywords(first) or (bool(lemmas(first)) and not second.istitle())
    keeps_capital = not is_common or first.partition("'")[0] == "I" or first[1:2].isupper()
    return (text if keeps_capital else text[:1].lower() + text[1:]).rstrip(_STOPS)


def returned(statement: str) -> str:
    """What a player said, as a clause that the NPC says back."""
    if is_chinese(statement):
        return _swapped(statement, _TABLE["returned_zh"]).rstrip(_STOPS).replace(",", "，")
    text = PATTERNS["aside"].sub("", statement.replace("’", "'"))
    first = _first_word(text)
    if "VERB" in (parts := lemmas(first)) and first not in parts["VERB"] and "NOUN" not in parts:
        text = f"{'I am' if first.endswith('ing') else 'I'} {text[0].lower()}{text[1:]}"
    turned = re.sub(r"\b(you(?: \w+ly| also| just| still| never)? )was\b", r"\1were", _swapped_en(text))
    return mid_sentence(turned)


def reported(statement: str, *, to_me: bool) -> str | None:
    """One sentence as a clause to follow "Ann said that", with no gender guessed, or else None."""
    text = PATTERNS["assurance"].sub("", statement.replace("’", "'").rstrip(_STOPS))
    if lead_in := PATTERNS["lead_in"].match(text):
        text = text[lead_in.end() :]
    if not text or PATTERNS["unreportable"].search(text) or (PATTERNS["hearer"].search(text) and not to_me):
        return None
    if is_chinese(text):
        return _swapped(text, _TABLE["returned_zh"] | _TABLE["reported_zh"])
    if not _is_a_statement(text):
        return None
    turned = _swapped_en(text, _TABLE["returned"] | _TABLE["reported"])
    turned = re.sub(rf"\b(they{_ADVERB} )was\b", r"\1were", turned)
    turned = re.sub(rf"\b(I{_ADVERB} )(are|were)\b", lambda it: it[1] + _TABLE["verbs"][it[2]], turned)
    return mid_sentence(turned)


def _is_a_statement(text: str) -> bool:
    """Whether it opens with a subject, and has a verb."""
    first, *rest = _WORD.findall(text) or [""]
    parts = lemmas(first)
    is_plural = first.lower() not in parts.get("NOUN", (first.lower(),))
    is_name = first.istitle() and not parts and bool(keywords(first)) and text.startswith(f"{first} ")
    has_verb = "'" in first or any("VERB" in lemmas(each) or each in _WORDS["auxiliaries"] for each in rest)
    return has_verb and (is_plural or is_name or PATTERNS["subject"].match(text) is not None)


@cache
def _any_of(*words: str) -> re.Pattern[str]:
    either = "|".join(sorted(words, key=len, reverse=True))
    whole = either if is_chinese(either) else rf"(?<![\w'@.-])(?:{either})(?![\w'@-])"
    return re.compile(f"{_QUOTATION}|{whole}", re.IGNORECASE)


def _swapped(text: str, table: Mapping[str, str]) -> str:
    return _any_of(*table).sub(lambda found: table.get(found[0].lower(), found[0]), text)


def _swapped_en(text: str, table: Mapping[str, str] = _TABLE["returned"]) -> str:
    def turned(found: re.Match[str]) -> str:
        word, before = found[0].lower(), text[: found.start()].rstrip()
        is_a_noun = word == "mine" and _last_word(before) not in ("is", "was", "are", "of")
        if found[0] == "US" or is_a_noun or (word == "am" and before[-1:].isdigit()):
            return found[0]
        if word == "you":
            return "I" if _opens_a_clause(before) or _is_past(_first_word(text[found.end() + 1 :])) else "me"
        return table.get(word, found[0])

    return _any_of(*table, "you").sub(turned, text)


def _opens_a_clause(before: str) -> bool:
    return not before[-1:].isalnum() or _last_word(before) in _WORDS["clause_openers"]


def _first_word(text: str) -> str:
    return found[0].lower() if (found := _WORD.match(text)) else ""


def _last_word(text: str) -> str:
    return [" ", *_WORD.findall(text)][-1].lower()


@lru_cache(maxsize=1024)
def in_own_words(persona: str, name: str) -> tuple[str, ...]:
    """What the NPC could say of a persona, fact by fact. Notes for the author are left out."""
    text = _BRACKETED_FIELD.sub(_as_a_field, persona.translate(_AS_SPOKEN))
    pronoun = re.search(r"\b(?:(she|her)|(he|his|him)|(your?))\b", text, re.IGNORECASE)
    pronouns = _TABLE["own"][("she", "he", "you")[(pronoun.lastindex or 1) - 1]] if pronoun else {}
    spoken = (each.rstrip(_STOPS) for each in sentences_in(text) if not PATTERNS["unspoken"].search(each))
    own_zh = re.search("[他她]", text.replace("其他", ""))
    others = {"he", "she", "his", "her", "他", "她"} - {*pronouns, own_zh and own_zh[0]}
    own = (
        said
        for sentence in filter(keywords, spoken)
        if not (_MARKUP.search(sentence) or {_first_word(sentence), sentence[0]} & others)
        for said in (_own_zh(sentence, name) if is_chinese(sentence) else _own_en(sentence, name, pronouns))
    )
    return tuple(each for each in own if not PATTERNS["manner"].search(each))


def _as_a_field(found: re.Match[str]) -> str:
    if found[1].lower() == "character":
        return "\n"
    values = re.findall('"([^"]*)"', found[2])
    return f"\n{found[1]}: {('、' if is_chinese(found[2]) else ' and ').join(values)}.\n"


def with_own_name(text: str, name: str) -> str:
    """For what a designer wrote for everyone: Wren says "my boat" for "Wren's boat"."""
    if is_chinese(name):
        return text.replace(name, "我") if len(name) > 1 else text
    if not re.search(rf"\b{re.escape(name)}\b", text):
        return text

    def turned(found: re.Match[str]) -> str:
        before = text[: found.start()].rstrip()
        if found[1]:
            return "my"
        # After a title, or as a part of a longer name, it stays.
        if (_WORD.findall(before)[-1:] != [_last_word(before)] and before[-1:].isalpha()) or text[
            found.end() + 1 :
        ][:1].isupper():
            return found[0]
        return "I" if _opens_a_clause(before) else "me"

    return _agreeing(re.sub(rf"\b{re.escape(name)}(['’]s)?\b", turned, text))


def _own_zh(sentence: str, name: str) -> Iterator[str]:
    if field := _FIELD.fullmatch(sentence):
        yield f"我的{field[1]}是{field[2]}。"
        return
    # After "her brother is called Ming", a pronoun is the brother's.
    first, *rest = re.split("[，,](?=[他她])", sentence)
    if rest and PATTERNS["own_people_zh"].search(re.sub(rf"{re.escape(name)}|[他她]|有一?个", "我", first)):
        sentence = first
    text = re.sub(rf"^{re.escape(name)}[，,]?|^[他她]|(?<=[，,])[他她]|你", "我", sentence)
    for clause in re.split(f"[，,](?!{PATTERNS['conjunction_zh'].pattern})", text):
        told = clause.removeprefix("我")
        is_calling = PATTERNS["calling_zh"].match(told) and not PATTERNS["predicate_zh"].match(told)
        is_calling = is_calling and not told.startswith("的")
        yield f"我{'是' if is_calling and '是' not in told else ''}{told}。"


def _own_en(sentence: str, name: str, pronouns: Mapping[str, str]) -> Iterator[str]:
    if field := _FIELD.fullmatch(sentence):
        key = field[1].lower()
        opening = _agreeing(f"I {key}") if key in _WORDS["listing"] else f"My {key} is"
        yield f"{opening} {mid_sentence(field[2])}."
        return
    names = "|".join(map(re.escape, (name, *filter(keywords, name.split()))))
    text = re.sub(rf"^(?:{names}), ", "", sentence)
    text = re.sub(rf"\b(?:{names})'s\b", "my", re.sub(rf"^(?:{names})(?= [a-z])", "I", text))
    parts: list[str] = []
    for part in _parts(_with_own_pronouns(text, pronouns)):
        if not parts or (_is_a_fact(part) and parts[0].startswith(("I ", "I'"))):
            parts.append(_as_own(part.removeprefix("and ").removeprefix("but "), is_first=not parts))
        else:
            parts[-1] += f", {part}"
    yield from (f"{capitalised(_agreeing(each))}." for each in parts)


def _parts(text: str) -> list[str]:
    return (
        re.split(r", |(?<=\w) (?=with an? )(?<!\bin )", text) if not re.search(_QUOTATION, text) else [text]
    )


def _with_own_pronouns(text: str, pronouns: Mapping[str, str]) -> str:
    def turned(found: re.Match[str]) -> str:
        word, following = found[0].lower(), _first_word(text[found.end() + 1 :])
        is_object = (
            not following or not text[found.end()].isspace() or following in _WORDS["not_nouns"]
            if word == "her"
            else word == "you" and not _opens_a_clause(text[: found.start()].rstrip())
        )
        return "me" if is_object else pronouns.get(word, found[0])

    return _any_of(*pronouns).sub(turned, text) if pronouns else text


def _is_a_fact(part: str) -> bool:
    """Whether what follows a comma could stand by itself."""
    text = part.removeprefix("and ").removeprefix("but ")
    first = _first_word(text)
    is_whole = first in ("i", "i'm", *_WORDS["of_the_past"], *_WORDS["states"]) or text.startswith("with a")
    is_apposition = first in _WORDS["determiners"] and len(text.split()) > 1
    return (
        is_whole
        or is_apposition
        or bool(PATTERNS["number"].fullmatch(text))
        or (" " in text and _is_third_person_verb(first))
    )


def _is_third_person_verb(word: str) -> bool:
    return word in _TABLE["verbs"] or (word.endswith("s") and word not in lemmas(word).get("VERB", (word,)))


def _as_own(part: str, *, is_first: bool) -> str:
    """A fragment gets the subject that it lacks."""
    words = [word.lower() for word in _WORD.findall(part)] or [""]
    skipped = 1 if len(words) > 1 and _is_adverb(words[0]) else 0
    first, rest, plain = words[skipped], words[skipped + 1 :], mid_sentence(part)
    if first == "with":
        return f"I have{plain.removeprefix('with')}"
    if first in _WORDS["of_the_past"]:
        return f"I was {plain}"
    is_deed = _is_past(first) and (skipped or (rest and first not in _WORDS["states"]))
    if first in _WORDS["auxiliaries"] or _is_third_person_verb(first) or is_deed:
        return f"I {plain}"
    before_a_clause = re.split(r"\b(?:who|that|which|when|whose)\b", " ".join(rest))[0].split()
    if first in ("i", "my") or "'" in first[:2] or any(map(_is_finite, before_a_clause)):
        return part
    head = re.split(r",| (?:of|at|in|to|from|and|with|who|for|on) ", plain)[0].split()[-1].lower()
    is_bare_noun = first not in _WORDS["determiners"] and is_first and head.isalpha()
    is_bare_noun &= "ADJ" not in lemmas(head) and not head.endswith(("ed", "ing", "y", "ish", "ous"))
    return f"I'm {('an ' if plain[0].lower() in 'aeiou' else 'a ') * is_bare_noun}{plain}"


def _is_past(word: str) -> bool:
    return word not in lemmas(word).get("VERB", (word,)) and not word.endswith(("ing", "s"))


def _is_finite(word: str) -> bool:
    return word in _WORDS["auxiliaries"] or (_is_third_person_verb(word) and "NOUN" not in lemmas(word))


def _is_adverb(word: str) -> bool:
    return word in ("never", "once", "still", "now", "often", "also") or set(lemmas(word)) == {"ADV"}


def _agreeing(clause: str) -> str:
    """The verb after "I", and any that "and" or "but" adds to it, lose their third person."""
    words, expects_verb, is_own = clause.split(" "), False, False
    for place, word in enumerate(words):
        bare = word.rstrip(",")
        if (
            expects_verb
            and _is_third_person_verb(bare)
            and (words[place - 1] == "I" or place < len(words) - 1)
        ):
            words[place] = word.replace(bare, _TABLE["verbs"].get(bare) or lemmas(bare)["VERB"][0])
        is_own = word in ("I", "I'm") or (is_own and word not in ("who", "that", "which"))
        expects_verb = (
            word == "I" or (is_own and word in ("and", "but")) or (expects_verb and _is_adverb(bare))
        )
    return " ".join(words)


def as_aim(want: str) -> str:
    """A want, worded to follow "I want": "to protect my brother", "a quiet life"."""
    if is_chinese(want):
        return re.sub("^我?(?:想要|想|希望|要)", "", re.sub("(?<!其)[他她](?!们)", "我", want)).rstrip(_STOPS)
    pronouns = _TABLE["own"]["she"] | {word: _TABLE["own"]["he"][word] for word in ("his", "himself")}
    text = _with_own_pronouns(re.sub(r"(?i)^(?:I )?wants? (?=\S)", "", want.strip()), pronouns)
    text = text[0].lower() + text[1:] if "VERB" in lemmas(_first_word(text)) else text
    first, *rest = (text := mid_sentence(text) or text).split()
    parts = lemmas(first)
    is_verb = first in parts.get("VERB", ()) and (
        set(parts) == {"VERB"} or (rest and rest[0] not in ("of", "on", "from"))
    )
    return f"to {text}" if is_verb or first in ("be", "never", "not") else text


def is_a_calling(said: str) -> bool:
    return PATTERNS["calling"].match(said) is not None
