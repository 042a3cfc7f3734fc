"""An undirected graph, and the task of telling its nodes' classes."""

from dataclasses import dataclass

import numpy as np

from ..nn import Array, Pattern, Sparse


class Graph:
    """Nodes 0 to size − 1. `edges` [edge, 2] has each link once, and no self-loops."""

    def __init__(self, size: int, pairs: Array) -> None:
        low, high = np.sort(np.reshape(pairs, (-1, 2)).astype(np.int64), axis=1).T
        codes = np.sort((low * size + high)[low != high])
        codes = codes[np.diff(codes, prepend=-1) > 0]
        self.size = size
        self.edges: Array = np.stack(np.divmod(codes, size), axis=1).astype(np.intp)

    def counts(self) -> dict[str, float]:
        return {"nodes": self.size, "edges": len(self.edges)}

    def links(self, self_loops: bool) -> Pattern:
        """Both directions of every edge: the receiver is the row, and the sender the column."""
        a, b = self.edges.T
        loops = np.arange(self.size if self_loops else 0)
        shape = (self.size, self.size)
        return Pattern(np.concatenate([a, b, loops]), np.concatenate([b, a, loops]), shape)


def share_right(scores: Array, labels: Array) -> float:
    """The share of rows whose top score is their label. A tie earns its fair share."""
    best = scores == scores.max(1, keepdims=True)
    return float((best[np.arange(len(labels)), labels] / best.sum(1)).mean())


@dataclass(frozen=True)
class NodeTask:
    """Learn from the labels of the `train` nodes. The three sets of nodes share none."""

    graph: Graph
    features: Sparse  # [node, feature]
    labels: Array  # [node], −1 where it is unknown
    class_names: tuple[str, ...]
    train: Array
    validation: Array
    test: Array
    positions: Array | None = None  # a ready-made drawing, where one would be slow to compute

    def accuracy(self, scores: Array, nodes: Array) -> float:
        return share_right(scores[nodes], self.labels[nodes])

    def homophily(self) -> float:
        """The share of edges that join two nodes of one class."""
        a, b = self.labels[self.graph.edges].T
        known = (a >= 0) & (b >= 0)
        return float((a == b)[known].sum() / max(known.sum(), 1))
