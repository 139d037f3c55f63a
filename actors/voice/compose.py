"""Putting a reply together from the NPC's decisions and its memory."""

from dataclasses import dataclass, field, replace

from townsfolk.actors.bonds import bond_now, stored_bond
from townsfolk.actors.npc import Turn
from townsfolk.actors.recollection import behind, hit
from townsfolk.actors.speech.cues import asks_after_health, asks_name, is_question
from townsfolk.actors.stance import Decision, Heard, manner_toward, take_stance
from townsfolk.actors.views import Hit, SpokenLine, Stance
from townsfolk.actors.voice.lines import LinePicker, Rapport
from townsfolk.actors.wording.memories import time_ago, topic_of
from townsfolk.memory.keeper import clearer
from townsfolk.memory.model import SPEECH, Clarity, Memory, Party, Reason
from townsfolk.memory.records import Query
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
        rapport = turn.records.get(Rapport, player.id) or Rapport(player.id)
        again_after = turn.memory.player_time(turn.rules.reply.bring_up_again)
        self._brought_up = {key: at for key, at in rapport.brought_up.items() if turn.now - at < again_after}
        self._picker = LinePicker(turn, manner_toward(turn, self._bond), rapport.used, heard[-1].event)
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
        self._turn.records.put(Rapport(self._player.id, self._picker.used, self._brought_up))
        return self._result

    def _say(self, situation: str, **values: object) -> None:
        names = {"name": self._teller.name_of(self._player), "me": self._turn.spec.name}
        self._result.lines.append(self._picker.pick(situation, **names, **values))

    def _explain(self, delay: Delay) -> None:
        if delay.activity:
            self._say("late.activity", activity=delay.activity)
        else:
            self._say("late.grudge" if delay.grudge else "late.busy")
        since = self._turn.records.find(Memory, Query(since=delay.since))
        news = [
            memory
            for memory in since
            if self._may_tell(memory) and memory.account.kind != SPEECH and memory.about != self._player
        ]
        worth_telling = [
            memory for memory in news if memory.importance >= self._turn.rules.tiers.filler_importance
        ]
        if worth_telling:
            self._tell("meanwhile", max(worth_telling, key=lambda memory: memory.importance), "clear")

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
            self._bring_up_anchor()
        elif decision.situation != "remark" or not self._draw_on_memory(line, asked=False):
            self._say(decision.situation, subject=decision.subject)

    def _answer_question(self, line: Heard) -> None:
        if asks_name(line.text):
            self._say("own_name")
        elif asks_after_health(line.text):
            self._say("health")
            self._bring_up_anchor()
        elif not self._draw_on_memory(line, asked=True):
            self._say("question")

    def _draw_on_memory(self, line: Heard, *, asked: bool) -> bool:
        turn = self._turn
        for cue in line.cues:
            memory = behind(turn, cue)
            if memory is None or not self._may_tell(memory):
                continue
            if memory.has_line and (
                is_question(memory.account.text or "") or memory.account.text == line.text
            ):
                continue
            if not asked and (memory.tier in ("working", "session") or memory.id in self._brought_up):
                continue
            clarity = turn.memory.clarity(memory) if line.mode == "human" else "clear"
            self._tell(
                "asked" if asked else "reminded", memory, clearer(clarity) if asked else clarity, cue.score
            )
            return True
        return False

    def _bring_up_anchor(self) -> None:
        keeper = self._turn.memory
        for memory in keeper.anchors(self._player.id):
            if keeper.weight(memory) < self._turn.rules.reply.bring_up_weight:
                return
            unsaid = memory.id not in self._brought_up and self._may_tell(memory)
            if unsaid and memory.account.who == self._player.id and keeper.clarity(memory) == "clear":
                self._tell(_anchor_situation(memory), memory, "clear")
                return

    def _may_tell(self, memory: Memory) -> bool:
        return not memory.digest and self._turn.may_tell(memory.access, self._player.id)

    def _tell(self, situation: str, memory: Memory, clarity: Clarity, score: float = 0.0) -> None:
        turn, teller = self._turn, self._teller
        when = time_ago(turn.language, turn.now - memory.at, turn.memory.paced(DAY, memory.access))
        if clarity == "clear":
            what = teller.learned(memory.account, memory.source)
            self._say(f"memory.{situation}", what=what, when=when)
        elif clarity == "fuzzy":
            self._say("memory.fuzzy", what=topic_of(teller, memory))
        else:
            self._say("memory.trace")
        self._brought_up[memory.id] = turn.now
        self._result.players.update(memory.access.players)
        self._result.recalled.append(hit(turn, memory, score, clarity))
        self._result.reasons.append(turn.reason("recalled", memory.event, clarity=teller.word(clarity)))


def _anchor_situation(memory: Memory) -> str:
    if memory.status in ("open", "broken"):
        return f"promise_{memory.status}"
    if memory.account.kind == SPEECH or not memory.valence:
        return "thought_of"
    return "grateful" if memory.valence > 0 else "sore"
