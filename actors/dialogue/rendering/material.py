"""What a reply could draw on. The player must be allowed to hear all of it."""

from collections.abc import Iterator

from townsfolk.actors.dialogue.answering.passages import clauses_in
from townsfolk.actors.dialogue.policy.heard import Heard
from townsfolk.actors.dialogue.rendering.diary_mentions import asked_about, of_yesterday
from townsfolk.actors.model.messages import Cue
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import asks_directly, holds, is_question, is_request_to_tell
from townsfolk.actors.model.state.bond import stored_bond
from townsfolk.actors.model.state.rapport import Rapport
from townsfolk.actors.model.state.tie import closest_first
from townsfolk.actors.relationships.bonds import has_grudge
from townsfolk.actors.safety.care import told_of_danger
from townsfolk.actors.safety.discretion import Discretion
from townsfolk.actors.society.repute import telling_deeds
from townsfolk.memory.base.records import Circle, Query
from townsfolk.memory.base.values import immutable
from townsfolk.memory.base.words import SAME_SHARE, coverage, has_phrase, normalise
from townsfolk.memory.lifecycle.tiers import is_routine
from townsfolk.memory.model.memories import LORE, SPEECH, SUMMARY, Memory
from townsfolk.memory.search.question import unframed

LINES_LEAFED = 10


@immutable
class Option:
    memory: Memory
    situation: str
    """Names the lines that tell it, when it is clear."""
    score: float = 0.0
    asked: bool = False
    words: str | None = None
    """The part of it to tell, in place of the whole."""


def as_repute(memory: Memory) -> Option:
    how = "heard" if memory.source.how == "heard" else "saw"
    return Option(memory, f"{how}_{'well' if memory.valence > 0 else 'ill'}")


def _nearest_part(lore: Memory, text: str) -> str | None:
    return max(clauses_in(lore.gist), key=lambda clause: coverage(text, clause), default=None)


class Material:
    def __init__(self, npc: Npc, rapport: Rapport) -> None:
        self._npc = npc
        self._player = rapport.player
        self._last_told = rapport.last_told
        self._discretion = Discretion(npc, rapport.player)

    def asked_after(self, line: Heard) -> list[Option]:
        """What a question called to mind, best first; but what is outdated comes after what replaced it.

        Lore and the player's own words were weighed already, and come again only when asked for outright.
        """
        options, is_recollection = [], holds("recollection", normalise(line.text)) and not line.answer
        for memory, cue in self._cued(line):
            is_theirs = memory.has_line and memory.account.who == self._player
            if memory.account.kind == LORE:
                if (
                    any(has_phrase(line.text, key) for key in self._npc.lore[memory.id].keys)
                    and not line.answer
                ):
                    options.append(Option(memory, "lore", cue.score, words=_nearest_part(memory, line.text)))
            elif not is_theirs or is_recollection:
                # The nearest memory may be of something else, and must not sound like a yes.
                is_loose = is_recollection and coverage(unframed(line.text), memory.gist) < SAME_SHARE
                situation = "nearest" if is_loose else "asked"
                options.append(Option(memory, situation, cue.score, asks_directly(line.text, memory.gist)))
        return sorted(options, key=lambda option: option.memory.status == "superseded")

    def called_to_mind(self, line: Heard) -> list[Option]:
        """By a remark. If the best is not to be raised just now, the second best is not what it was about."""
        for memory, cue in self._cued(line):
            is_grievance = memory.valence < 0 and not memory.has_line and self._is_old(memory)
            if not cue.direct or is_grievance or not self._is_unsaid(memory):
                break
            if memory.account.kind == LORE:
                return [Option(memory, "lore", cue.score, words=_nearest_part(memory, line.text))]
            return [Option(memory, "reminded", cue.score)]
        return []

    def _cued(self, line: Heard) -> Iterator[tuple[Memory, Cue]]:
        for cue in line.cues:
            if (memory := self._npc.known(cue.id)) and self._may_tell(memory):
                words = memory.account.text or ""
                if not (
                    memory.has_line
                    and (
                        memory.only_asks
                        or is_question(words)
                        or is_request_to_tell(words)
                        or words == line.text
                    )
                ):
                    yield memory, cue

    def own_lines(self) -> list[Memory]:
        """The latest that the player said, and that are worth a mention."""
        npc = self._npc
        lines = npc.records.find(Memory, Query(subject=self._player))
        theirs = (each for each in lines if each.has_line and each.account.who == self._player)
        return [each for each in theirs if self._may_tell(each) and each.valence >= 0][-LINES_LEAFED:]

    def anchors(self) -> Iterator[Option]:
        """The heavy things between the two that have not come up lately."""
        npc = self._npc
        for memory in npc.memory.anchors(self._player):
            if npc.memory.weight(memory) < npc.rules.reply.bring_up_weight:
                return
            if (
                self._may_tell(memory)
                and self._is_unsaid(memory)
                and (situation := self._occasion_for(memory))
            ):
                yield Option(memory, situation)

    def repute(self) -> list[Option]:
        """What the player did to others. Hearsay is put to them once."""
        deeds = (each for each in telling_deeds(self._npc, self._player) if not each.hold.mentions)
        return [as_repute(each) for each in deeds if self._is_unsaid(each) and self._may_tell(each)]

    def heard_of_player(self) -> list[Option]:
        heard = (each for each in self._npc.memory.anchors(self._player) if each.source.how == "heard")
        theirs = (each for each in heard if each.account.who == self._player and self._may_tell(each))
        return [Option(memory, "noted", asked=True) for memory in theirs]

    def deeds_of(self, person: str) -> list[Option]:
        """What someone else has done, to anyone, that says most about them."""
        theirs = (each for each in self._npc.memory.anchors(person) if each.account.who == person)
        deeds = (
            each
            for each in theirs
            if each.valence and each.account.kind != SPEECH and not is_routine(self._npc.memory, each)
        )
        return [Option(memory, "noted", asked=True) for memory in deeds if self._may_tell(memory)]

    def just_told(self) -> Memory | None:
        """The last memory that it spoke of, if that was in this visit."""
        npc = self._npc
        latest = max(reversed(self._last_told), key=self._last_told.__getitem__, default=None)
        if latest is None or npc.now - self._last_told[latest] >= npc.memory.player_time(
            npc.rules.tiers.visit_idle
        ):
            return None
        return npc.memory.held(latest)

    def grounds(self, event: str | None) -> list[Option]:
        """The deed to another that a request was decided by."""
        memory = self._npc.memory.of_event(event) if event else None
        if memory is None or memory.source.how == "lived" or not self._may_tell(memory):
            return []
        return [as_repute(memory)] if memory.valence and memory.account.who == self._player else []

    def own_life(self, *, asked: bool) -> list[Option]:
        """Its own doings with other NPCs of late. Unasked, a mere chat is not worth a mention."""
        npc = self._npc
        lately = Query(circle=Circle.COMMON, since=npc.now - npc.rules.tiers.routine_lasts)
        lived = [
            memory
            for memory in npc.records.find(Memory, lately)
            if memory.source.how == "lived"
            and memory.about
            and memory.about.type == "npc"
            and memory.account.kind != SPEECH
            and self._may_tell(memory)
            and not (memory.account.who == npc.id and memory.valence < 0 and not self._takes_two(memory))
            and (
                asked or (memory.importance >= npc.rules.tiers.filler_importance and self._is_unsaid(memory))
            )
        ]
        lived.sort(key=lambda memory: (not self._is_unsaid(memory), -memory.importance, -memory.at))
        return [Option(memory, "own_life" if asked else "on_my_mind") for memory in lived]

    def grudges(self) -> Iterator[Option]:
        """Wrongs that other NPCs did to it, and that still hurt."""
        npc = self._npc
        for tie in closest_first(npc):
            party = npc.party_of(tie.to)
            if party and party.type == "npc" and has_grudge(npc, stored_bond(npc, tie.to)):
                wrongs = (each for each in npc.memory.anchors(tie.to) if each.account.whom == npc.id)
                sore = (each for each in wrongs if each.valence < 0 and each.status == "active")
                yield from (
                    Option(each, "grudge") for each in sore if self._is_unsaid(each) and self._may_tell(each)
                )

    def grievances(self) -> list[Option]:
        """Old wrongs of the player's that touch a fear, mended or not. An object is the detail to tell."""
        npc, fears = self._npc, set(self._npc.spec.intent.fears)
        held = (
            npc.records.find(Memory, Query(subject=self._player, tags=("recent", "long_term")))
            if fears
            else []
        )
        wrongs = (
            each
            for each in held
            if each.valence < 0 and each.account.who == self._player and self._is_old(each)
        )
        return [
            Option(memory, "grievance_detail" if memory.account.object else "grievance", asked=True)
            for memory in sorted(wrongs, key=npc.memory.weight, reverse=True)
            if fears.intersection(memory.touches) and self._may_tell(memory) and self._is_unsaid(memory)
        ]

    def news(self) -> list[Option]:
        """A wrong that the player has lately suffered; then the weightiest of what befell others."""
        since = self._npc.now - self._npc.memory.player_time(self._npc.rules.reply.news_for)
        lately = [each for each in self._happenings(since) if self._is_unsaid(each)]
        theirs = [
            Option(each, "own_case")
            for each in lately
            if each.account.whom == self._player and each.valence < 0 and each.source.how != "lived"
        ]
        return theirs + [Option(each, "news") for each in lately if self._is_news_to_them(each)]

    def shared_past(self) -> list[Option]:
        """For "do you remember me?": what the player did that weighs most."""
        anchors = self._npc.memory.anchors(self._player)
        deeds = (
            each
            for each in anchors
            if each.account.who == self._player and not is_routine(self._npc.memory, each)
        )
        return [Option(memory, "asked", asked=True) for memory in deeds if self._may_tell(memory)]

    def has_met_before(self, line: Heard) -> bool:
        """Before the visit under way, that is."""
        earlier = self._npc.records.find(
            Memory, Query(subject=self._player, tags=("recent", "long_term", SUMMARY))
        )
        return any(memory.source.how == "lived" and memory.event != line.event for memory in earlier)

    def meanwhile(self, since: int) -> list[Option]:
        return [Option(each, "meanwhile") for each in self._happenings(since) if self._is_news_to_them(each)]

    def _happenings(self, since: int) -> list[Memory]:
        npc = self._npc
        happened = (
            memory
            for memory in npc.memory.in_mind([self._player], since=since)
            if memory.account.kind != SPEECH
            and memory.status != "superseded"
            and memory.importance >= npc.rules.tiers.filler_importance
            and self._may_tell(memory)
        )
        return sorted(happened, key=lambda memory: -memory.importance)

    def _is_news_to_them(self, memory: Memory) -> bool:
        return self._player not in memory.access.players

    def from_diary(self, question: str) -> list[Option]:
        return [
            Option(memory, "diary", asked=True) for memory in asked_about(self._npc, self._player, question)
        ]

    def yesterday(self) -> list[Option]:
        """From its diary, unasked: only what the player had a part in, and never a wrong or a loss."""
        written = of_yesterday(self._npc, self._player)
        theirs = (each for each in written if each.account.who == self._player and each.valence >= 0)
        return [
            Option(memory, "written") for memory in theirs if self._is_unsaid(memory) and not memory.hearing
        ]

    def _may_tell(self, memory: Memory) -> bool:
        is_withheld = (
            memory.digest or (memory.hushed_by and not memory.has_line) or told_of_danger(self._npc, memory)
        )
        return not is_withheld and self._discretion.may_know(memory)

    def _takes_two(self, memory: Memory) -> bool:
        kind = self._npc.rules.kinds.get(memory.account.kind)
        return kind is not None and kind.mutual

    def _is_old(self, memory: Memory) -> bool:
        return self._npc.now - memory.at >= self._npc.memory.player_time(
            self._npc.rules.reply.grievance_after
        )

    def _is_unsaid(self, memory: Memory) -> bool:
        """Unasked, the NPC raises neither what was said a moment ago nor what it raised lately."""
        npc = self._npc
        if memory.tier in ("working", "session") or (memory.has_line and memory.status != "active"):
            return False
        if memory.id not in self._last_told:
            return True
        return npc.now - self._last_told[memory.id] >= npc.memory.player_time(npc.rules.reply.bring_up_again)

    def _occasion_for(self, memory: Memory) -> str | None:
        if memory.account.who != self._player:
            return "own_promise" if memory.status == "open" else None
        if memory.source.how == "heard":
            return None
        if memory.status == "open":
            # One made in speech is asked about when it falls due.
            return None if memory.has_line else "promise_open"
        if memory.status != "active" or (memory.valence < 0 and not memory.has_line and self._is_old(memory)):
            return None
        if memory.account.kind == SPEECH and memory.valence < 0:
            # A loss is asked after, from the agenda, and not quoted back.
            return None
        if memory.account.kind == SPEECH or not memory.valence:
            return "thought_of"
        return "grateful" if memory.valence > 0 else "sore"
