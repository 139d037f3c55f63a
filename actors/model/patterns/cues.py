"""What the words of a line show, by the patterns in cues.toml. Both languages are always tried."""

import re
from functools import lru_cache

from townsfolk.actors.model.patterns.markup import spoken_in
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.sentences import sentences_in
from townsfolk.memory.base.words import coverage, has_phrase, keywords, normalise, terms

GRAVE = 0.85
MOST_OF_A_QUESTION = 0.5
NEGATION_REACH = 20
"""Characters before a cue, within its clause, in which a negation undoes it."""

_GRAVITY_OF_CUES = {"anothers_loss": 0.65, "calamity": 0.5, "vow": 0.5}


def compiled(languages: dict[str, list[str]]) -> re.Pattern[str]:
    """For a text that has been normalised. The English patterns match whole words."""
    english = "|".join(languages.get("en", ()))
    return re.compile(
        "|".join([rf"(?<![a-z'])(?:{english})(?![a-z])"] * bool(english) + languages.get("zh", []))
    )


_TABLE = table_in(__package__, "cues.toml")
_CUES = {name: compiled(languages) for name, languages in _TABLE.items()}
_QUOTED = re.compile(r""""[^"]*"|“[^”]*”|「[^」]*」|(?<=[\s,:])['‘]\w.{0,300}?['’](?!\w)""")
_BEFORE_A_QUESTION = re.compile(r"(?: [-–] |—+)(?=[^-–—]+[?？]$)")
_REPORTED = re.compile(_CUES["reported"].pattern, re.IGNORECASE)
_STRESS = re.compile("[*_]")
_CLAUSE_BREAK = re.compile(r"[,:]| but |但|可是")


def own_sentences(text: str) -> list[str]:
    """The speaker's own sentences. What they quote from others is left out, unless that is all there is."""
    text = spoken_in(text).replace(":\n", ": ")
    own = _QUOTED.sub(" ", text)
    found = (each.strip(' "“”「」') for each in sentences_in(own if re.search(r"\w", own) else text))
    return [sentence for sentence in found if sentence]


def apart_from_its_question(sentence: str) -> list[str]:
    """A statement still tells something when a question is tacked on to it."""
    return _BEFORE_A_QUESTION.split(sentence)


def only_trades(text: str) -> bool:
    """Whether it has the words of buying and haggling, and names nothing."""
    return not keywords(without("trading", normalise(text)))


def is_one_sentence(text: str) -> bool:
    return len(sentences(text)) == len(apart_from_its_question(text)) == 1


@lru_cache(maxsize=64)
def sentences(text: str) -> tuple[str, ...]:
    return tuple(map(normalise, own_sentences(text)))


def shows(cue: str, sentence: str) -> bool:
    """Whether a sentence holds a cue that is not negated."""
    return any(not _negated(sentence, found.start()) for found in _CUES[cue].finditer(sentence))


def asks(sentence: str) -> bool:
    if sentence.rstrip("!").endswith("?"):
        return True
    return not sentence.endswith((".", "!", "。")) and _CUES["question"].search(sentence) is not None


def holds(cue: str, text: str) -> bool:
    """Negated or not."""
    return _CUES[cue].search(text) is not None


def without(cue: str, text: str) -> str:
    return _CUES[cue].sub(" ", text)


def unreported(sentence: str) -> str:
    """Without what it reports of others: "he says he will come tomorrow" promises nothing."""
    return _REPORTED.split(sentence)[0].strip()


@lru_cache(maxsize=64)
def own_words(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(unreported, sentences(text))))


def clauses_of(sentence: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_BREAK.split(sentence) if clause.strip()]


def says(text: str, phrase: str) -> bool:
    """In the speaker's own words, and not denied: "I don't trust you" does not say "trust you"."""
    if len(clauses_of(normalise(phrase))) > 1 or len(sentences(phrase)) > 1:
        return has_phrase(" ".join(own_words(text)), phrase)
    clauses = (clause for sentence in own_words(text) for clause in clauses_of(sentence))
    undoing = [cue for cue in ("negator", "figure_of_speech") if not holds(cue, normalise(phrase))]
    return any(has_phrase(each, phrase) and not any(holds(cue, each) for cue in undoing) for each in clauses)


def asserted(sentence: str) -> str:
    """The part of a sentence that asserts, rather than asks, wishes or supposes: "she died, what now?"."""
    plain = normalise(sentence)
    if _CUES["unreal"].search(plain):
        return ""
    if not asks(plain):
        return sentence
    lead = sentence.rpartition(",")[0]
    return "" if _CUES["question"].search(normalise(lead)) else lead


def statements(text: str) -> list[str]:
    """What is asserted in earnest."""
    told = filter(None, map(asserted, sentences(text)))
    return [
        each
        for each in told
        if not _CUES["denial"].search(each) and not _CUES["figure_of_speech"].search(each)
    ]


def gravity_of_cues(text: str) -> float:
    """For what is weighty though it is no event in the speaker's own life."""
    told = statements(text)
    shown = (gravity for cue, gravity in _GRAVITY_OF_CUES.items() if any(shows(cue, each) for each in told))
    return max(shown, default=0.0)


@lru_cache(maxsize=1024)
def gravity_of_report(text: str) -> float:
    """For the text of a structured event, which waits for no model."""
    # Nearly every report ends here, before its sentences are taken apart.
    if not holds("calamity", " ".join(_STRESS.sub("", normalise(text)).split())):
        return 0.0
    return GRAVE if any(shows("calamity", each) for each in statements(text)) else 0.0


def tells_of_loss(text: str) -> bool:
    """For the audit, which checks the reader: one's own kin and any word of loss in one statement will do."""
    return any(shows("own_kin", each) and _CUES["loss"].search(each) for each in statements(text))


@lru_cache(maxsize=64)
def substance(text: str) -> int:
    """How many terms are left of a line once its courtesies and its talk of the weather are taken out."""
    rest = normalise(text)
    for cue in ("greeting", "farewell", "thanks", "apology", "how_are_you", "pleasantry"):
        rest = without(cue, rest)
    return len(terms(rest))


def courtesies_in(text: str) -> set[str]:
    """Its set phrases of `greeting` and `farewell`."""
    found = {"greeting"} if any(shows("greeting", each) for each in own_words(text)) else set()
    is_leaving = any(shows("farewell", asserted(each) if asks(each) else each) for each in own_words(text))
    return found | {"farewell"} if is_leaving else found


def characters_before(cue: str, text: str) -> set[str]:
    return {text[found.start() - 1] for found in _CUES[cue].finditer(text) if found.start()}


def after_because(text: str) -> str:
    """From that word on. Empty without it."""
    found = _CUES["because"].search(plain := normalise(text))
    return plain[found.start() :] if found else ""


def is_question(text: str) -> bool:
    return all(asks(sentence) for sentence in sentences(text))


def tells_a_plan(text: str) -> bool:
    """Of a line that names a day to come: whether it says what the speaker will really do then."""
    own = " ".join(own_words(text))
    return holds("first_person", own) and not any(
        holds(cue, own) for cue in ("negator", "unreal", "hedge", "past")
    )


def is_request_to_tell(text: str) -> bool:
    """ "Tell me about the mill" is a question in all but form."""
    return holds("tell_me", normalise(text))


def asks_directly(text: str, about: str) -> bool:
    """ "Is the chapel open?" does not ask after everything that was ever said of the chapel."""
    if not (any(map(asks, sentences(text))) or is_request_to_tell(text)):
        return False
    is_open = holds("open_question", normalise(text)) or is_request_to_tell(text)
    return is_open or holds("recollection", normalise(text)) or coverage(text, about) > MOST_OF_A_QUESTION


def _negated(sentence: str, position: int) -> bool:
    before = _CLAUSE_BREAK.split(sentence[max(0, position - NEGATION_REACH) : position])[-1]
    return _CUES["negation"].search(before) is not None
