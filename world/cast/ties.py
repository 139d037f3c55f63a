"""Giving NPCs ties without touching their definitions, and all their ties put together as a graph."""

import io
from collections import defaultdict

import networkx as nx

from townsfolk.actors.model.definition import MOST_TIES, TieSpec
from townsfolk.actors.model.messages import AddTies, DropTie
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.schedule import place_at
from townsfolk.actors.model.state.bond import Bond
from townsfolk.actors.model.state.tie import Tie, closest_first
from townsfolk.actors.relationships.bonds import bond_now
from townsfolk.world.api.answers import TieCounts
from townsfolk.world.api.errors import Fault, Invalid, NotFound
from townsfolk.world.api.history_models import Edge, Graph, Node
from townsfolk.world.api.requests import TieBatch, Write
from townsfolk.world.core.roster import MOST_SUGGESTIONS, Roster
from townsfolk.world.core.snapshot import Snapshot
from townsfolk.world.core.step import Step

_NOT_IN_XML = dict.fromkeys((0xFFFE, 0xFFFF), "\N{REPLACEMENT CHARACTER}")


async def put_ties(step: Step, batch: TieBatch) -> TieCounts:
    wanted = _by_holder(step.roster, batch)
    added = changed = 0
    for npc, ties in wanted.items():
        held = {tie.to: tie for tie in (await step.look_at(npc)).records.every(Tie)}
        if len({*held, *ties, *step.roster.profile(npc).spec.ties}) > MOST_TIES:
            raise Invalid(f"{npc!r} would have over {MOST_TIES:,} ties, which is the limit. Leave some out.")
        added += len(ties.keys() - held.keys())
        changed += batch.replace * sum(
            held[to] != Tie(to, tie.closeness, tie.label) for to, tie in ties.items() if to in held
        )
    for npc, ties in wanted.items():
        # In the definition too, so that they stay when a save is loaded under today's definitions.
        spec = step.roster.profile(npc).spec
        defined = spec.ties | ties if batch.replace else ties | spec.ties
        step.roster.define(npc, spec.model_copy(update={"ties": defined}))
        await step.post(npc, AddTies(ties, batch.replace))
        if batch.replace and (cut := [to for to, tie in ties.items() if not tie.closeness]):
            step.timers.call_off_tellings(npc, to=cut)
    step.journal("ties", batch)
    return TieCounts(added=added, changed=changed, kept=len(batch.ties) - added - changed)


async def drop_tie(step: Step, npc: str, to: str) -> None:
    """Its opinion of the other stays."""
    if (await step.look_at(npc)).records.get(Tie, to) is None:
        raise NotFound(f"{npc!r} has no tie to {to!r}.")
    await step.instruct(npc, DropTie(to))
    untie(step.roster, npc, to)
    step.timers.call_off_tellings(npc, to=[to])
    step.journal("drop_tie", Write(), path=(npc, to))


def untie(roster: Roster, npc: str, to: str) -> None:
    """In its definition, or the next change to that would bring the tie back."""
    if to in (spec := roster.profile(npc).spec).ties:
        ties = {other: tie for other, tie in spec.ties.items() if other != to}
        roster.define(npc, spec.model_copy(update={"ties": ties}))


def _by_holder(roster: Roster, batch: TieBatch) -> dict[str, dict[str, TieSpec]]:
    wanted: dict[str, dict[str, TieSpec]] = defaultdict(dict)
    faults: list[Fault] = []
    for position, tie in enumerate(batch.ties):
        if (holder := roster.member(tie.npc)) is None or holder.type != "npc":
            near = roster.near(tie.npc, "npc") if len(faults) < MOST_SUGGESTIONS else ""
            message = f"There is no NPC {tie.npc!r}.{near or ' Define it first.'}"
            faults.append(Fault(("ties", position, "npc"), message))
        elif tie.to == tie.npc:
            faults.append(Fault(("ties", position, "to"), "An NPC cannot have a tie to itself. Remove it."))
        elif tie.to in wanted[tie.npc]:
            faults.append(Fault(("ties", position, "to"), "This tie is in the batch twice. Remove one."))
        wanted[tie.npc][tie.to] = TieSpec(closeness=tie.closeness, label=tie.label)
    if faults:
        raise Invalid(faults)
    return wanted


def graph_of(snapshot: Snapshot, *, with_players: bool) -> Graph:
    npcs, edges = snapshot.roster.npc_ids(), list[Edge]()
    for npc in map(snapshot.npc, npcs):
        ties = closest_first(npc)
        if with_players:
            tied = {tie.to for tie in ties}
            known = (snapshot.roster.party(bond.toward) for bond in npc.records.find(Bond))
            ties = [
                *ties,
                *(Tie(who.id, 0) for who in known if who and who.type == "player" and who.id not in tied),
            ]
        edges += (_edge(npc, tie) for tie in ties)
    people = dict.fromkeys((*npcs, *(edge.target for edge in edges)))
    return Graph(nodes=tuple(_node(snapshot, who) for who in people), edges=tuple(edges))


def _edge(npc: Npc, tie: Tie) -> Edge:
    bond = bond_now(npc, tie.to)
    return Edge(
        source=npc.id,
        target=tie.to,
        closeness=tie.closeness,
        label=tie.label,
        trust=bond.trust,
        affection=bond.affection,
        familiarity=bond.familiarity,
    )


def _node(snapshot: Snapshot, who: str) -> Node:
    roster = snapshot.roster
    if (member := roster.member(who)) is None:
        return Node(id=who, name=who, type=None)
    place = None
    if member.is_living_npc:
        place = place_at(roster.profile(who).spec, roster.calendar, snapshot.progress.now)
    return Node(
        id=who,
        name=member.name,
        type=member.type,
        faction=member.faction,
        place=place,
        alive=member.died_at is None,
    )


def to_graphml(graph: Graph) -> bytes:
    """Gephi and yEd show a node's `label` and an edge's `weight`, so those repeat the name and closeness."""
    network: nx.DiGraph[str] = nx.DiGraph()
    for node in graph.nodes:
        network.add_node(node.id, label=node.name, **node.model_dump(exclude={"id"}, exclude_none=True))
    for edge in graph.edges:
        fields = edge.model_dump(exclude={"source", "target"}, exclude_none=True)
        network.add_edge(edge.source, edge.target, weight=edge.closeness, **fields)
    file = io.BytesIO()
    nx.write_graphml_xml(network, file, named_key_ids=False)
    return file.getvalue().decode().translate(_NOT_IN_XML).encode()
