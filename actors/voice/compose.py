"""Putting a reply together from the NPC's decisions and its memory."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from townsfolk.actors.bonds import bond_now, stored_bond
from townsfolk.actors.mood import colour_of
from townsfolk.actors.npc import Turn
from townsfolk.actors.recollection import hit
from townsfolk.actors.speech.cues import asks_for
from townsfolk.actors.stance import Decision, Heard, manner_toward, take_stance
from townsfolk.actors.views import Hit, SpokenLine, Stance, Telling
from townsfolk.actors.voice.lines import LinePicker
from townsfolk.actors.voice.material import Material, Option
from townsfolk.actors.voice.rapport import Rapport, rapport_with
from townsfolk.actors.wording.memories import time_ago, topic_of
from townsfolk.memory.facts import LIKES, Fact
from townsfolk.memory.model import Party, Reason
from townsfolk.memory.telling import Candidate, Told, select
from townsfolk.memory.units import DAY

# Nothing is said to these once something weightier in the same reply has been answered.
_SMALL_TALK = ("greeting", "remark")


@dataclass(frozen=True, slots=True)
class Delay:
    since: int
    activity: str | None = None
    grudge: bool = False


@dataclass(slots=True)
class Composition:
    stance: Stance = "answer"
    lines: list[SpokenLine] = field(default_factory=list)
    recalled: list[Hit] = field(default_factory=list)
    reasons: list[Reason] = field(default_factory=list)
    telling: Telling | None = None
    quotes: list[str] = field(default_factory=list)
    """The memories whose content it repeats."""
    players: set[str] = field(default_factory=set)
    """The players that its content stems from."""


def compose(turn: Turn, player: Party, heard: tuple[Heard, ...], delay: Delay | None) -> Composition:
    return _Composer(turn, player, heard).compose(delay)


class _Composer:
    def __init__(self, turn: Turn, player: Party, heard: tuple[Heard, ...]) -> None:
        self._turn = turn
        self._player = player
        self._heard = heard
        self._bond = bond_now(turn, player.id)
        self._teller = turn.addressing(player.id)
        self._rapport = rapport_with(turn, player.id)
        self._material = Material(turn, self._rapport)
        self._picker = LinePicker(turn, manner_toward(turn, self._bond), self._rapport.used, heard[-1].event)
        self._told: list[Told] = []
        self._result = Composition()

    def compose(self, delay: Delay | None) -> Composition:
        decided = [(line, take_stance(self._turn, line, self._bond)) for line in self._heard]
        decided = [each for each in decided if each[1].situation not in _SMALL_TALK] or decided[-1:]
        stances = [decision.stance for _, decision in decided]
        self._result.stance = next((each for each in reversed(stances) if each != "answer"), "answer")

        if delay:
            self._explain(delay)
        if self._bond.days_away and decided[0][1].situation != "distress":
            self._notice_return()
        answered = set()
        for line, decision in decided:
            self._result.reasons.append(decision.reason)
            topic = (decision.situation, line.text if decision.situation == "question" else decision.subject)
            if topic not in answered:
                answered.add(topic)
                self._respond(line, decision)
        self._take_note()
        return self._result

    def _take_note(self) -> None:
        told = {each.memory.id: self._turn.now for each in self._told}
        self._turn.records.put(
            Rapport(self._player.id, self._picker.used, self._rapport.last_told | told, tuple(told))
        )
        clarities = [each.clarity for each in self._told]
        self._result.telling = Telling(
            mode=self._heard[-1].mode,
            clear=clarities.count("clear"),
            fuzzy=clarities.count("fuzzy"),
            trace=clarities.count("trace"),
            highest_retention=max((round(each.retention, 3) for each in self._told), default=None),
        )

    def _say(self, situation: str, **values: object) -> None:
        told_name = self._material.name()
        name = told_name.latest.value if told_name else self._teller.name_of(self._player)
        self._result.lines.append(self._picker.pick(situation, name=name, me=self._turn.spec.name, **values))

    def _explain(self, delay: Delay) -> None:
        if delay.activity:
            self._say("late.activity", activity=delay.activity)
        else:
            self._say("late.grudge" if delay.grudge else "late.busy")
        self._tell_one(self._material.meanwhile(delay.since))

    def _notice_return(self) -> None:
        days = self._bond.days_away
        self._say("returned", days=days)
        self._result.reasons.append(self._turn.reason("returned", self._heard[0].event, days=days))
        self._turn.records.put(replace(stored_bond(self._turn, self._player.id), days_away=0))

    def _respond(self, line: Heard, decision: Decision) -> None:
        if decision.situation == "question":
            self._answer_question(line)
        elif decision.situation == "greeting":
            if not self._result.lines:
                self._say("greeting")
            self._tell_one(self._material.anchors())
        elif decision.situation != "remark" or not self._tell_one(self._material.cued(line, asked=False)):
            self._say(decision.situation, subject=decision.subject)

    def _answer_question(self, line: Heard) -> None:
        situation, facts = self._material.facts_asked_for(line.text)
        if facts:
            self._tell_facts(situation, facts)
        elif asks_for("name", line.text):
            self._say("own_name")
        elif asks_for("health", line.text):
            self._say("health")
            self._tell_one(self._material.anchors())
        elif asks_for("acquaintance", line.text):
            if not self._tell_one(self._material.shared_past()):
                self._say("acquainted" if self._material.has_met_before(line) else "unacquainted")
        elif tie := self._material.tie_asked_about(line.text):
            self._say("tie", who=self._teller.names(tie.to), label=tie.label)
        elif not self._tell_one(self._material.cued(line, asked=True)):
            self._say("question")

    def _tell_facts(self, situation: str, facts: list[Fact]) -> None:
        values = (
            fact.key.removeprefix(LIKES) if fact.key.startswith(LIKES) else str(fact.latest.value)
            for fact in facts
        )
        self._say(situation, value=self._teller.word("list").join(values))
        for fact in facts:
            self._result.reasons.append(self._turn.reason("fact", fact.latest.event, key=fact.key))
            self._result.quotes.append(self._turn.memory.id_for(fact.latest.event))

    def _tell_one(self, options: Iterable[Option]) -> bool:
        """The first that the rules of telling allow, beside what this reply has told already."""
        keeper, mode = self._turn.memory, self._heard[-1].mode
        by_id = {option.memory.id: option for option in options}
        candidates = [Candidate(option.memory, option.asked) for option in by_id.values()]
        allowed = select(keeper, candidates, mode, self._rapport.last_told, already=self._told)
        # A reply to several lines might yet turn to something clear, which would rule a trace out.
        allowed = [each for each in allowed if each.clarity != "trace" or len(self._heard) == 1]
        if allowed:
            self._tell(by_id[allowed[0].memory.id], allowed[0])
        return bool(allowed)

    def _tell(self, option: Option, told: Told) -> None:
        turn, teller, memory = self._turn, self._teller, told.memory
        if told.clarity == "clear":
            when = time_ago(turn.language, turn.now - memory.at, turn.memory.paced(DAY, memory.access))
            situation = (
                "outdated"
                if memory.status == "superseded" and memory.account.who == self._player.id
                else option.situation
            )
            self._say(f"memory.{situation}", what=teller.learned(memory.account, memory.source), when=when)
        elif told.clarity == "fuzzy":
            self._say("memory.fuzzy", what=topic_of(teller, memory, colour_of(turn), self._heard[-1].text))
        else:
            self._say("memory.trace")
        self._told.append(told)
        self._result.quotes.append(memory.id)
        self._result.players.update(memory.access.players)
        self._result.recalled.append(hit(turn, memory, option.score, told.clarity, self._heard[-1].text))
        self._result.reasons.append(turn.reason("recalled", memory.event, clarity=teller.word(told.clarity)))
