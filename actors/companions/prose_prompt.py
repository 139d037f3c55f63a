"""Asking a language model to put a diary's or a story's paragraphs in better words, one for one."""

from collections.abc import Sequence
from typing import Literal

from townsfolk.actors.dialogue.prompts.items import as_text
from townsfolk.actors.dialogue.prompts.portrait import voice_of
from townsfolk.actors.dialogue.prompts.reply_prompt import rows_from
from townsfolk.actors.dialogue.prompts.shape import ChatMessage
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.actors.safety.taboos import Taboos, taboos_toward
from townsfolk.memory.base.values import immutable

TEMPERATURE = 0.7
NO_PLAYER = ""


@immutable
class Rewriting:
    """The model is shown the drafts and who the NPC is, and nothing else that it knows."""

    npc: Npc
    drafts: tuple[str, ...]
    messages: tuple[ChatMessage, ...]
    taboos: Taboos

    def read(self, text: str) -> list[str]:
        rows = rows_from(self.npc, text, self.drafts, self.taboos)
        if len(rows) != len(self.drafts):
            raise ValueError(f"it has {len(rows)} paragraphs in place of {len(self.drafts)}.")
        return rows


def rewriting(
    npc: Npc, task: Literal["diary", "story"], drafts: Sequence[str], player: str = NO_PLAYER
) -> Rewriting:
    language = npc.language
    orders = (
        phrase(language, f"brief.rewrite.{task}", me=npc.spec.name),
        *filter(None, [npc.spec.persona]),
        *voice_of(npc, player),
        phrase(language, "brief.rewrite.rule", count=len(drafts)),
    )
    messages = (
        ChatMessage(role="system", content="\n".join(map(as_text, orders))),
        ChatMessage(role="user", content="\n".join(map(as_text, drafts))),
    )
    return Rewriting(npc, tuple(drafts), messages, taboos_toward(npc, player))
