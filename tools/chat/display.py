"""What a chat prints. All but the NPC's words is set off, as an aside."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import typer

from townsfolk.actors.model.feed import BondOutput, Output, PromiseOutput, WantOutput
from townsfolk.actors.model.fields import CONTROL_CHARACTER, Language
from townsfolk.actors.model.views import BondView, MemoryView, MindView, PromiseView, Reply, Speech
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.memory.base.data_files import table_in
from townsfolk.world.api.answers import NpcView

MOST_SHOWN = 10
REASONS_SHOWN = 5

_WORDING = table_in(__package__, "chat.toml")


class Display:
    def __init__(self, language: Language, names: Mapping[str, str]) -> None:
        self._language = language
        self._names = names

    def words(self, form: str, /, **values: object) -> str:
        return str(_WORDING[self._language][form]).format(**values)

    def say(self, form: str, /, **values: object) -> None:
        self.aside(self.words(form, **values))

    def aside(self, text: str) -> None:
        for line in text.splitlines():
            typer.secho(f"    {CONTROL_CHARACTER.sub(' ', line)}", dim=True)

    def name_for(self, player: str) -> str:
        return self.words("guest") if player == "guest" else player

    def welcome(self, npc: NpcView, now: str) -> None:
        self.cast([npc])
        self.time(now)
        self.say("welcome")

    def cast(self, npcs: Sequence[NpcView]) -> None:
        for npc in npcs:
            self.say("npc", name=npc.name, id=npc.id, persona=npc.persona or "")

    def time(self, iso: str) -> None:
        self.aside(f"[{self._time(iso)}]")

    def speech(self, npc: str, speech: Speech) -> None:
        name = self._names.get(npc, npc)
        for line in speech.lines:
            typer.echo(
                typer.style(self.words("speaker", name=name), bold=True)
                + CONTROL_CHARACTER.sub(" ", line.text)
            )
        if speech.action:
            self.say("action", action=speech.action)
        if isinstance(speech, Reply) and not speech.lines:
            self.say(speech.status, name=name, due=self._time(speech.due) if speech.due else "")

    def why(self, speech: Speech) -> None:
        if speech.stance:
            self.say("decision", stance=speech.stance, manner=speech.manner, voice=speech.voice)
        for reason in speech.reasons:
            self.aside(f"- {reason.text}")
        for memory in speech.recalled:
            self.say("recalled", text=memory.text)

    def change(self, output: Output, npc: str, player: str) -> None:
        if output.npc != npc:
            return
        if isinstance(output, BondOutput) and output.toward == player:
            self.say("bond_changed", why=output.reason.text, trust=output.trust)
        elif isinstance(output, PromiseOutput) and player in (output.promise.by, output.promise.to):
            self.promises([output.promise])
        elif isinstance(output, WantOutput):
            self.aside(output.reason.text)

    def bond(self, bond: BondView) -> None:
        self.say("bond", trust=bond.trust, affection=bond.affection, familiarity=bond.familiarity)
        for reason in bond.reasons[-REASONS_SHOWN:]:
            self.aside(f"- {reason.text}")

    def mind(self, mind: MindView) -> None:
        comma = phrase(self._language, "word.comma")
        self.aside(
            comma.join(
                f"{phrase(self._language, f'word.{name}')} {value:.2f}" for name, value in mind.feelings
            )
        )
        for reason in mind.reasons[-REASONS_SHOWN:]:
            self.aside(f"- {reason.text}")
        agenda = [self.words(f"matter_{item.matter}") for item in mind.agenda]
        self.say(
            "mind",
            wants=comma.join(mind.wants) or self.words("none"),
            agenda=comma.join(agenda) or self.words("none"),
        )

    def memories(self, memories: Sequence[MemoryView]) -> None:
        for memory in sorted(memories, key=lambda memory: -memory.weight)[:MOST_SHOWN]:
            self.say(
                "memory",
                text=memory.text,
                weight=memory.weight,
                clarity=phrase(self._language, f"word.{memory.clarity}"),
            )
        if not memories:
            self.say("none")

    def promises(self, promises: Sequence[PromiseView]) -> None:
        for promise in promises[-MOST_SHOWN:]:
            due = self._time(promise.due) if promise.due else self.words("none")
            self.say(
                "promise",
                status=phrase(self._language, f"brief.mark.{promise.status}"),
                text=promise.text,
                due=due,
            )
        if not promises:
            self.say("none")

    def _time(self, iso: str) -> str:
        moment = datetime.fromisoformat(iso)
        return f"{phrase(self._language, f'weekday.{moment.isoweekday()}')} {moment:%Y-%m-%d %H:%M}"
