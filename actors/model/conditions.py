"""What a designer's lines, actions, beliefs and stages are conditional on. All that is given must hold."""

from collections.abc import Callable, Iterator
from typing import Annotated, Literal, Self, TypeVar, cast

from pydantic import ConfigDict, Field, model_validator

from townsfolk.actors.model.fields import Id, Name, OrOne
from townsfolk.actors.model.reading import Act, FactValue
from townsfolk.memory.base.units import Duration, Model, fingerprint
from townsfolk.memory.base.words import has_phrase
from townsfolk.memory.model.memories import Account, How, Memory

MOST_NAMED = 20
DEEPEST_LOGIC = 4
_BY_ALIAS = ConfigDict(serialize_by_alias=True, validate_by_name=True)
"""For fields whose names are Python's own words."""

T = TypeVar("T")
AnyOf = Annotated[
    tuple[T, ...],
    Field(max_length=50),
    OrOne(),
]

Stance = Literal["answer", "ask", "agree", "disagree", "refuse", "deflect", "lie", "confide"]
Overruling = Literal["agree", "ask", "disagree", "refuse", "deflect"]
"""The stances that a designer can set in place of the NPC's own."""
Tone = Literal["warm", "plain", "cold"]
TopicManner = Literal["flustered", "serious", "excited"]
Manner = Literal[Tone, TopicManner, "short"]
Situation = Literal[
    "greeting",
    "farewell",
    "thanks",
    "apology",
    "praise",
    "promise",
    "offer",
    "agreement",
    "question",
    "remark",
    "sad_news",
    "glad_news",
    "confidence",
    "distress",
    "insult",
    "threat",
    "blackmail",
    "blackmail_yielded",
    "bribe_taken",
    "bribe_refused",
    "hush_agreed",
    "hush_refused",
    "friend_slighted",
    "friend_praised",
    "enemy_slighted",
    "fear_eased",
    "identity",
    "entitlement",
    "dodge",
    "disagreement",
    "persuaded",
    "request_granted",
    "request_doubted",
    "request_refused",
    "toward_want",
    "against_want",
    "guarded",
    "evasive",
    "cover",
    "fear",
    "secret",
    "care",
    "stage",
    "accusation",
    "confronted",
    "quest_accepted",
    "quest_declined",
    "bark",
    "aside",
    "returned",
    "late",
    "agenda",
    "first",
]
"""What the NPC is responding to. The last six are not lines to it: a deed, a line to someone else, a return
after absence, a late reply, something to raise once when the moment fits, and writing first."""

PUSHING_BACK: tuple[Stance, ...] = ("disagree", "refuse", "deflect", "lie")


class Range(Model):
    min: float | None = None
    max: float | None = None

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("Give `min`, `max` or both.")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("`min` is above `max`, so nothing would fit. Swap them.")
        return self

    def holds(self, value: float) -> bool:
        return (self.min is None or value >= self.min) and (self.max is None or value <= self.max)

    def __str__(self) -> str:
        if self.min == self.max:
            return f"{self.min:g}"
        bounds = (("at least", self.min), ("at most", self.max))
        return " and ".join(f"{word} {bound:g}" for word, bound in bounds if bound is not None)


class Happening(Model):
    """An event, whether the NPC saw it or was told of it."""

    event: Id | None = None
    kind: AnyOf[Id] = ()
    actor: Id | None = None
    target: Id | None = None
    words: Name | None = None
    """A phrase in its text or its object."""

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not any(value for _, value in self):
            raise ValueError(
                "Every event would match this. Give `event`, `kind`, `actor`, `target` or `words`."
            )
        return self

    def matches(self, event: str | None, account: Account) -> bool:
        return (
            self.event in (None, event)
            and (not self.kind or account.kind in self.kind)
            and self.actor in (None, account.who)
            and self.target in (None, account.whom)
            and (
                not self.words
                or any(has_phrase(text or "", self.words) for text in (account.text, account.object))
            )
        )


class Remembered(Happening):
    how: AnyOf[How] = ()
    """Such as `heard`, or `[lived, witnessed]`."""
    confidence: Range | None = None

    player_is: Literal["actor", "target", "either"] | None = None
    """The player's part in it. By default they did it, if a `kind` is given and no `event` or `actor`."""

    def fits(self, memory: Memory, player: str | None = None) -> bool:
        return (
            self.matches(memory.event, memory.account)
            and self._has_part(memory.account, player)
            and (not self.how or memory.source.how in self.how)
            and (self.confidence is None or self.confidence.holds(memory.source.confidence))
        )

    def _has_part(self, account: Account, player: str | None) -> bool:
        if player is None or self.player_is == "either":
            return True
        if self.player_is:
            return player == (account.who if self.player_is == "actor" else account.whom)
        is_left_open = not self.kind or self.event or self.actor or self.target == player
        return bool(is_left_open) or player == account.who or player != account.whom


class HeldFact(Model):
    """A fact that the NPC holds, of a person or of a thing that it knows."""

    model_config = _BY_ALIAS

    about: Id | None = None
    """By default the player; in a plan, the deed's target."""
    key: Id
    value: FactValue | None = Field(default=None, alias="is")
    """By default anything but false."""


Likes = tuple[tuple[str, ...], ...]
"""The examples of each of one NPC's `like`s."""


def like_marks(likes: Likes) -> dict[tuple[str, ...], str]:
    """A mark depends on the rivals too, as two hearers may share a `like` and differ in those."""
    whole = fingerprint(*likes)
    return {examples: fingerprint(whole, *examples)[:12] for examples in likes}


class Standing(Model):
    """What the NPC knows, where it is, and how it stands with one person."""

    model_config = _BY_ALIAS

    trust: Range | None = None
    affection: Range | None = None
    familiarity: Range | None = None
    remembers: Remembered | None = None
    """The NPC holds a memory of this, and it has not been mended. Outside a plan, it is about the player."""
    fact: HeldFact | None = None
    place: AnyOf[Name] = ()
    """The NPC is at one of these."""
    unless: "Standing | None" = Field(default=None, alias="not")
    """This does not hold."""
    any: "tuple[Standing, ...]" = Field(default=(), max_length=MOST_NAMED)
    """One of these holds."""

    @model_validator(mode="after")
    def _has_sound_logic(self) -> Self:
        if not all(any(value for _, value in part) for _, part in self.parts()):
            raise ValueError("A condition in `not` or `any` is empty, and would always hold. Fill it in.")
        if max(len(where) - where.count("any") for where, _ in self.nested()) > DEEPEST_LOGIC:
            raise ValueError(f"`not` and `any` are nested over {DEEPEST_LOGIC} deep. Flatten them.")
        return self

    def parts(self) -> Iterator[tuple[tuple[str | int, ...], Self]]:
        """Each kind of condition has parts of its own kind."""
        if self.unless:
            yield ("not",), cast("Self", self.unless)
        yield from ((("any", place), cast("Self", each)) for place, each in enumerate(self.any))

    def nested(self) -> Iterator[tuple[tuple[str | int, ...], Self]]:
        """Itself and all that is within it, each with its place."""
        yield (), self
        for here, part in self.parts():
            yield from (((*here, *where), each) for where, each in part.nested())

    def is_met(self, test: Callable[[Self], bool]) -> bool:
        """`test` is of what one level holds, without its `not` and `any`."""
        met = {where[0]: False for where, _ in self.parts()}
        for where, part in self.parts():
            met[where[0]] |= part.is_met(test)
        return met.get("any", True) and not met.get("not") and test(self)

    def required(self) -> Iterator[Self]:
        """Itself and its alternatives, without what it rules out."""
        return (each for where, each in self.nested() if "not" not in where)


class Condition(Standing):
    """How things stand between the NPC and one player."""

    acts: AnyOf[Act] = ()
    """The player's line has one of these."""
    about: Name | None = None
    """The player's line touches this subject, by its words or its meaning; or the talk is about this id."""
    says: AnyOf[Name] = ()
    """The player's line holds one of these phrases, and does not deny or quote it."""
    like: AnyOf[Name] = ()
    """The player's line means what these examples mean, and is nearer to them than to the NPC's others."""
    belief: dict[Id, Range] = Field(default={}, max_length=MOST_NAMED)
    """Each of these hidden beliefs is within its range."""
    stage: dict[Id, AnyOf[Id]] = Field(default={}, max_length=MOST_NAMED)
    """Each of these arcs is at one of these stages."""
    unless: "Condition | None" = Field(default=None, alias="not")
    any: "tuple[Condition, ...]" = Field(default=(), max_length=MOST_NAMED)

    @property
    def names_a_subject(self) -> bool:
        return any(each.about or each.says or each.like for each in self.required())

    @property
    def has_examples(self) -> bool:
        return any(each.like for each in self.required())

    @property
    def is_about_the_line(self) -> bool:
        return self.names_a_subject or any(each.acts for each in self.required())


class When(Condition):
    """A condition on a reply."""

    situation: AnyOf[Situation] = ()
    stance: AnyOf[Stance] = ()
    manner: AnyOf[Manner] = ()
    happens: Happening | None = None
    """The reply is a bark at such a deed."""
    unless: "When | None" = Field(default=None, alias="not")
    any: "tuple[When, ...]" = Field(default=(), max_length=MOST_NAMED)

    @model_validator(mode="after")
    def _leaves_care_alone(self) -> Self:
        if "care" in self.situation:
            raise ValueError("No line or action replaces an answer of `care`. Read the reply's `reasons`.")
        return self

    @property
    def is_for_a_bark(self) -> bool:
        return any(each.happens or "bark" in each.situation for each in self.required())

    @property
    def strictness(self) -> int:
        return sum(bool(value) for _, value in self) + self.names_a_subject + self.has_examples


class Trigger(Condition):
    """A condition that moves a belief or an arc. It is looked at whenever the NPC learns of the player."""

    happens: Remembered | None = None
    """The NPC is learning of such an event just now."""
    after: Duration | None = None
    """The arc has been at its stage for this long."""
    unless: "Trigger | None" = Field(default=None, alias="not")
    any: "tuple[Trigger, ...]" = Field(default=(), max_length=MOST_NAMED)

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if not any(value for _, value in self):
            raise ValueError("This would always hold. Give a condition, such as `happens` or `trust`.")
        if any(part.after for _, part in self.parts()):
            raise ValueError("`after` cannot stand within `not` or `any`. Put it beside them.")
        return self

    @property
    def needs_an_event(self) -> bool:
        return self.is_about_the_line or any(each.happens for each in self.required())
