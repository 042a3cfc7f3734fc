"""The receptive field: the part of a graph that some nodes' predictions depend on.

The loss reads only the labelled nodes. So the last layer need compute only them, the layer
before only them and their neighbours, and so on. The gradient is exactly that of the whole graph.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..nn import Array, Groups, Pattern, Sparse
from .graph import Graph
from .passing import message_weights


@dataclass(frozen=True)
class Hop:
    """One round of messages, from senders (columns) to receivers (rows), self-loops included.

    Receiver i is also sender i, so `h[: hop.receivers]` holds the receivers' own values.
    """

    symmetric: Sparse  # Â = D^−½ (A + I) D^−½, with the degrees of the whole graph
    neighbour_mean: Sparse  # the mean of the neighbours, without the node itself

    @property
    def links(self) -> Pattern:
        return self.symmetric.pattern

    @property
    def receivers(self) -> int:
        return self.links.shape[0]

    @cached_property
    def by_receiver(self) -> Groups:
        return Groups(self.links.rows, self.links.shape[0])

    @cached_property
    def by_sender(self) -> Groups:
        return Groups(self.links.columns, self.links.shape[1])


@dataclass(frozen=True)
class Field:
    features: Sparse  # of the first hop's senders
    hops: list[Hop]  # the last one's receivers are the nodes asked for, in their order


def receptive_field(graph: Graph, features: Sparse, nodes: Array, depth: int) -> Field:
    links = graph.links(self_loops=True)
    symmetric = message_weights(links, "symmetric").values
    mean = (links.rows != links.columns) / np.maximum(links.row_lengths - 1, 1)[links.rows]
    place = np.full(graph.size, -1)
    place[nodes] = np.arange(len(nodes))
    hops: list[Hop] = []
    while len(hops) < depth:
        heard = place[links.rows] >= 0
        is_sender = np.bincount(links.columns[heard], minlength=graph.size) > 0
        newcomers = np.flatnonzero(is_sender & (place < 0))
        place[newcomers] = len(nodes) + np.arange(len(newcomers))
        shape = (len(nodes), len(nodes) + len(newcomers))
        pattern = Pattern(place[links.rows[heard]], place[links.columns[heard]], shape)
        hop = Hop(Sparse(pattern, symmetric[heard]), Sparse(pattern, mean[heard]))
        # Once the field stops growing, every earlier hop is this one again.
        hops += [hop] * (1 if len(newcomers) else depth - len(hops))
        nodes = np.concatenate([nodes, newcomers])
    return Field(features.take_rows(nodes), hops[::-1])
