"""What a memory is: a structured record of who did what to whom, never prompt text."""

from dataclasses import fields
from functools import lru_cache
from typing import ClassVar, Literal

from townsfolk.memory.base.calendar import Span
from townsfolk.memory.base.records import Circle, Filing, Record
from townsfolk.memory.base.values import PlainData, immutable
from townsfolk.memory.base.words import terms

Tier = Literal["working", "session", "recent", "long_term"]
Clarity = Literal["clear", "fuzzy", "trace"]
Mode = Literal["human", "verbatim"]
Privacy = Literal["open", "confided", "sealed"]
How = Literal["lived", "witnessed", "heard", "given"]
PartyType = Literal["npc", "player", "entity"]
WeightClass = Literal["chatter", "cooperation", "conflict", "life", "promise", "betrayal", "rescue"]
Status = Literal["active", "open", "kept", "broken", "released", "excused", "mended", "repaid", "superseded"]
Chain = tuple[str, ...]
Counts = tuple[tuple[str, int], ...]
Rift = Literal["open", "mended"]

SPEECH = "say"
SUMMARY = "summary"
LORE = "lore"
QUOTING = "quoting"
REMEMBERING = ("session", "recent", "long_term")
"""The tiers that hold deeds."""
WORTH_A_WORD = 0.1
"""The importance from which one player's doings may come up with another. Rows are filed by it."""
WORDS_FILED = 24
LONGEST_WORD_FILED = 24


@immutable
class Reason:
    """Why something changed or was decided."""

    code: str
    text: str
    event: str | None = None


@immutable
class Party:
    id: str
    name: str
    """The name at the time. What is shown uses today's."""
    type: PartyType
    faction: str | None = None


@immutable
class Account:
    """What happened, from nobody's side."""

    kind: str
    actor: Party | None = None
    target: Party | None = None
    text: str | None = None
    object: str | None = None
    place: str | None = None
    whole: bool = False
    """Whether `text` is the whole account as a designer wrote it, rather than a detail of the kind."""
    unnoticed: bool = False
    """Whether the target did not perceive it."""

    @property
    def parties(self) -> tuple[Party, ...]:
        if self.actor and self.target:
            return self.actor, self.target
        return (party,) if (party := self.actor or self.target) else ()

    @property
    def who(self) -> str | None:
        return self.actor.id if self.actor else None

    @property
    def whom(self) -> str | None:
        return self.target.id if self.target else None


@immutable
class Access(PlainData):
    """Who may hear of something."""

    privacy: Privacy
    players: tuple[str, ...] = ()
    """The players it stems from. For one event, these are the players who were there."""
    speech: bool = False
    """Whether it holds, or derives from, a player's words."""
    only: tuple[str, ...] | None = None
    """For a record that mixes several events: the only players who may hear of it."""

    @property
    def reaches_others(self) -> bool:
        """Whether more than one player might be allowed to hear of it."""
        return self.privacy == "open" or len(self.players) > 1

    def allows(self, player: str, *, share_speech: bool) -> bool:
        if self.only is not None:
            return player in self.only
        return player in self.players or (self.privacy == "open" and (share_speech or not self.speech))


@immutable
class Source(PlainData):
    how: How
    chain: tuple[str, ...] = ()
    """The tellers, first to last."""
    confidence: float = 1.0


@immutable
class Hearing(PlainData):
    """What there is to know of hearsay beside its source."""

    at: int
    """When it was first heard."""
    intensity: float
    trust: float = 0.0
    affection: float = 0.0
    """What it did to the bond with the actor, which is undone if the story proves false."""
    also_from: tuple[Chain, ...] = ()
    disputed: bool = False
    shaded_by: tuple[str, ...] = ()
    """Those who lied on the way. This is for designers: no rule reads it."""


@immutable
class Scores:
    emotion: float = 0.0
    relevance: float = 0.0
    novelty: float = 0.0
    consequence: float = 0.0
    relationship: float = 0.0


@immutable
class Hold:
    """How firmly something is held; clarity is computed from it."""

    since: int
    """When it was made or last taken up."""
    emotional: bool = False
    mentions: float = 0.0
    precious: bool = False
    """A confidence, or the source of a fact, which even the forgetful keep."""
    founding: bool = False
    """One of the first memories that a character was made from. It has no date, and never blurs."""


@immutable
class Tally:
    """How often one party did one kind of thing to another."""

    account: Account
    heard: bool
    count: int
    themes: Counts = ()
    """For speech, how many of the lines were on each theme."""
    things: Counts = ()
    """For gifts, the first few things given, and how often each."""

    def is_visit_to(self, owner: str) -> bool:
        """Whether someone else dealt with the owner face to face."""
        account = self.account
        is_addressed = account.whom == owner or (account.kind == SPEECH and account.whom is None)
        return is_addressed and not self.heard and account.who not in (owner, None)


@immutable
class Digest(PlainData):
    """What a summary keeps of the memories folded into it."""

    span: Span | Literal["visit"]
    first: int
    last: int
    tallies: tuple[Tally, ...]
    days: tuple[int, ...]
    """The numbers of the days on which anything happened."""
    valence: float
    """The sum over everything counted."""
    samples: tuple[str, ...]
    topics: tuple[str, ...] = ()
    """Keywords, in summaries that earlier versions stored. They are not shown."""
    met: tuple[int, ...] = ()
    """Those of `days` on which the person dealt with the owner."""
    rift: Rift | None = None
    """What had become of a wrong between the two, if there was one."""

    @property
    def details(self) -> str | None:
        """The game's own words in it. They are its account's text too, where taboos are looked for."""
        return "; ".join(thing for tally in self.tallies for thing, _ in tally.things) or None

    def days_met(self, owner: str) -> tuple[int, ...]:
        """Earlier versions stored no `met`. Their `days` will do if nothing else is counted in them."""
        is_all_direct = all(
            each.is_visit_to(owner) or (each.account.who == owner and not each.heard) for each in self.tallies
        )
        has_come = any(each.is_visit_to(owner) for each in self.tallies)
        return self.met or (self.days if has_come and is_all_direct else ())

    @property
    def count(self) -> int:
        return sum(tally.count for tally in self.tallies)


@immutable
class Memory(Record):
    shelf: ClassVar[str] = "memory"

    id: str
    tier: Tier
    account: Account
    gist: str
    """What happened, without names. Its vector serves everyone who knows of the event."""
    about: Party | None
    at: int
    turn: int
    """Orders the things of one moment."""
    event: str | None
    source: Source
    access: Access
    hold: Hold
    scores: Scores = Scores()
    importance: float = 0.0
    valence: float = 0.0
    touches: tuple[str, ...] = ()
    """The owner's wants, fears and secrets that it bears on."""
    theme: str | None = None
    """For speech, what a person would say that it was about."""
    only_asks: bool = False
    """For speech, whether it was read as a question and no more, though it may have no mark."""
    weight_class: WeightClass = "chatter"
    first_weight: float = 0.0
    cause: str | None = None
    status: Status = "active"
    resolved_at: int | None = None
    locked: bool = False
    corrected: bool = False
    digest: Digest | None = None
    hearing: Hearing | None = None
    hushed_by: tuple[str, ...] = ()
    """The players whom its owner has promised not to speak of it."""
    fold_at: int | None = None
    reasons: tuple[Reason, ...] = ()

    def filing(self) -> Filing:
        tag = SUMMARY if self.digest and self.tier == "long_term" else self.tier
        due = None if self.locked or self.status == "open" else self.fold_at
        subject = self.about.id if self.about else None
        circle, account = self._circle(), self.account
        words = None
        if circle and not self.has_line:
            words = _words_in(account.target and account.target.name, account.object, account.text)
        return Filing(self.id, subject, tag, self.at, self.turn, due, circle, account.whom, words)

    def _circle(self) -> Circle | None:
        if self.about is None or self.about.type != "player":
            return Circle.COMMON
        if self.digest or not self.access.reaches_others:
            return None
        if self.tier == "long_term":
            return Circle.WEIGHTY
        is_news = self.importance >= WORTH_A_WORD or self.weight_class not in ("chatter", "cooperation")
        return Circle.PASSING if is_news else None

    @property
    def has_line(self) -> bool:
        """Whether the transcript holds these words too, under the same id."""
        return self.account.kind == SPEECH and self.source.how != "heard"


@lru_cache(maxsize=4096)
def _words_in(*texts: str | None) -> str:
    words = dict.fromkeys(word for text in texts for word in terms(text or ""))
    return f" {' '.join([each for each in words if len(each) <= LONGEST_WORD_FILED][:WORDS_FILED])} "


@immutable
class Line(Record):
    """Words that the NPC said or heard, exactly. A line has its memory's id, and outlasts it."""

    shelf: ClassVar[str] = "line"

    id: str
    account: Account
    about: Party | None
    at: int
    turn: int
    event: str
    access: Access
    hold: Hold
    importance: float = 0.0
    cause: str | None = None
    status: Status = "active"
    locked: bool = False
    corrected: bool = False
    theme: str | None = None
    only_asks: bool = False
    voiced: bool = False
    """Whether the engine chose these words. They repeat what the NPC knows, and are never new knowledge."""
    quotes: tuple[str, ...] = ()
    """The memories that such words repeat."""

    def filing(self) -> Filing:
        subject = self.about.id if self.about else None
        circle = Circle.COMMON if self.about is None or self.about.type != "player" else None
        if circle is None and self.access.reaches_others and not self.voiced:
            circle = Circle.PASSING
        return Filing(self.id, subject, QUOTING if self.quotes else None, self.at, self.turn, None, circle)

    @staticmethod
    def of(memory: Memory, *, voiced: bool = False, quotes: tuple[str, ...] = ()) -> "Line":
        shared = {name: getattr(memory, name) for name in _SHARED_WITH_LINE}
        return Line(**shared, voiced=voiced, quotes=quotes)

    def as_memory(self, owner: str) -> Memory:
        """A stand-in for its memory, once that has been folded."""
        lived = owner in (self.account.who, self.account.whom)
        shared = {name: getattr(self, name) for name in _SHARED_WITH_LINE}
        return Memory(
            **shared, tier="recent", gist=self.words, source=Source("lived" if lived else "witnessed")
        )

    @property
    def words(self) -> str:
        return self.account.text or ""


_SHARED_WITH_LINE = tuple(field.name for field in fields(Line) if field.name in Memory.__slots__)


@immutable
class Verdict(Record):
    """What the NPC made of one event when it learned of it. It outlasts folding, for the audit."""

    shelf: ClassVar[str] = "verdict"

    event: str
    memory: str
    account: Account
    about: Party | None
    at: int
    turn: int
    source: Source
    access: Access
    intensity: float
    scores: Scores
    importance: float
    kept: bool
    expires_at: int
    reasons: tuple[Reason, ...] = ()
    hearing: Hearing | None = None
    forgotten: bool = False
    """Whether its memory was removed on purpose, by a designer or by a forgetful NPC."""

    def filing(self) -> Filing:
        return Filing(self.event, None, None, self.at, self.turn, self.expires_at)
