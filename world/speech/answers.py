"""Finding what answers a player's line: the embedder's part before the step, and the choice within it."""

from collections.abc import Iterable
from typing import NamedTuple

from townsfolk.actors.dialogue.answering.choice import answer_to
from townsfolk.actors.dialogue.answering.inquiry import MOST_TOLD, Inquiry
from townsfolk.actors.dialogue.answering.passages import clauses_in
from townsfolk.actors.dialogue.answering.told import without_lead_in
from townsfolk.actors.dialogue.understanding.chances import Sense
from townsfolk.actors.dialogue.understanding.concerns import Likeness
from townsfolk.actors.model.messages import Answer
from townsfolk.actors.model.purport import Move
from townsfolk.memory.model.memories import Account
from townsfolk.memory.search.ranking import Meaning
from townsfolk.world.core.writer import Writer
from townsfolk.world.search.lens import Lens
from townsfolk.world.search.recall import Recaller


class Asked(NamedTuple):
    npc: str
    account: Account
    move: Move | None
    meaning: Meaning | None


class Answers:
    """For one request."""

    def __init__(self, writer: Writer, recaller: Recaller) -> None:
        self._writer = writer
        self._recaller = recaller
        self._lens: Lens | None = None
        self._senses: dict[str, Sense] = {}
        self._likeness = Likeness(None)

    async def prepare(self, lens: Lens, asked: Asked, earlier: Iterable[str]) -> None:
        """`earlier` are the request's own lines to this NPC, which it has not heard yet."""
        self._lens = lens
        texts = (await self._inquiry(asked)).texts
        texts.update([without_lead_in(each) for line in earlier for each in clauses_in(line)][-MOST_TOLD:])
        self._senses |= await lens.embedding.sense(texts - {""}, lens.embedding.reader)
        self._likeness = await lens.embedding.likeness()

    async def find(self, asked: Asked) -> Answer | None:
        """In the step. It waits for no model."""
        inquiry = await self._inquiry(asked)
        step = self._writer.step
        npc, player = step.glance_at(asked.npc), step.roster.member(asked.account.who or "")
        mode = (player.memory_mode if player else None) or npc.rules.memory_mode
        return answer_to(npc, inquiry, self._senses, self._likeness, mode)

    async def _inquiry(self, asked: Asked) -> Inquiry:
        npc, player, text = asked.npc, asked.account.who or "", asked.account.text or ""
        nearest = await self._recaller.nearest(npc, player, text, asked.meaning, self._lens)
        return Inquiry.of(self._writer.step.glance_at(npc), player, text, asked.move, nearest)
