"""Who is in a world, and under which rules. Everything is read on demand."""

from collections import ChainMap
from collections.abc import Iterator
from functools import cached_property, lru_cache
from zoneinfo import ZoneInfo

import orjson

from townsfolk.actors.dialogue.understanding.lessons import Example
from townsfolk.actors.model.definition import NpcSpec, RuleOverrides
from townsfolk.actors.model.npc import People, Profile
from townsfolk.actors.model.rules import DEFAULT_RULES, Rules
from townsfolk.actors.model.things import Entry, Gazetteer
from townsfolk.memory.base.calendar import Calendar
from townsfolk.memory.base.records import Query, Records
from townsfolk.memory.base.values import replace
from townsfolk.memory.base.words import has_phrase, openings
from townsfolk.memory.model.lore import WORLD_WIDE, Lore, scope
from townsfolk.memory.model.memories import Party, PartyType
from townsfolk.world.api.errors import NotFound, suggestion
from townsfolk.world.core.state import DESCRIBED, Definition, Departed, FormerName, Listing, Member, Setup

PROFILES_AT_HAND = 20_000
LURKING = "lurking"
"""The type of an NPC's listing under a place where a step of its may wait for a chance."""
VISITING = "visiting"
"""The type of a player's listing."""
WORDS_LOOKED_UP = 60
MOST_NAMESAKES = 3
MOST_NAMED = 16
MOST_SUGGESTIONS = 5
"""Each one reads the whole cast, so a request full of mistakes gets only so many."""


def rules_with(*layers: RuleOverrides) -> Rules:
    """NPCs with the same overrides share one object. Raises pydantic's ValidationError."""
    return _rules_with(orjson.dumps([layer for layer in layers if layer]))


@lru_cache(maxsize=256)
def _rules_with(layers: bytes) -> Rules:
    rules = DEFAULT_RULES
    for layer in orjson.loads(layers):
        rules = rules.overridden(layer)
    return rules


def listings_of(npc: str, spec: NpcSpec) -> list[Listing]:
    places = {spec.place, *(slot.place for slot in spec.schedule)}
    names = [("faction", spec.faction), *(("place", place) for place in places)]
    steps = [step for _, step in spec.intent.steps() if not step.quest]
    names += [(LURKING, place) for place in (*places, *(step.do.place for step in steps)) if steps]
    return [Listing(npc, type, name) for type, name in names if name]


class Roster:
    def __init__(self, records: Records) -> None:
        setup = records.get(Setup, "")
        assert setup, "a world is created with its setup"
        self.records = records
        self.setup = setup
        self.rules = rules_with(setup.rules)
        self.calendar = Calendar(ZoneInfo(setup.timezone))
        self._profiles: dict[str, Profile] = {}
        self._parties: dict[str, Party] = {}
        self._listed: dict[tuple[str, str], list[str]] = {}
        self._examples: tuple[Example, ...] | None = None
        self.gazetteer = Gazetteer(self._named)

    def _named(self) -> Iterator[Entry]:
        for query in (Query(tags=("npc",)), Query(subject=DESCRIBED)):
            yield from (Entry(each.party, each.description) for each in self.records.find(Member, query))

    @cached_property
    def _lore(self) -> dict[str | None, dict[str, Lore]]:
        """By whom it is given to."""
        by_scope: dict[str | None, dict[str, Lore]] = {}
        for lore in self.records.find(Lore):
            by_scope.setdefault(lore.filing().subject, {})[lore.memory_id] = lore
        return by_scope

    @property
    def examples(self) -> tuple[Example, ...]:
        if self._examples is None:
            self._examples = tuple(self.records.find(Example))
        return self._examples

    def forget_examples(self) -> None:
        self._examples = None

    def member(self, who: str) -> Member | None:
        return self.records.get(Member, who)

    def known(self, who: str, type: PartyType) -> Member:
        member = self.member(who)
        if member is None or member.type != type:
            raise NotFound(f"There is no {type} {who!r}.{self.near(who, type)}")
        return member

    def party(self, who: str) -> Party | None:
        if who not in self._parties:
            if (member := self.member(who)) is None:
                return None
            if len(self._parties) >= PROFILES_AT_HAND:
                self._parties.clear()
            self._parties[who] = member.party
        return self._parties[who]

    def is_minor(self, who: str) -> bool:
        member = self.member(who)
        return member is not None and member.minor

    @property
    def cast(self) -> People:
        return People(self.party, self.is_minor, self.players_named)

    def players_named(self, text: str) -> tuple[str, ...]:
        """By their whole names; failing that, by their first."""
        found = []
        for word in openings(text)[:WORDS_LOOKED_UP]:
            alike = self.records.find(Member, Query(subject=word, tags=("player",)))
            found += [each for each in alike if has_phrase(text, each.name)] or alike[:MOST_NAMESAKES]
        return tuple(each.id for each in found[:MOST_NAMED])

    def put_member(self, member: Member) -> None:
        if (earlier := self.member(member.id)) and earlier.place and earlier.place != member.place:
            self.records.drop(Listing(member.id, VISITING, earlier.place))
            self._listed.pop((VISITING, earlier.place), None)
        if member.place:
            self.records.put(Listing(member.id, VISITING, member.place))
            self._listed.pop((VISITING, member.place), None)
        self.records.put(member)
        self._parties.pop(member.id, None)
        self.gazetteer.put(Entry(member.party, member.description))

    def is_living_npc(self, who: str) -> bool:
        member = self.member(who)
        return member is not None and member.is_living_npc

    def npc_ids(self) -> list[str]:
        return [member.id for member in self.records.find(Member, Query(tags=("npc",)))]

    def listed(self, type: str, name: str) -> list[str]:
        """The NPCs of a faction, those who are ever at a place, or the players who are visiting it."""
        if (type, name) not in self._listed:
            listings = self.records.find(Listing, Query(subject=name, tags=(type,)))
            if not listings:
                return []
            self._listed[type, name] = [listing.npc for listing in listings]
        return self._listed[type, name]

    def near(self, wrong: str, *types: str) -> str:
        """Suggests ids. The usual slip is to give a name where the id is wanted."""
        members = self.records.find(Member, Query(tags=types))
        named = [member.id for member in members if member.name.casefold() == wrong.casefold()]
        return (
            f" Did you mean {named[0]!r}?" if named else suggestion(wrong, (member.id for member in members))
        )

    def profile(self, npc: str) -> Profile:
        if profile := self._profiles.get(npc):
            return profile
        definition = self.records.get(Definition, npc)
        if definition is None:
            raise NotFound(f"There is no NPC {npc!r}.{self.near(npc, 'npc') or ' Define it first.'}")
        if len(self._profiles) >= PROFILES_AT_HAND:
            self._profiles.clear()
        setup, spec = self.setup, definition.spec
        rules = rules_with(setup.rules, spec.rules) if spec.rules else self.rules
        scopes = dict.fromkeys((scope(npc=npc), scope(faction=spec.faction), WORLD_WIDE))
        lore = ChainMap(*(self._lore[each] for each in scopes if each in self._lore))
        self._profiles[npc] = Profile(
            npc,
            spec,
            rules,
            setup.seed,
            setup.language,
            self.calendar,
            lore,
            self.gazetteer,
            self._earlier_lives(npc),
        )
        return self._profiles[npc]

    def define(self, npc: str, spec: NpcSpec) -> None:
        if earlier := self.records.get(Definition, npc):
            for listing in listings_of(npc, earlier.spec):
                self.records.drop(listing)
        for listing in listings_of(npc, spec):
            self.records.put(listing)
        member = self.member(npc) or Member(npc, "npc", spec.name)
        self.put_member(replace(member, name=spec.name, faction=spec.faction))
        self.records.put(Definition(npc, spec))
        self._profiles.pop(npc, None)
        self._listed.clear()

    def remove(self, npc: str) -> None:
        spec = self.profile(npc).spec
        self.records.put(Departed(self.known(npc, "npc").party, self._earlier_lives(npc) + 1))
        former_names = self.records.find(FormerName, Query(npc))
        for record in (*listings_of(npc, spec), *former_names, Definition(npc, spec), self.known(npc, "npc")):
            self.records.drop(record)
        self.gazetteer = Gazetteer(self._named)
        self._parties.pop(npc, None)
        self._profiles.clear()
        self._listed.clear()

    def party_ever(self, who: str) -> Party | None:
        """Also of a deleted NPC, for telling of the past."""
        return self.party(who) or (gone.party if (gone := self.records.get(Departed, who)) else None)

    def _earlier_lives(self, npc: str) -> int:
        return gone.lives if (gone := self.records.get(Departed, npc)) else 0
