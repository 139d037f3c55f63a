"""A dishonest teller shades a story to suit itself. Every lie that is told is recorded."""

from typing import ClassVar

from townsfolk.actors.model.messages import Event
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.state.tie import closest_first
from townsfolk.actors.model.state.wants import wants_now
from townsfolk.actors.model.views import Shading
from townsfolk.actors.model.wording.accounts import gist_of
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.actors.perception.claims import is_known_dead
from townsfolk.actors.society.motives import Leaning, leaning_toward, wish_for_glory
from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.units import clamp
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.base.words import has_phrase
from townsfolk.memory.lifecycle.edits import restrict, with_reason
from townsfolk.memory.model.memories import Account, Memory, Party, Reason


@immutable
class Lie(Record):
    shelf: ClassVar[str] = "lie"

    event: str
    how: Shading
    account: Account
    """As the liar tells it."""
    intensity: float
    reason: Reason
    at: int

    def filing(self) -> Filing:
        return Filing(self.event, at=self.at)


def is_dishonest(npc: Npc) -> bool:
    return npc.spec.intent.honesty < npc.rules.reply.honest_from


def is_own_misdeed(npc: Npc, story: Event) -> bool:
    return story.account.who == npc.id and npc.kind_of(story).harmful


def lie_about(npc: Npc, event: Event, memory: Memory) -> Lie | None:
    """Only an open deed can be shaded, and only by a teller with something to gain."""
    kind, actor = npc.kind_of(event), event.account.actor
    if not is_dishonest(npc) or event.reading or event.promise or event.access.privacy != "open":
        return None
    if not (actor and event.intensity and kind.trust + kind.affection):
        return None
    if npc.draw("shade", event.id) < npc.spec.intent.honesty:
        return None
    teller = _Shader(npc, event, memory)
    lie = teller.of_wrong(actor) if kind.harmful else teller.of_kindness(actor)
    return lie if lie and (lie.account, lie.intensity) != (event.account, event.intensity) else None


def told_with(npc: Npc, event: Event, lie: Lie) -> Event:
    story = replace(event, intensity=lie.intensity, shaded_by=(*event.shaded_by, npc.id))
    if lie.account == event.account:
        return story
    named = (party.id for party in lie.account.parties if party.type == "player")
    return replace(
        story,
        account=lie.account,
        gist=gist_of(lie.account, npc.rules.kinds, npc.language),
        access=replace(event.access, players=tuple(dict.fromkeys((*event.access.players, *named)))),
        # The facts that came with the event would give the truth away.
        claims=(),
    )


def commit_to(turn: Turn, lie: Lie) -> None:
    if turn.records.get(Lie, lie.event):
        return
    turn.records.put(replace(lie, at=turn.now))
    if memory := turn.memory.of_event(lie.event):
        turn.records.put(memory := with_reason(memory, lie.reason))
        keep_hidden(turn, memory)


def hides(npc: Npc, memory: Memory) -> bool:
    """A wrong that it did behind someone's back, or a deed of which it has changed who did it."""
    account, kind = memory.account, npc.rules.kinds.get(memory.account.kind)
    if account.who == npc.id and account.unnoticed and kind and kind.harmful:
        return True
    lie = npc.records.get(Lie, memory.event or "")
    return lie is not None and lie.account.who != account.who


def keep_hidden(turn: Turn, memory: Memory) -> None:
    """From every player who was not there."""
    if hides(turn, memory):
        restrict(turn.memory, memory, memory.access.players)


@immutable
class _Shader:
    npc: Npc
    event: Event
    memory: Memory

    def of_wrong(self, actor: Party) -> Lie | None:
        if actor.id == self.npc.id:
            scapegoat = self._scapegoat(needs_want=False)
            if scapegoat is None:
                return None
            return self._recast("shifted_blame", scapegoat.person, self._motive("self"))
        leaning = leaning_toward(self.npc, actor)
        if leaning and leaning.want and not leaning.is_for:
            return self._rescaled("exaggerated", self._because(leaning))
        shields = leaning if leaning and leaning.want else None
        if scapegoat := self._scapegoat(needs_want=shields is None):
            return self._recast("shifted_blame", scapegoat.person, self._because(shields or scapegoat))
        if leaning:
            return self._rescaled("played_down" if leaning.is_for else "exaggerated", self._because(leaning))
        want = next((each for each in wants_now(self.npc) if each in self.memory.touches), None)
        return self._rescaled("exaggerated", self._motive("want", want=want)) if want else None

    def of_kindness(self, actor: Party) -> Lie | None:
        glory = wish_for_glory(self.npc)
        if actor.id == self.npc.id:
            return self._rescaled("exaggerated", self._motive("want", want=glory)) if glory else None
        if glory and self.memory.source.how == "witnessed":
            return self._recast("took_credit", self.npc.party, self._motive("want", want=glory))
        if leaning := leaning_toward(self.npc, actor):
            return self._rescaled("exaggerated" if leaning.is_for else "played_down", self._because(leaning))
        return None

    def _scapegoat(self, *, needs_want: bool) -> Leaning | None:
        """A living tie that it is against, with no part in the story or in its telling."""
        npc, account = self.npc, self.event.account
        spared = {account.who, account.whom, *self.memory.source.chain}
        people = (npc.party_of(tie.to) for tie in reversed(closest_first(npc)) if tie.to not in spared)
        leanings = (leaning_toward(npc, person) for person in people if person)
        enemies = [each for each in leanings if each and not each.is_for and (each.want or not needs_want)]
        living = (each for each in enemies if not is_known_dead(npc, each.person.id))
        return min(living, key=lambda each: each.want is None, default=None)

    def _recast(self, how: Shading, actor: Party, motive: str) -> Lie:
        account = self.event.account
        assert account.actor
        names = (account.actor.name, account.actor.id, self.npc.teller.name_of(account.actor))
        if account.text and any(has_phrase(account.text, name) for name in names):
            account = replace(account, text=None, whole=False)
        return self._lie(how, replace(account, actor=actor), self.event.intensity, motive)

    def _rescaled(self, how: Shading, motive: str) -> Lie:
        shift = self.npc.rules.society.shading * (1 if how == "exaggerated" else -1)
        return self._lie(how, self.event.account, round(clamp(self.event.intensity + shift), 3), motive)

    def _lie(self, how: Shading, account: Account, intensity: float, motive: str) -> Lie:
        reason = self.npc.reason(how, self.event.id, what=self.npc.teller.plainly(account), motive=motive)
        return Lie(self.event.id, how, account, intensity, reason, self.npc.now)

    def _because(self, leaning: Leaning) -> str:
        name = self.npc.teller.name_of(leaning.person)
        motive = "want" if leaning.want else "liking" if leaning.is_for else "dislike"
        return self._motive(motive, want=leaning.want, name=name)

    def _motive(self, motive: str, **values: object) -> str:
        return phrase(self.npc.language, f"motive.{motive}", **values)
