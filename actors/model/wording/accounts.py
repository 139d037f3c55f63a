"""Saying who did what to whom, from any side: "Ann rescued me", "you rescued Bram"."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache

from townsfolk.actors.model.fields import Language
from townsfolk.actors.model.kinds import Kind, blanks
from townsfolk.actors.model.wording.phrases import capitalised, phrase, phrases
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.base.words import is_chinese
from townsfolk.memory.model.memories import SPEECH, Account, Party, Source

_BLANK = re.compile(r"\{(actor|target|object|words)\}(?:(['’]s\b)|( (?:is|was|has|does)\b))?")
_CLAUSE_START = re.compile(
    r"(^|[.,;:!?(] *|\b(?:and|but|when|while|after|before|because|that|as|so|then|if) )$"
)
_ROLES = ((frozenset[str](), frozenset({"target"})), (frozenset({"actor"}), frozenset({"actor", "target"})))
_FULL_STOPS = ".。"
_ENDINGS = (".", "。", "!", "！", "?", "？")


@immutable
class Teller:
    kinds: Mapping[str, Kind]
    language: Language
    names: Callable[[str], str | None] = lambda _: None
    speaker: str | None = None
    listener: str | None = None

    def name_of(self, party: Party) -> str:
        return self.names(party.id) or party.name

    def word(self, key: str) -> str:
        return phrases(self.language)[f"word.{key}"]

    def with_article(self, name: str) -> str:
        """With an article, unless it is a proper name or has one."""
        is_common = name[:1].islower() and name.split()[0] not in self.word("articles").split()
        return phrase(self.language, "knows.the", name=name) if is_common else name

    def quoted(self, words: str) -> str:
        return phrase(self.language, "account.asked_for", words=words.replace("{", "(").replace("}", ")"))

    def joined(self, sentences: Iterable[str]) -> str:
        """One without a mark at its end, as in a chat, is followed by a line break."""
        text = ""
        for sentence in sentences:
            is_open = text and not unicodedata.category(text[-1]).startswith("P")
            text += ("\n" if is_open else self.word("space") if text else "") + sentence
        return text

    def finished(self, clause: str, *accounts: Account) -> str:
        """As a sentence. A person's name keeps its case, as in "de Vries"; "a wolf" does not."""
        people = (party for account in accounts for party in account.parties if party.type != "entity")
        text = capitalised(clause)
        if text != clause and clause.startswith(tuple(map(self.name_of, people))):
            text = clause
        unquoted = text.rstrip("”")
        if unquoted.endswith(_ENDINGS):
            return text
        return text + phrase("zh" if is_chinese(unquoted[-1:]) else self.language, "word.stop")

    def sentence(self, account: Account, source: Source | None = None) -> str:
        clause = self.learned(account, source) if source else self.clause(account)
        return self.finished(self.placed(clause, account), account)

    def placed(self, clause: str, account: Account) -> str:
        if account.place and account.place not in clause:
            return phrase(self.language, "account.place", what=clause, place=account.place)
        return clause

    def learned(self, account: Account, source: Source) -> str:
        """A clause that marks hearsay as hearsay."""
        return self.as_told(self.clause(account), source, account)

    def as_told(self, clause: str, source: Source, account: Account | None = None) -> str:
        if not source.chain:
            return clause
        teller = source.chain[-1]
        form = "heard_from_party" if account and teller in (account.who, account.whom) else "heard"
        return phrase(self.language, f"account.{form}", teller=self.names(teller) or teller, what=clause)

    def clause(self, account: Account) -> str:
        """The game's own text is used when it names everything; else it is added to the kind's wording."""
        if account.kind == SPEECH and account.text:
            return self.quoting(account, "account.said_to" if account.target else "account.said")
        text = (account.text or "").strip().rstrip(_FULL_STOPS)
        if not text:
            return self.plainly(account)
        language: Language = "zh" if is_chinese(text) else "en"
        if account.whole:
            return self._filled(text, account, language)
        template = _with_actor(text, language) if account.actor else text
        has_object = not account.object or "{object}" in text or account.object.casefold() in text.casefold()
        if _roles(account) <= blanks(template) and (has_object or not account.parties):
            return self._filled(template, account, language)
        detail = self._filled(text, account, language)
        if detail in (plainly := self.plainly(account)):
            return plainly
        return phrase(self.language, "account.detail", what=plainly, detail=detail)

    def quoting(self, account: Account, form: str) -> str:
        return self._filled(phrases(self.language)[form], account, self.language)

    def plainly(self, account: Account) -> str:
        """In the kind's own wording, without the game's text."""
        wording = self.kinds[account.kind].wording if account.kind in self.kinds else {self.language: ()}
        language = self.language if self.language in wording else next(iter(wording))
        template = _fitting(wording[language], language, account.kind, _roles(account), bool(account.object))
        return self._filled(template, account, language)

    def with_amounts(self, text: str, amounts: Mapping[str, float]) -> str:
        moved = _amounts(self.language, *amounts.items())
        return phrase(self.language, "account.amounts", what=text, amounts=moved)

    def _filled(self, template: str, account: Account, language: Language) -> str:
        """One pass, so that braces in a name or in speech stay text."""

        def fill(blank: re.Match[str]) -> str:
            role, possessive, verb = blank.groups()
            if role in ("object", "words"):
                value = account.object if role == "object" else account.text
                return blank[0] if value is None else value + (possessive or verb or "")
            party: Party | None = getattr(account, role)
            if party is None:
                return blank[0]
            if party.id not in (self.speaker, self.listener):
                return self.name_of(party) + (possessive or verb or "")
            person = "first" if party.id == self.speaker else "second"
            if possessive:
                return phrase(language, f"{person}.possessive")
            if verb and language == "en":
                return phrase(language, f"{person}.{verb.strip()}")
            opens_clause = _CLAUSE_START.search(template, 0, blank.start())
            return phrase(language, f"{person}.{'subject' if opens_clause else 'object'}")

        return _BLANK.sub(fill, template)


@lru_cache(maxsize=1024)
def _fitting(
    templates: tuple[str, ...], language: Language, kind: str, roles: frozenset[str], has_object: bool
) -> str:
    given = roles | {"object"} if has_object else roles
    usable = [template for template in templates if blanks(template) <= given]
    # A kind's roles can be redefined after the fact; the names that the event has are still told.
    template = max(usable, key=lambda each: len(roles & blanks(each)), default=kind)
    for role in sorted(roles - blanks(template)):
        template += phrases(language)[f"account.also_{role}"]
    return template


@lru_cache(maxsize=1024)
def _amounts(language: Language, *amounts: tuple[str, float]) -> str:
    moved = (f"{phrase(language, f'word.{name}')} {amount:+g}" for name, amount in amounts if amount)
    return phrase(language, "word.comma").join(moved)


def gist_of(account: Account, kinds: Mapping[str, Kind], language: Language) -> str:
    """What happened, for search by meaning. Names would drown that out, and are found by words anyway."""
    if account.kind == SPEECH:
        return account.text or ""
    someone = phrases(language)["word.someone"]
    teller = Teller(kinds, language, lambda _: someone)
    told = teller.sentence(account)
    plainly = teller.plainly(account)
    sentences = [told] if plainly in told else [teller.finished(plainly), told]
    return teller.joined(map(capitalised, sentences))


def without_details(account: Account) -> Account:
    return replace(account, text=None, object=None, place=None, whole=False)


def _roles(account: Account) -> frozenset[str]:
    return _ROLES[account.actor is not None][account.target is not None]


def _with_actor(text: str, language: Language) -> str:
    """A text that opens with a verb has the actor as its unspoken subject. In doubt, none is supplied."""
    return "{actor}" + phrase(language, "word.space") + text if _verb(language).match(text) else text


@cache
def _verb(language: Language) -> re.Pattern[str]:
    return re.compile(phrases(language)["account.opens_with_verb"])
