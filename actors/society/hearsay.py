"""How far an NPC believes what it is told, once or again."""

from townsfolk.actors.model.fields import FULL_BOND
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.relationships.bonds import bond_now
from townsfolk.memory.base.values import replace
from townsfolk.memory.lifecycle.edits import with_reason
from townsfolk.memory.model.memories import Chain, Memory, Source

FURTHER_TELLERS_KEPT = 5
SURE_FROM = 0.6
"""Confidence below which hearsay is told as doubtful."""


def as_believed(npc: Npc, told: Source) -> Source:
    rules = npc.rules.society
    doubt = rules.distrust * (1 - bond_now(npc, told.chain[-1]).trust / FULL_BOND)
    return Source(told.how, told.chain, round(told.confidence * rules.hop_confidence * (1 - doubt), 3))


def firmer(npc: Npc, confidence: float, chains: tuple[Chain, ...], told: Source) -> float:
    """An echo of one witness adds less than another witness, and no hearsay is as sure as seeing."""
    rules = npc.rules.society
    if any(chain[-1] == told.chain[-1] and len(chain) <= len(told.chain) for chain in chains):
        return confidence
    is_echo = any(chain[0] == told.chain[0] for chain in chains)
    less_sure, surer = sorted((confidence, told.confidence))
    joint = 1 - (1 - surer) * (1 - less_sure * (rules.echo if is_echo else 1))
    return round(min(joint, max(surer, (1 + rules.hop_confidence) / 2)), 3)


def with_chain(chains: tuple[Chain, ...], chain: Chain) -> tuple[Chain, ...]:
    """The first stays, and of the rest the shortest."""
    if chain in chains:
        return chains
    first, *further = (*chains, chain)
    return first, *sorted(further, key=len)[:FURTHER_TELLERS_KEPT]


def corroborate(turn: Turn, memory: Memory, told: Source, confidence: float | None = None) -> None:
    """The same story heard twice is one memory, held more firmly. What was seen needs no telling."""
    if memory.hearing is None or told.chain in (chains := chains_of(memory)):
        return
    if confidence is None:
        confidence = firmer(turn, memory.source.confidence, chains, told)
    reason = turn.reason("corroborated", memory.event, name=turn.name_of(told.chain[-1]))
    turn.records.put(
        replace(
            with_reason(memory, reason),
            source=replace(memory.source, confidence=confidence),
            hold=replace(memory.hold, since=turn.now),
            hearing=replace(memory.hearing, also_from=with_chain(chains, told.chain)[1:]),
        )
    )


def chains_of(memory: Memory) -> tuple[Chain, ...]:
    return (memory.source.chain, *memory.hearing.also_from) if memory.hearing else ()
