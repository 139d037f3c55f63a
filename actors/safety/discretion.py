"""What an NPC keeps from one player: others' talk, its secrets, and its taboos."""

from townsfolk.actors.model.npc import Npc
from townsfolk.actors.relationships.bonds import bond_now
from townsfolk.actors.safety.taboos import taboos_toward
from townsfolk.memory.base.words import mentions
from townsfolk.memory.model.memories import SPEECH, Memory


class Discretion:
    def __init__(self, npc: Npc, player: str) -> None:
        self.taboos = taboos_toward(npc, player)
        self._npc = npc
        self._player = player
        trusted = bond_now(npc, player).trust >= npc.rules.reply.confide_trust
        self._secrets = () if trusted else npc.spec.intent.secrets

    def may_hear(self, memory: Memory) -> bool:
        account = memory.account
        with_others = any(each.type == "player" and each.id != self._player for each in account.parties)
        # What the NPC said to another player may well repeat what that player said.
        if (
            account.kind == SPEECH
            and with_others
            and account.who != self._player
            and not self._npc.rules.society.share_speech
        ):
            return False
        return self.may_know(memory) and self.taboos.allow_telling(account)

    def may_know(self, memory: Memory) -> bool:
        """What touches a secret is held back until the NPC would confide it, unless the player was there."""
        if not self._npc.may_tell(memory.access, self._player):
            return False
        account = memory.account
        text = " ".join(filter(None, (account.text, account.object, account.place, *memory.touches)))
        is_secret = any(each.about in memory.touches for each in self._secrets) or self.gives_away(text)
        return self._player in memory.access.players or not is_secret

    def gives_away(self, text: str) -> bool:
        least = self._npc.rules.talk.touch_words
        return any(
            mentions(text, each.about, least) or mentions(text, each.truth, least) for each in self._secrets
        )
