"""A graph from an edge list or a graph file, with what an optional table says of its nodes."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..data import Data
from ..errors import LabError
from ..uploads import MOST_EDGES, MOST_NODES, Preview, Upload
from ..utils import degree, from_pairs
from .graph_formats import format_of, read_network
from .table import Column, Table

_SOURCES = ("source", "from", "src", "node1", "node 1", "source id", "head", "u")
_TARGETS = ("target", "to", "dst", "node2", "node 2", "target id", "tail", "v")
NODE_IDS = ("id", "node", "node id", "name")
_HEADINGS = {*_SOURCES[:-1], *_TARGETS[:-1], *NODE_IDS, "label", "class"}


class Network(NamedTuple):
    graph: Data
    names: list[str]
    nodes: Table | None
    rows: Array  # the node of each row of `nodes`
    preview: Preview


def id_column(nodes: Table) -> Column:
    return nodes.find(*NODE_IDS) or nodes.columns[0]


def _ends(table: Table) -> list[tuple[str, str]]:
    if len(table.columns) < 2:
        raise table.file.error("an edge list needs two columns, such as source and target")
    source, target = table.find(*_SOURCES), table.find(*_TARGETS)
    source, target = (source, target) if source and target else table.columns[:2]
    ends = list(zip(source.cells, target.cells, strict=True))
    for line, pair in zip(table.lines, ends, strict=True):
        if not all(pair):
            raise table.file.error("an edge needs both its ends", line)
    return ends


def _edge_list_signs(table: Table) -> tuple[bool, bool]:
    """It has columns named for ends; it repeats a node, which a table of nodes never does."""
    names_ends = bool(table.find(*_SOURCES) and table.find(*_TARGETS))
    return names_ends, names_ends or len(set(id_column(table).cells)) < len(table)


def _parts(files: tuple[Upload, ...]) -> tuple[list[tuple[str, str]], Table | None, Preview]:
    if len(files) > 2:
        raise LabError("A graph is one file, with at most one more for its nodes.")
    texts = [file.text() for file in files]
    kinds = [format_of(text) for text in texts]
    tables = [
        Table(f, _HEADINGS, MOST_EDGES) for f, kind in zip(files, kinds, strict=True) if not kind
    ]
    for file, text, kind in zip(files, texts, kinds, strict=True):
        if kind:
            if len(files) - len(tables) > 1:
                raise LabError("Give one graph at a time.")
            own_nodes, ends, is_directed = read_network(file, text, kind)
            facts = [
                f"{file.name} is {kind}.",
                *["Its edges have directions, which are ignored."] * is_directed,
            ]
            return ends, tables[0] if tables else Table(own_nodes, NODE_IDS), Preview(facts)
    tables.sort(key=_edge_list_signs, reverse=True)
    preview = tables[0].preview()
    preview.count(
        len(tables[0].columns) - 2, "Columns of the edge list that are not used, such as weights"
    )
    return _ends(tables[0]), tables[1] if tables[1:] else None, preview


@lru_cache(maxsize=2)
def read_graph(files: tuple[Upload, ...]) -> Network:
    ends, nodes, preview = _parts(files)
    index = id_column(nodes).as_ids("node") if nodes else {}
    listed = len(index)
    pairs = np.array(
        [[index.setdefault(end, len(index)) for end in pair] for pair in ends], int
    ).reshape(-1, 2)
    if len(index) > MOST_NODES or len(pairs) > MOST_EDGES:
        raise files[0].error(
            f"it is over the limit of {MOST_NODES:,} nodes or {MOST_EDGES:,} edges"
        )
    if not len(pairs) or (listed and pairs.min() >= listed):
        raise files[0].error("it has no edge between the nodes that are listed")
    graph = Data(edge_index=from_pairs(pairs), num_nodes=len(index))
    edges, loops = graph.num_edges // 2, int((pairs[:, 0] == pairs[:, 1]).sum())
    preview.facts.append(f"The graph has {graph.num_nodes:,} nodes and {edges:,} undirected edges.")
    preview.count(loops, "Self-loops dropped")
    preview.count(len(pairs) - loops - edges, "Repeated or reversed edges merged")
    preview.count(int((degree(graph.edge_index[1], len(index)) == 0).sum()), "Isolated nodes")
    preview.count((len(index) - listed) * bool(nodes), "Nodes that only the edges name")
    return Network(graph, list(index), nodes, np.arange(listed), preview)
