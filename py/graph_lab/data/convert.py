"""To and from networkx, which is imported only when one of these is called."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .data import Data


def _columns(records: list[dict[str, Any]], what: str) -> dict[str, Any]:
    if any(set(record) != set(records[0]) for record in records):
        raise ValueError(f"Not all {what} have the same attributes.")
    columns: dict[str, Any] = {name: [r[name] for r in records] for name in (records or [{}])[0]}
    for name, values in columns.items():
        if (
            len({np.shape(value) for value in values}) == 1
            and np.array(values).dtype.kind in "biuf"
        ):
            columns[name] = np.array(values)
    return columns


def _grouped(columns: dict[str, Any], names: Sequence[str] | str) -> np.ndarray:
    chosen = list(columns) if names == "all" else names
    return np.column_stack([columns.pop(name) for name in chosen])


def from_networkx(
    G: Any,
    group_node_attrs: Sequence[str] | str | None = None,
    group_edge_attrs: Sequence[str] | str | None = None,
) -> Data:
    """Nodes are numbered in G's order. Grouped attributes become x and edge_attr."""
    number = {node: at for at, node in enumerate(G)}
    edges = list(G.to_directed(as_view=True).edges(data=True))
    of_nodes = _columns([record for _, record in G.nodes(data=True)], "nodes")
    of_edges = _columns([record for _, _, record in edges], "edges")
    if group_node_attrs:
        of_nodes["x"] = _grouped(of_nodes, group_node_attrs)
    if group_edge_attrs:
        of_edges["edge_attr"] = _grouped(of_edges, group_edge_attrs)
    of_edges = {f"edge_{name}" if name in of_nodes else name: x for name, x in of_edges.items()}
    ends = np.array([(number[a], number[b]) for a, b, _ in edges], np.intp).reshape(-1, 2).T
    count = {} if "x" in of_nodes else {"num_nodes": len(number)}
    return Data(edge_index=ends, **of_nodes, **of_edges, **count)


def to_networkx(
    data: Data,
    node_attrs: Iterable[str] | None = None,
    edge_attrs: Iterable[str] | None = None,
    *,
    to_undirected: bool = False,
) -> Any:
    """A DiGraph, or a Graph, with the attributes that are named."""
    import networkx

    def records(names: Iterable[str] | None, count: int) -> list[dict[str, Any]]:
        columns = {name: np.asarray(data[name]).tolist() for name in names or ()}
        return [{name: column[at] for name, column in columns.items()} for at in range(count)]

    graph = networkx.Graph() if to_undirected else networkx.DiGraph()
    graph.add_nodes_from(enumerate(records(node_attrs, data.num_nodes)))
    ends = data.edge_index.tolist()
    graph.add_edges_from(zip(*ends, records(edge_attrs, data.num_edges), strict=True))
    return graph
