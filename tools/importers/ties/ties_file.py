"""From a file to directed ties between named people. The whole file is checked before any of it is used."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from townsfolk.actors.model.definition import MOST_TIES, NpcSpec, TieSpec
from townsfolk.tools.importers.files import plain_text_of, within
from townsfolk.tools.importers.ties.closeness import Scale, is_mutual, mapped
from townsfolk.tools.importers.ties.edge_table import TableOptions, read_edge_table, read_node_table
from townsfolk.tools.importers.ties.graph_files import read_graphml, read_networkx_list, read_node_link
from townsfolk.tools.importers.ties.network import Person, TieNetwork
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.faults import parse

_JOINED_WORDS = re.compile(r"(?<=[^\W\d_])[-_](?=[^\W\d_]|\()")


@dataclass(frozen=True, slots=True)
class Options:
    table: TableOptions = field(default_factory=TableOptions)
    scale: Scale = "auto"
    directed: bool | None = None
    nodes: Path | None = None


@dataclass(frozen=True, slots=True)
class Society:
    people: dict[str, Person]
    """Each with a name, by the key that the file gives it."""
    ties: dict[str, dict[str, TieSpec]]
    notes: list[str]


def read_society(path: Path, options: Options) -> Society:
    text = plain_text_of(path)
    with within(path):
        network = _network_in(text, options)
    if options.nodes:
        text = plain_text_of(options.nodes)
        with within(options.nodes):
            network.people |= read_node_table(text)
    with within(path):
        ties = _ties_in(network, options)
        return Society(_people_in(network, ties), ties, network.notes)


def _network_in(text: str, options: Options) -> TieNetwork:
    if re.match(r"\s*(?:\{|\[\s*[\[{\]])", text):
        return read_node_link(text)
    if re.match(r"(?:#.*\n|\n)*\S+ \S+ \{", text):
        return read_networkx_list(text)
    return (
        read_graphml(text)
        if re.match(r"\s*<(?:[?!]|graphml|gexf)", text)
        else read_edge_table(text, options.table)
    )


def _ties_in(network: TieNetwork, options: Options) -> dict[str, dict[str, TieSpec]]:
    weights = mapped(network, options.scale)
    network.notes += weights.notes
    spellings: dict[str, str] = {}
    stated: dict[tuple[str, str], TieSpec] = {}
    returned: dict[tuple[str, str], TieSpec] = {}

    def key_of(written: str) -> str:
        """In a list that people type, "bram" and "Bram" are one."""
        return written if written in network.people else spellings.setdefault(written.casefold(), written)

    to_self = repeated = assumed = 0
    for link, closeness in zip(network.links, weights.closeness, strict=True):
        pair = key_of(link.source), key_of(link.target)
        try:
            tie = parse(TieSpec, {"closeness": closeness, "label": link.label})
            for written in pair:
                parse(NpcSpec, {"name": written})
        except Invalid as refusal:
            raise Invalid(f"{link.where}: {refusal}") from None
        to_self += pair[0] == pair[1]
        repeated += pair in stated
        if pair[0] == pair[1] or (pair in stated and stated[pair].closeness >= closeness):
            continue
        stated[pair] = tie
        directed = link.directed if options.directed is None else options.directed
        assumed += directed is None
        if not directed:
            # Bram's "sister" does not call him that.
            label = tie.label if tie.label and is_mutual(tie.label) else None
            returned[pair[1], pair[0]] = TieSpec(closeness=closeness, label=label)
    remarks = {
        "The file does not say which way ties run, so each runs both ways unless its reverse is listed. "
        "--directed changes that.": assumed,
        f"Ties from someone to themselves, left out: {to_self:,}.": to_self,
        f"Ties listed again, of which the closest is kept: {repeated:,}.": repeated,
    }
    network.notes += [remark for remark, count in remarks.items() if count]
    ties: dict[str, dict[str, TieSpec]] = {}
    for (holder, to), tie in (returned | stated).items():
        ties.setdefault(holder, {})[to] = tie
        if len(ties[holder]) > MOST_TIES:
            raise Invalid(
                f"{holder!r} has over {MOST_TIES:,} ties, which is the limit. Leave the weakest out."
            )
    if not ties:
        raise Invalid("There are no ties between two people here.")
    return ties


def _people_in(network: TieNetwork, ties: dict[str, dict[str, TieSpec]]) -> dict[str, Person]:
    keys = dict.fromkeys((*network.people, *ties, *(to for held in ties.values() for to in held)))
    people = {key: network.people.get(key, Person()) for key in keys}
    unnamed = [key for key, person in people.items() if person.name is None]
    joined = [key for key in unnamed if _JOINED_WORDS.search(key)]
    # One Jean-Luc keeps his hyphen. A whole cast without a space has had its spaces replaced.
    is_joined = 2 * len(joined) > len(unnamed) and not any(" " in key for key in unnamed)
    if is_joined:
        example = _JOINED_WORDS.sub(" ", joined[0])
        network.notes.append(f"Names are shown with spaces, so the id {joined[0]} is called {example}.")
    for key in unnamed:
        people[key] = replace(people[key], name=_JOINED_WORDS.sub(" ", key) if is_joined else key)
    for key, person in people.items():
        try:
            parse(NpcSpec, {"name": person.name, "faction": person.faction})
        except Invalid as refusal:
            raise Invalid(f"the node {key[:40]!r}: {refusal}") from None
    return people
