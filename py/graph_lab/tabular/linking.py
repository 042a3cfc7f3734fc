"""A table as a graph: rows that share a value are linked, through it or directly."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from ..data import Data
from ..errors import LabError
from ..uploads import MOST_EDGES, MOST_NODES
from ..utils import from_pairs


class Linked(NamedTuple):
    graph: Data  # the rows come first
    names: list[str]
    columns: list[int]  # the column that each node comes from


def link(rows: Sequence[Sequence[str]], columns: Sequence[int], project: bool) -> Linked:
    sharing: dict[tuple[int, str], list[int]] = {}
    for number, row in enumerate(rows):
        for column in columns:
            if row[column]:
                sharing.setdefault((column, row[column].casefold()), []).append(number)
    names, origins = [row[0] for row in rows], [0] * len(rows)
    links = sum(len(m) * (len(m) - 1) // 2 if project else len(m) for m in sharing.values())
    if links > MOST_EDGES or len(rows) + len(sharing) * (not project) > MOST_NODES:
        raise LabError(
            f"That graph is over the limit of {MOST_NODES:,} nodes or {MOST_EDGES:,} edges."
        )
    if project:
        pairs = [pair for members in sharing.values() for pair in combinations(members, 2)]
    else:
        pairs = [
            (row, node)
            for node, members in enumerate(sharing.values(), len(rows))
            for row in members
        ]
        names += [rows[members[0]][column] for (column, _), members in sharing.items()]
        origins += [column for column, _ in sharing]
    return Linked(Data(edge_index=from_pairs(pairs), num_nodes=len(names)), names, origins)


def count_components(graph: Data) -> int:
    """By union and find."""
    leader = list(range(graph.num_nodes))

    def find(node: int) -> int:
        while leader[node] != node:
            leader[node] = leader[leader[node]]
            node = leader[node]
        return node

    for a, b in graph.edge_index.undirected.tolist():
        leader[find(a)] = find(b)
    return sum(node == first for node, first in enumerate(leader))
