"""What is linked to a memory through people, places, things and causes, by personalised PageRank."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from heapq import nlargest

import networkx as nx

from townsfolk.memory.search.column import Mask
from townsfolk.memory.search.documents import Document, Link

STRENGTHS = {"cause": 1.0, "thing": 0.5, "place": 0.15, "person": 0.1}
ONWARD = 0.7
"""The chance that the walk follows a link, rather than going back to a match."""
HOPS = 3
"""Causes are followed this far. People, places and things are followed only from a match itself."""
LINKED_BY_ONE = 8
"""A link brings this many of its memories, the weightiest."""
LOST = -1


class Associations:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._members: dict[Link, list[int]] = defaultdict(list)

    def add(self, slot: int, document: Document) -> None:
        for link in document.links:
            # Routine is brought up only as a cause or an effect.
            if link.type == "cause" or not document.routine:
                self._members[link].append(slot)

    def spread(self, seeds: Mapping[int, float], visible: Mask) -> dict[int, float]:
        """How much of the seeds' scores reaches each other document along links."""
        graph: nx.DiGraph[int] = nx.DiGraph()
        graph.add_nodes_from(seeds)
        reached = list(seeds)
        for hop in range(HOPS):
            known = set(graph)
            for slot in reached:
                linked = self._linked(slot, visible, causes_only=hop > 0)
                graph.add_weighted_edges_from((slot, other, strength) for other, strength in linked.items())
            reached = [slot for slot in graph if slot not in known]
        if not graph.number_of_edges():
            return {}
        # What weak links do not carry leaves the graph, so that being the only link makes none strong.
        for slot, carried in list(graph.out_degree(weight="weight")):
            graph.add_edge(slot, LOST, weight=max(0.0, 1 - carried))
        graph.add_edge(LOST, LOST, weight=1.0)
        start = dict(seeds)
        ranks = nx.pagerank(graph, alpha=ONWARD, personalization=start, nstart=start, tol=1e-4)
        total = sum(seeds.values()) / (1 - ONWARD)
        return {slot: rank * total for slot, rank in ranks.items() if slot != LOST and slot not in seeds}

    def _linked(self, slot: int, visible: Mask, *, causes_only: bool) -> dict[int, float]:
        linked: dict[int, float] = defaultdict(float)
        for link in self._documents[slot].links:
            if causes_only and link.type != "cause":
                continue
            members = [each for each in self._members.get(link, ()) if each != slot and visible[each]]
            for other in nlargest(LINKED_BY_ONE, members, key=self._weightiness):
                linked[other] += STRENGTHS[link.type] / len(members)
        return linked

    def _weightiness(self, slot: int) -> tuple[float, int, int, str]:
        document = self._documents[slot]
        return document.importance, document.at, document.turn, document.id
