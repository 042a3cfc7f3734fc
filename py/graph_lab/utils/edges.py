"""Loops, directions and degrees."""

from typing import Any

import numpy as np

from ..autograd import Index, Tensor, as_tensor
from ..autograd.functions import cat, where
from ..autograd.values import unwrap
from .edge_index import EdgeIndex, as_edge_index


def degree(index: Any, num_nodes: int | None = None, dtype: Any = float) -> Tensor:
    """How often each node occurs. `degree(edge_index[1])` counts the edges into each."""
    segments = (index if isinstance(index, Index) else Index(index)).segments
    return Tensor(segments.lengths(segments.end if num_nodes is None else num_nodes).astype(dtype))


def add_self_loops(
    edge_index: Any, edge_attr: Any = None, fill_value: float = 1, num_nodes: int | None = None
) -> tuple[EdgeIndex, Tensor | None]:
    """One more edge from each node to itself, after the others. It has the weight `fill_value`."""
    edges = as_edge_index(edge_index)
    size = edges.count_nodes(num_nodes)

    def make() -> EdgeIndex:
        return EdgeIndex(np.hstack([edges.array, np.tile(np.arange(size), (2, 1))]), edges.hops)

    if edge_attr is not None:
        edge_attr = as_tensor(edge_attr)
        edge_attr = cat(
            [edge_attr, np.full((size, *edge_attr.shape[1:]), fill_value, edge_attr.dtype)]
        )
    return edges.keep(("loops", size), make), edge_attr


def remove_self_loops(edge_index: Any, edge_attr: Any = None) -> tuple[EdgeIndex, Tensor | None]:
    edges = as_edge_index(edge_index)
    kept = edges.keep("is no loop", lambda: edges.array[0] != edges.array[1])
    rest = edges.keep(
        "no loops", lambda: None if kept.all() else EdgeIndex(edges.array[:, kept], edges.hops)
    )
    if rest is None:
        return edges, edge_attr
    return rest, None if edge_attr is None else as_tensor(edge_attr)[kept]


def add_remaining_self_loops(
    edge_index: Any, edge_attr: Any = None, fill_value: float = 1, num_nodes: int | None = None
) -> tuple[EdgeIndex, Any]:
    """Exactly one loop at each node. A loop that was there keeps its weight."""
    edges = as_edge_index(edge_index)
    size = edges.count_nodes(num_nodes)
    rest, attr = remove_self_loops(edges, edge_attr)
    looped, attr = add_self_loops(rest, attr, fill_value, size)
    if attr is not None and rest is not edges:
        loops = np.flatnonzero(edges.array[0] == edges.array[1])
        given = np.full(len(attr), -1)
        given[rest.size(1) + edges.array[0, loops]] = loops
        was_there = (given >= 0).reshape(-1, *[1] * (attr.dim() - 1))
        attr = where(was_there, as_tensor(edge_attr)[given], attr)
    return looped, attr


def to_undirected(edge_index: Any, *, num_nodes: int | None = None) -> EdgeIndex:
    """Each edge in both directions, once, sorted by source and then by target."""
    ends = unwrap(edge_index).astype(np.int64)
    size = int(ends.max(initial=0)) + 1
    codes = np.sort(np.concatenate([ends[0] * size + ends[1], ends[1] * size + ends[0]]))
    return EdgeIndex(
        np.stack(np.divmod(codes[np.diff(codes, prepend=-1) > 0], size)).astype(np.intp)
    )


def is_undirected(edge_index: Any) -> bool:
    source, target = unwrap(edge_index)
    forwards, backwards = np.lexsort((target, source)), np.lexsort((source, target))
    return bool(
        ((source[forwards] == target[backwards]) & (target[forwards] == source[backwards])).all()
    )


def from_pairs(pairs: Any) -> EdgeIndex:
    """The simple undirected graph of pairs [pair, 2]: no loops, and no edge twice."""
    return remove_self_loops(to_undirected(np.reshape(pairs, (-1, 2)).T))[0]


def to_dense_adj(
    edge_index: Any, *, edge_attr: Any = None, max_num_nodes: int | None = None
) -> Tensor:
    """[1, source, target], with each edge's weight or 1."""
    edges = as_edge_index(edge_index)
    size = edges.count_nodes(max_num_nodes)
    dense = np.zeros((1, size, size))
    np.add.at(dense[0], tuple(edges.array), 1 if edge_attr is None else unwrap(edge_attr))
    return Tensor(dense)
