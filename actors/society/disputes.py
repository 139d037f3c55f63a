"""Two stories of one event: which to believe, and whom to blame for the other.

A listener goes only by what it knows itself, so a well-placed liar can prevail, for a while or for good.
"""

from dataclasses import field
from enum import IntEnum
from typing import ClassVar

from townsfolk.actors.model.messages import Event
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.relationships.bonds import change_bond, settle
from townsfolk.actors.relationships.opinion import take_back
from townsfolk.actors.society import gossip
from townsfolk.actors.society.hearsay import chains_of, corroborate, firmer, with_chain
from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.lifecycle.edits import with_reason
from townsfolk.memory.model import facts
from townsfolk.memory.model.memories import Account, Chain, Memory, Source

LESSER_LIE = 0.5
"""What making too much or too little of a deed costs, against changing who did it."""


class Standing(IntEnum):
    """A story disproves every story of a lower standing."""

    SECOND_HAND = 0
    EYEWITNESS = 1
    VOUCHED_FOR = 2
    """By the one whom it befell, or by two who were there."""
    SEEN = 3


@immutable
class Version:
    account: Account
    intensity: float
    chains: tuple[Chain, ...]
    """Empty for what the NPC saw for itself."""
    confidence: float

    def is_of(self, story: Event) -> bool:
        return (self.account.who, self.intensity) == (story.account.who, story.intensity)

    @property
    def standing(self) -> Standing:
        if not self.chains:
            return Standing.SEEN
        if (self.account.whom,) in self.chains or len({chain[0] for chain in self.chains}) > 1:
            return Standing.VOUCHED_FOR
        return Standing.EYEWITNESS if min(map(len, self.chains)) == 1 else Standing.SECOND_HAND

    @property
    def rank(self) -> tuple[Standing, float]:
        return self.standing, self.confidence


@immutable
class Blame:
    share: float
    trust: float
    affection: float
    """What it cost, which is given back if the teller turns out to be blameless."""


@immutable
class Belief:
    """A story that the NPC held, until another won."""

    account: Account
    intensity: float
    source: Source
    shaded_by: tuple[str, ...]
    until: int


@immutable
class Dispute(Record):
    shelf: ClassVar[str] = "dispute"

    event: str
    believed: Version
    rivals: tuple[Version, ...] = ()
    blamed: dict[str, Blame] = field(default_factory=dict)
    given_up: tuple[Belief, ...] = ()

    def filing(self) -> Filing:
        return Filing(self.event)

    @property
    def is_settled(self) -> bool:
        return all(rival.standing < self.believed.standing for rival in self.rivals)


def weigh(turn: Turn, memory: Memory, intensity: float, story: Event, told: Source) -> Dispute | None:
    """Hear a story of what `memory` holds at that `intensity`. Returns the dispute if the story wins it."""
    held = Version(memory.account, intensity, chains_of(memory), memory.source.confidence)
    is_same = held.is_of(story)
    # What a designer has settled stays as it is.
    if memory.corrected or (memory.locked and not is_same):
        return None
    if is_same and not (memory.hearing and memory.hearing.disputed):
        corroborate(turn, memory, told)
        return None
    dispute = _with_telling(turn, turn.records.get(Dispute, story.id) or Dispute(story.id, held), story, told)
    if not is_same and dispute.believed.is_of(story):
        shaded_by = memory.hearing.shaded_by if memory.hearing else ()
        former = Belief(memory.account, intensity, memory.source, shaded_by, turn.now)
        dispute = replace(dispute, given_up=(*dispute.given_up, former))
    turn.records.put(replace(dispute, blamed=_apportion(turn, dispute)))
    if is_same:
        corroborate(turn, memory, told, _despite_rivals(turn, dispute))
    elif dispute.believed.is_of(story):
        return dispute
    else:
        _stand_by(turn, memory, story, told, _despite_rivals(turn, dispute))
        # Two who were both there would contradict each other for ever.
        if memory.hearing is None and len(told.chain) > 1:
            gossip.set_right(turn, _as_seen(story, memory, intensity), memory, told.chain[-1])
    return None


def give_up(turn: Turn, memory: Memory, dispute: Dispute, told: Source) -> Source:
    """Undo what the old story did to opinions and facts. Returns the source of the new one."""
    take_back(turn, memory)
    facts.retract(turn.memory, dispute.event)
    return replace(told, confidence=_despite_rivals(turn, dispute))


def note_change(turn: Turn, before: Memory, after: Memory, dispute: Dispute) -> Memory:
    after = turn.records.get(Memory, after.id) or after
    assert before.hearing and after.hearing, "nothing outranks what was seen"
    reason = turn.reason(
        "changed_mind" if before.account.who != after.account.who else "changed_degree",
        dispute.event,
        name=turn.name_of(before.source.chain[-1]),
        what=turn.teller.plainly(before.account),
    )
    others = tuple(chain for chain in dispute.believed.chains if chain != after.source.chain)
    hearing = replace(after.hearing, at=before.hearing.at, also_from=others, disputed=True)
    after = replace(with_reason(after, reason), hearing=hearing)
    if before.hushed_by:
        after = replace(
            after, hushed_by=before.hushed_by, access=replace(after.access, only=before.access.only)
        )
    turn.records.put(after)
    return after


def _with_telling(npc: Npc, dispute: Dispute, story: Event, told: Source) -> Dispute:
    versions = [dispute.believed, *dispute.rivals]
    for place, version in enumerate(versions):
        if version.is_of(story):
            confidence = firmer(npc, version.confidence, version.chains, told)
            versions[place] = replace(
                version, chains=with_chain(version.chains, told.chain), confidence=confidence
            )
            break
    else:
        versions.append(Version(story.account, story.intensity, (told.chain,), told.confidence))
    believed, *rivals = sorted(versions, key=lambda version: version.rank, reverse=True)
    return replace(dispute, believed=believed, rivals=tuple(rivals))


def _despite_rivals(npc: Npc, dispute: Dispute) -> float:
    """A rival that is not disproved leaves a doubt."""
    believed = dispute.believed
    doubt = max((each.confidence for each in dispute.rivals if each.standing == believed.standing), default=0)
    return round(believed.confidence * (1 - npc.rules.society.contradiction * doubt), 3)


def _stand_by(turn: Turn, memory: Memory, story: Event, told: Source, confidence: float) -> None:
    code = "disbelieved" if story.account.who != memory.account.who else "disbelieved_degree"
    reason = turn.reason(
        code, story.id, name=turn.name_of(told.chain[-1]), what=turn.teller.plainly(story.account)
    )
    turn.records.put(
        replace(
            with_reason(memory, reason),
            source=replace(memory.source, confidence=confidence),
            hearing=memory.hearing and replace(memory.hearing, disputed=True),
        )
    )


def _as_seen(story: Event, memory: Memory, intensity: float) -> Event:
    return replace(
        story,
        account=memory.account,
        gist=memory.gist,
        access=replace(memory.access, only=None),
        intensity=intensity,
        shaded_by=(),
    )


def _suspects(dispute: Dispute) -> dict[str, tuple[float, Version]]:
    """Whoever passed on a disproved story and not the believed one. Those of one chain share the blame."""
    believed, suspects = dispute.believed, dict[str, tuple[float, Version]]()
    cleared = {teller for chain in believed.chains for teller in chain}
    for rival in (each for each in dispute.rivals if each.standing < believed.standing):
        gravity = LESSER_LIE if rival.account.who == believed.account.who else 1.0
        for chain in rival.chains:
            for teller in (tellers := [each for each in chain if each not in cleared]):
                if (share := round(gravity / len(tellers), 3)) > suspects.get(teller, (0,))[0]:
                    suspects[teller] = share, rival
    return suspects


def _apportion(turn: Turn, dispute: Dispute) -> dict[str, Blame]:
    suspects, blamed, rules = _suspects(dispute), {}, turn.rules.society
    for teller in sorted(suspects.keys() | dispute.blamed.keys()):
        share, rival = suspects.get(teller, (0.0, dispute.believed))
        earlier = dispute.blamed.get(teller, Blame(0.0, 0.0, 0.0))
        if share != earlier.share:
            before = settle(turn, teller, turn.now)
            trust, affection = before.trust - earlier.trust, before.affection - earlier.affection
            wanted = replace(
                before,
                trust=trust + share * rules.lie_trust,
                affection=affection + share * rules.lie_affection,
                lies_caught=before.lies_caught + (share == 1) - (earlier.share == 1),
            )
            code = _why(share, rival, dispute.believed)
            what = turn.teller.plainly(rival.account)
            reason = turn.reason(code, dispute.event, name=turn.name_of(teller), what=what)
            after = change_bond(turn, before, wanted, reason)
            earlier = Blame(share, round(after.trust - trust, 2), round(after.affection - affection, 2))
        if share:
            blamed[teller] = earlier
    return blamed


def _why(share: float, rival: Version, believed: Version) -> str:
    if not share:
        return "teller_cleared"
    if rival.account.who == believed.account.who:
        return "caught_shading"
    return "caught_lying" if share == 1 else "false_story"
