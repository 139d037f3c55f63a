"""An NPC at one moment, to look at; and its turn at one message, which gathers what it changes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, NamedTuple

from townsfolk.actors.model.conditions import Likes, like_marks
from townsfolk.actors.model.definition import NpcSpec
from townsfolk.actors.model.feed import Output
from townsfolk.actors.model.fields import Language
from townsfolk.actors.model.kinds import Kind
from townsfolk.actors.model.messages import Cue, Event, Hear, Timed
from townsfolk.actors.model.reading import Reading
from townsfolk.actors.model.rules import Rules
from townsfolk.actors.model.things import Description, Gazetteer
from townsfolk.actors.model.views import AsideView, Reply
from townsfolk.actors.model.wording.accounts import Teller, gist_of
from townsfolk.actors.model.wording.phrases import phrases
from townsfolk.actors.model.wording.set_lines import built_in, filled_in
from townsfolk.memory.base.calendar import Calendar
from townsfolk.memory.base.records import Filing, Record, Records
from townsfolk.memory.base.units import draw
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.model.keeper import Keeper
from townsfolk.memory.model.lore import Lore
from townsfolk.memory.model.memories import SPEECH, Access, Account, Memory, Party, Privacy, Reason


class People(NamedTuple):
    """Who an id is today."""

    party: Callable[[str], Party | None]
    is_minor: Callable[[str], bool]
    players_named: Callable[[str], tuple[str, ...]]
    """In a text."""

    def name(self, who: str) -> str | None:
        return party.name if (party := self.party(who)) else None


NOBODY = People(lambda _: None, lambda _: False, lambda _: ())


@dataclass(frozen=True)
class Profile:
    """What is given about an NPC, rather than lived."""

    id: str
    spec: NpcSpec
    rules: Rules
    seed: int
    language: Language
    calendar: Calendar
    lore: Mapping[str, Lore] = field(default_factory=dict)
    """By the id that it has as a memory."""
    gazetteer: Gazetteer = field(default_factory=Gazetteer)
    earlier_lives: int = 0
    """Of deleted NPCs that had its id."""

    @cached_property
    def likes(self) -> Likes:
        return self.spec.likes

    @cached_property
    def has_concerns(self) -> bool:
        return bool(self.spec.intent.possible_wants or self.spec.intent.guarded)

    @cached_property
    def like_marks(self) -> dict[tuple[str, ...], str]:
        return like_marks(self.likes)


@immutable
class Head(Record):
    """The little that an NPC holds apart from its rows."""

    shelf: ClassVar[str] = "head"
    hot: ClassVar[bool] = True

    next_night: int | None = None
    telling_day: int = 0
    tellings: int = 0
    next_outing: int | None = None
    deed_day: int = 0
    deeds: int = 0

    def filing(self) -> Filing:
        return Filing("")


@immutable
class Timer(Record):
    """A message for later. It is also how NPCs reach each other, which keeps the order the same."""

    shelf: ClassVar[str] = "timer"

    due: int
    npc: str
    label: str
    message: Timed

    def filing(self) -> Filing:
        teller = self.message.source.chain[-1] if isinstance(self.message, Hear) else None
        return Filing(f"{self.due}/{self.npc}/{self.label}", teller, due=self.due)


@immutable
class Direction:
    line: str
    """The reply's id in the transcript."""
    gist: str
    """What must be said, without what only fills bubbles."""
    cues: tuple[Cue, ...]
    examples: tuple[str, ...]
    """The designer's lines for the manner of the moment."""
    arousal: float


class Npc:
    def __init__(self, profile: Profile, records: Records, now: int, cast: People) -> None:
        self.profile = profile
        self.id = profile.id
        self.spec = profile.spec
        self.rules = profile.rules
        self.language = profile.language
        self.calendar = profile.calendar
        self.lore = profile.lore
        self.records = records
        self.now = now
        self.memory = Keeper(profile.id, profile.seed, records, profile.rules, profile.calendar, now)
        self.party_of, self.is_minor, self.players_named = cast
        self.teller = Teller(profile.rules.kinds, profile.language, cast.name, speaker=profile.id)

    @property
    def party(self) -> Party:
        return Party(self.id, self.spec.name, "npc", self.spec.faction)

    def in_mind(
        self, player: str, line: str, *, tags: tuple[str, ...] = (), since: int | None = None
    ) -> list[Memory]:
        """When a player says this line."""
        return self.memory.in_mind([player, *self.players_named(line)], line, tags=tags, since=since)

    @property
    def head(self) -> Head:
        return self.records.get(Head, "") or Head()

    @property
    def is_honest(self) -> bool:
        return self.spec.intent.honesty >= self.rules.reply.honest_from

    @cached_property
    def today(self) -> int:
        return self.calendar.day_number(self.now)

    def player_day_of(self, moment: int) -> int:
        """The number of the day, where days are as long as a player's."""
        return self.calendar.day_number(moment, self.rules.player_day)

    def name_of(self, who: str) -> str:
        return self.teller.names(who) or who

    def known(self, memory_id: str) -> Memory | None:
        """A memory, a line or a piece of lore."""
        return self.lore[memory_id].as_memory() if memory_id in self.lore else self.memory.held(memory_id)

    def description_of(self, thing: str) -> Description | None:
        """None for what it does not know."""
        entry, spec = self.profile.gazetteer.entry(thing), self.spec
        if entry is None or entry.description is None:
            return None
        own = {self.id, spec.faction, spec.place, *(slot.place for slot in spec.schedule)}
        known_to = entry.description.known_to
        return entry.description if not known_to or own.intersection(known_to) else None

    def kind_of(self, event: Event) -> Kind:
        return self.rules.kinds[event.account.kind]

    def own_event(
        self, event: str, account: Account, *, privacy: Privacy | None = None, others: Iterable[Party] = ()
    ) -> Event:
        """One that no game sent. `others` perceive it too."""
        present = (
            *others,
            *(each for each in account.parties if each != account.target or not account.unnoticed),
        )
        players = tuple(dict.fromkeys(each.id for each in present if each.type == "player"))
        is_speech = account.kind == SPEECH
        return Event(
            id=event,
            number=0,
            at=self.now,
            account=account,
            gist=gist_of(account, self.rules.kinds, self.language),
            access=Access(
                privacy or self.rules.kinds[account.kind].privacy, players, is_speech and bool(players)
            ),
            witnesses=tuple(dict.fromkeys((self.id, *(each.id for each in present if each.type == "npc")))),
            reading=Reading() if is_speech else None,
        )

    def reason(self, code: str, event: str | None = None, **values: object) -> Reason:
        """A player can export reasons, so a hidden want is given by its place in the definition."""
        if hidden := self.spec.intent.hidden_wants:
            values |= {
                name: f"hidden_wants[{hidden.index(each)}]" for name, each in values.items() if each in hidden
            }
        return Reason(code, phrases(self.language)[f"reason.{code}"].format_map(values), event)

    def draw(self, *about: object) -> float:
        return draw(self.memory.seed, self.id, *about)

    def drawn_line(self, situation: str, occasion: str, *, skip: int = 0, **values: object) -> str:
        """A built-in line: the same place in each list for one occasion. Each `skip` gives the next."""
        lines = built_in(self.language)[situation]
        place = int(self.draw("set_line", occasion) * len(lines)) + skip
        return filled_in(lines[place % len(lines)], **values)

    def may_tell(self, access: Access, player: str | None) -> bool:
        """Without a player it is a designer who asks, and may see everything."""
        return player is None or access.allows(player, share_speech=self.rules.society.share_speech)

    def addressing(self, listener: str) -> Teller:
        return replace(self.teller, listener=listener)


class Turn(Npc):
    def __init__(self, profile: Profile, records: Records, now: int, cast: People) -> None:
        super().__init__(profile, records, now, cast)
        self.timers: list[Timer] = []
        self.outputs: list[Output] = []
        self.deeds: list[Event] = []
        """Events of its own making. It lives through them in this turn, and the world tells the others."""
        self.deeds_lived = 0
        self.unsaid: list[str] = []
        """Events of which it calls off the tellings that it has yet to make."""
        self.reply: Reply | None = None
        self.aside: AsideView | None = None
        self.directions: dict[str, Direction] = {}
        """For the outputs that a language model may reword, by their ids."""

    def call_off_tellings(self, event: str) -> None:
        self.unsaid.append(event)
        self.timers = [
            each
            for each in self.timers
            if not (isinstance(each.message, Hear) and each.message.story.id == event)
        ]

    def send_later(self, due: int, message: Timed, label: str, to: str | None = None) -> int:
        """Returns when it will arrive: never within this moment, so that one moment's inputs can overlap."""
        due = max(due, self.now + 1)
        self.timers.append(Timer(due, to or self.id, f"{message.type}/{label}", message))
        return due
