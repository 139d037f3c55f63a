"""Every NPC's own ties, put together for designers."""

import io

import networkx as nx

from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.schedule import place_at
from townsfolk.actors.model.state.bond import Bond
from townsfolk.actors.model.state.tie import Tie, closest_first
from townsfolk.actors.relationships.bonds import bond_now
from townsfolk.world.api.history_models import Edge, Graph, Node
from townsfolk.world.core.snapshot import Snapshot

_NOT_IN_XML = dict.fromkeys((0xFFFE, 0xFFFF), "\N{REPLACEMENT CHARACTER}")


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
