"""The few lines of a meeting that players overhear. They tell only what is really passed on."""

from dataclasses import dataclass, field

from townsfolk.actors.dialogue.policy.stance import tone_toward
from townsfolk.actors.dialogue.rendering.bubbles import typing_time
from townsfolk.actors.model.feed import ExchangeOutput
from townsfolk.actors.model.messages import Event, Hear, Met
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.model.views import ExchangeLine
from townsfolk.actors.relationships.bonds import bond_now
from townsfolk.actors.safety.taboos import taboos_toward
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import SPEECH


def speak_aloud(turn: Turn, met: Met, players: tuple[str, ...], own: Hear | None) -> None:
    """By the one who was sought out, once it has heard the other's news and passed on its `own`."""
    meeting, seeker = met.event, met.event.account.who or ""
    script = _Script(turn, meeting, players)
    kind, tone = meeting.account.kind, tone_toward(turn, bond_now(turn, seeker))
    script.add(seeker, f"{kind}_opening")
    script.add(turn.id, f"chat_answer_{tone}" if kind == "chat" else f"{kind}_answer")
    if met.told:
        script.add(
            turn.id, _response(turn, met.told) if script.tell(seeker, met.told, "news") else "whispered"
        )
    if own and script.tell(turn.id, own, "more_news" if met.told else "news"):
        script.add(seeker, "noted")
    turn.outputs.append(
        ExchangeOutput(
            at=turn.calendar.iso(meeting.at),
            npc=seeker,
            event=meeting.id,
            other=turn.id,
            place=meeting.account.place,
            players=players,
            lines=tuple(script.lines),
            told=tuple(script.told),
        )
    )


@dataclass
class _Script:
    turn: Turn
    meeting: Event
    players: tuple[str, ...]
    lines: list[ExchangeLine] = field(default_factory=list)
    told: list[str] = field(default_factory=list)

    def add(self, speaker: str, form: str, what: str = "") -> None:
        turn = self.turn
        other = turn.name_of(self._other_than(speaker))
        text = turn.drawn_line(
            f"exchange.{form}", f"{self.meeting.id}/{len(self.lines)}", other=other, what=what
        )
        self.lines.append(ExchangeLine(npc=speaker, text=text, delay=typing_time(turn, text)))

    def tell(self, speaker: str, told: Hear, form: str) -> bool:
        """False if it had to be whispered."""
        turn, story = self.turn, told.story
        is_open = story.access.privacy == "open" and story.account.kind != SPEECH
        if not is_open or not all(
            turn.may_tell(story.access, each) and taboos_toward(turn, each).allow_telling(story.account)
            for each in self.players
        ):
            self.add(speaker, "whisper")
            return False
        teller = replace(turn.teller, speaker=speaker, listener=self._other_than(speaker))
        self.add(
            speaker,
            form,
            what=teller.learned(story.account, replace(told.source, chain=told.source.chain[:-1])),
        )
        self.told.append(story.id)
        return True

    def _other_than(self, speaker: str) -> str:
        return next(party.id for party in self.meeting.account.parties if party.id != speaker)


def _response(turn: Turn, told: Hear) -> str:
    memory = turn.memory.of_event(told.story.id)
    # What it keeps quiet, it takes as news.
    if memory is None or memory.access.only is not None:
        return "noted"
    if memory.account.who != told.story.account.who:
        return "doubted"
    if memory.hearing is None or memory.hearing.at < turn.now:
        return "known"
    if memory.valence < 0:
        return "own_case" if memory.account.whom == turn.id else "shocked"
    return "pleased" if memory.valence > 0 else "noted"
