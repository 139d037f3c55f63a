"""One NPC's memory at one moment: the weight and clarity of what it holds. Nothing here writes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import exp

from townsfolk.memory.base.calendar import Calendar
from townsfolk.memory.base.records import Circle, Query, R, Records, position
from townsfolk.memory.base.units import DAY, clamp, fingerprint, halved
from townsfolk.memory.base.words import terms
from townsfolk.memory.model.memories import Access, Clarity, Hold, Line, Memory, Scores, WeightClass
from townsfolk.memory.model.settings import ImportanceRules, MemoryRules

_BY_STEPS: tuple[Clarity, ...] = ("trace", "fuzzy", "clear")
_OF_PLAYERS = (Circle.WEIGHTY, Circle.PASSING)
WORDS_SOUGHT = 8
DEEDS_FOR_A_WORD = 5


def memory_id(seed: int, owner: str, *origin: object) -> str:
    return "m-" + fingerprint(seed, owner, *origin)


@dataclass(slots=True)
class Keeper:
    owner: str
    seed: int
    records: Records
    rules: MemoryRules
    calendar: Calendar
    now: int
    _anchors: dict[str, list[Memory]] = field(default_factory=dict)

    def id_for(self, *origin: object) -> str:
        return memory_id(self.seed, self.owner, *origin)

    def of_event(self, event: str) -> Memory | None:
        return self.records.get(Memory, self.id_for(event))

    def held(self, memory_id: str) -> Memory | None:
        """A memory, or the line that outlasted it."""
        if memory := self.records.get(Memory, memory_id):
            return memory
        line = self.records.get(Line, memory_id)
        return line.as_memory(self.owner) if line else None

    def causes(self, memory: Memory) -> list[Memory]:
        """What led to it, nearest first, as far back as this NPC knows."""
        chain = {memory.id: memory}
        while memory.cause and (cause := self.held(self.id_for(memory.cause))) and cause.id not in chain:
            memory = chain[cause.id] = cause
        return list(chain.values())[1:]

    def in_mind(
        self, players: Iterable[str], line: str = "", *, tags: tuple[str, ...] = (), since: int | None = None
    ) -> list[Memory]:
        """Oldest first: all about these players or none; of others, the latest and what the line mentions."""
        queries = [
            Query(circle=Circle.COMMON, tags=tags, since=since),
            *(Query(subject=player, tags=tags, since=since) for player in players),
        ]
        found = [each for query in queries for each in self.records.find(Memory, query)]
        wanted = Query(tags=tags, since=since)
        others = (*self.talked_of(Memory), *self.mentioned_in(line))
        found += (each for each in others if wanted.admits(each.filing()))
        return sorted({each.id: each for each in found}.values(), key=position)

    def talked_of(self, kind: type[R]) -> list[R]:
        """What is about players and may come up with others. However many there are, it is a bounded few."""
        latest = self.rules.recall.of_other_players
        queries = (Query(circle=circle, latest=latest) for circle in _OF_PLAYERS)
        return [each for query in queries for each in self.records.find(kind, query)]

    def mentioned_in(self, line: str) -> list[Memory]:
        """Players' deeds, however old, whose victim, thing or detail shares a word with it. A bounded few."""
        words = sorted(dict.fromkeys(terms(line)), key=len, reverse=True)[:WORDS_SOUGHT]
        queries = (
            Query(circle=circle, word=f" {word} ", latest=DEEDS_FOR_A_WORD)
            for word in words
            for circle in _OF_PLAYERS
        )
        return [each for query in queries for each in self.records.find(Memory, query)]

    def player_time(self, span: int) -> int:
        """A span of a player's life, in world time."""
        return max(1, span * self.rules.player_day // DAY) if span else 0

    def paced(self, span: int, access: Access) -> int:
        """What concerns a player ages at the pace of that player's life."""
        return self.player_time(span) if access.players else span

    def first_weight(
        self, weight_class: WeightClass, stake: float, emotion: float, closeness: float
    ) -> float:
        rules = self.rules.weight
        start = rules.curves.of(weight_class).start * stake
        # Closeness is scaled by the start, or a sister's every greeting would be heavy.
        raised = rules.emotion_boost * emotion + rules.closeness_boost * closeness * start
        return round(clamp(start + (1 - start) * raised), 3)

    def weight(self, memory: Memory) -> float:
        if memory.status == "open" or memory.locked:
            return memory.first_weight
        curve = self.rules.weight.curves.of(memory.weight_class)
        half_life = self.paced(curve.half_life, memory.access)
        resolved_at = self.now if memory.resolved_at is None else memory.resolved_at
        left = 1.0 if curve.held else halved(resolved_at - memory.at, half_life)
        if memory.status == "mended" and not curve.held:
            half_life = self.paced(self.rules.weight.mended_half_life, memory.access)
        return round(memory.first_weight * left * halved(self.now - resolved_at, half_life), 3)

    def anchors(self, person: str) -> list[Memory]:
        """The heaviest memories about someone, with all that are locked; heaviest first."""
        if person not in self._anchors:
            held = self.records.find(Memory, Query(subject=person, tags=("recent", "long_term")))
            held.sort(key=self.weight, reverse=True)
            limit = self.rules.weight.anchors
            self._anchors[person] = held[:limit] + [memory for memory in held[limit:] if memory.locked]
        return self._anchors[person]

    def retention(self, memory: Memory) -> float:
        """R, from 1 down to 0."""
        return 1.0 if self._never_blurs(memory) else self._faded(memory.hold, memory.access)

    def clarity(self, memory: Memory) -> Clarity:
        rules, retention = self.rules.clarity, self.retention(memory)
        steps = (retention > rules.clear_above) + (retention >= rules.trace_below)
        outdated = memory.status == "superseded" and not memory.locked
        return _BY_STEPS[max(0, steps - outdated)]

    def _faded(self, hold: Hold, access: Access) -> float:
        rules = self.rules.clarity
        base = self.paced(rules.emotional_base if hold.emotional else rules.base, access)
        stability = base * (1 + rules.mention_gain * min(hold.mentions, rules.mentions_counted))
        return exp(-max(self.now - hold.since, 0) / stability)

    def _never_blurs(self, memory: Memory) -> bool:
        if memory.locked or memory.status == "open" or memory.hold.founding:
            return True
        if memory.importance >= self.rules.clarity.always_clear_importance:
            return True
        if memory.tier != "long_term" or memory.digest or not memory.about or memory.about.type != "player":
            return False
        return any(anchor.id == memory.id for anchor in self.anchors(memory.about.id))


def importance(scores: Scores, rules: ImportanceRules) -> float:
    """Only the highest scores count: a death need not touch a want, but one score alone admits nothing."""
    values = (scores.emotion, scores.relevance, scores.novelty, scores.consequence, scores.relationship)
    ranked = zip(rules.shares, sorted(values, reverse=True), strict=False)
    return round(min(1.0, sum(share * value for share, value in ranked)), 3)
