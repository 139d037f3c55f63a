"""Reading node-link JSON and GraphML."""

from collections.abc import Mapping
from math import isfinite
from typing import Any
from xml.etree.ElementTree import ParseError

import networkx as nx

from townsfolk.tools.importers.files import json_in
from townsfolk.tools.importers.table import number
from townsfolk.tools.importers.ties.network import Person, TieInFile, TieNetwork, role_of
from townsfolk.world.api.errors import Invalid, suggestion

_NODE_LINK = 'Write it like {"nodes": [{"id": "bram"}], "edges": [{"source": "bram", "target": "mira"}]}.'


def read_node_link(text: str) -> TieNetwork:
    document = json_in(text)
    fields = _lower_case(document) if isinstance(document, dict) else {"edges": document}
    nodes, edges = fields.get("nodes", []), fields.get("edges", fields.get("links"))
    if not (isinstance(nodes, list) and isinstance(edges, list)):
        raise Invalid(f"This JSON has no list of `edges` or `links`. {_NODE_LINK}")
    network, by_position = TieNetwork(), {}
    for position, node in enumerate(nodes):
        described = _lower_case(node) if isinstance(node, dict) else {"id": node}
        person = _person(described)
        if (key := _key(described.get("id", person.name))) is None:
            raise Invalid(f"node {position + 1}: This has no `id` or `name`. {_NODE_LINK}")
        network.people[key], by_position[position] = person, key
    directed = fields.get("directed") if isinstance(fields.get("directed"), bool) else None

    def end(value: object) -> str | None:
        """Older D3 files point to a node by its position in the list."""
        key = _key(value)
        return by_position.get(value, key) if type(value) is int and key not in network.people else key

    for position, edge in enumerate(edges, 1):
        roles = _by_role(edge) if isinstance(edge, dict) else {}
        source, target = end(roles.get("source")), end(roles.get("target"))
        if not (source and target):
            raise Invalid(f"edge {position}: This needs a `source` and a `target`. {_NODE_LINK}")
        if nodes and (stray := [each for each in (source, target) if each not in network.people]):
            near = suggestion(stray[0], network.people) or " Add it to `nodes`."
            raise Invalid(f"edge {position}: There is no node {stray[0][:40]!r}.{near}")
        _add(network, f"edge {position}", (source, target), roles, directed)
    return network


def read_graphml(text: str) -> TieNetwork:
    try:
        graph = nx.parse_graphml(text.lstrip(), force_multigraph=True)
    except (ParseError, nx.NetworkXError, ValueError, KeyError) as error:
        raise Invalid(
            f"This cannot be read as GraphML ({error}). Export it again as GraphML or CSV."
        ) from None
    defaults = graph.graph.get("edge_default", {})
    network = TieNetwork(people={key: _person(_lower_case(node)) for key, node in graph.nodes(data=True)})
    for source, target, fields in graph.edges(data=True):
        where = f"the edge from {source} to {target}"
        _add(network, where, (source, target), _by_role(defaults | fields), graph.is_directed())
    return network


def read_networkx_list(text: str) -> TieNetwork:
    """Lines such as: bram mira {'weight': 3}"""
    try:
        graph = nx.parse_edgelist(text.splitlines(), create_using=nx.MultiDiGraph)
    except TypeError as error:
        raise Invalid(f"This is not a NetworkX edge list. {error}") from None
    network = TieNetwork()
    for source, target, fields in graph.edges(data=True):
        _add(network, f"the edge from {source} to {target}", (source, target), _by_role(fields), None)
    return network


def _lower_case(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {str(name).strip().casefold(): value for name, value in fields.items()}


def _by_role(fields: Mapping[str, Any]) -> dict[str | None, Any]:
    return {role_of(str(name)): value for name, value in reversed(list(fields.items())) if value is not None}


def _key(value: object) -> str | None:
    if isinstance(value, dict):
        value = value.get("id", value.get("name"))
    return (str(value).strip() or None) if type(value) in (str, int) else None


def _person(fields: Mapping[str, Any]) -> Person:
    return Person(
        name=_key(fields.get("name")) or _key(fields.get("label")),
        is_npc=fields.get("type") not in ("player", "entity"),
        faction=_key(fields.get("faction")),
    )


def _add(
    network: TieNetwork,
    where: str,
    ends: tuple[str, str],
    roles: dict[str | None, Any],
    directed: bool | None,
) -> None:
    weight = roles.get("closeness", roles.get("weight"))
    network.gives_closeness |= "closeness" in roles
    try:
        if weight is not None and not (type(weight) in (int, float) and isfinite(weight)):
            weight = number(str(weight).strip(), "point")
    except Invalid as refusal:
        raise Invalid(f"{where}: {refusal}") from None
    network.links.append(TieInFile(where, *ends, weight, _key(roles.get("label")), directed))
