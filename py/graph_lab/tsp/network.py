"""A graph network that says, for each edge, how likely the shortest tour is to use it."""

from collections.abc import Iterator

import numpy as np

from .. import nn
from ..nn import Random, Sparse, Tensor
from .neighbours import FEATURES, NeighbourGraph

DEPTH, WIDTH = 20, 48  # of the shipped network


class Layer(nn.Module):
    """Each edge listens to its two cities, then each city to its edges. Both keep what they had."""

    def __init__(self, width: int, depth: int, random: Random) -> None:
        self.from_cities = nn.Linear(width, width, random)
        self.from_edge = nn.glorot(width, width, random)
        self.to_edge = nn.glorot(width, width, random)
        self.to_city = nn.MLP([2 * width, width, width], random)
        # Small first changes let a deep stack train from the first step.
        self.to_edge.data /= depth
        self.to_city.layers[-1].weight.data /= np.sqrt(depth)

    def __call__(
        self, cities: Tensor, edges: Tensor, ends: Sparse, incident: Sparse
    ) -> tuple[Tensor, Tensor]:
        h = nn.standardise(cities)
        messages = nn.relu(ends @ self.from_cities(h) + edges @ self.from_edge)
        edges = edges + messages @ self.to_edge
        heard = incident @ (nn.sigmoid(edges) * messages)  # each edge is its own message's gate
        return cities + self.to_city(nn.concatenate([h, heard])), edges


class EdgeNetwork(nn.Module):
    def __init__(self, depth: int, width: int, random: Random) -> None:
        self.embed = nn.MLP([FEATURES, width, width], random)
        self.layers = [Layer(width, depth, random) for _ in range(depth)]
        self.head = nn.MLP([width, width, 1], random)
        self.single_precision()

    def states(self, graph: NeighbourGraph) -> Iterator[Tensor]:
        """The edges' vectors [edge, width], before the first layer and after each."""
        count = len(graph.edges)
        pattern = nn.Pattern(np.arange(count).repeat(2), graph.edges.ravel(), (count, graph.size))
        ends = Sparse(pattern, np.full(2 * count, 0.7, np.float32))  # [edge, city]
        incident = Sparse(pattern.transposed, np.full(2 * count, 0.4, np.float32))  # [city, edge]
        yield (edges := self.embed(Tensor(graph.features)))
        cities = incident @ edges
        for layer in self.layers:
            cities, edges = layer(cities, edges, ends, incident)
            yield edges

    def read(self, edges: Tensor) -> Tensor:
        """The log-odds [edge] of being on the tour."""
        return self.head(edges).reshape(-1)

    def __call__(self, graph: NeighbourGraph) -> Tensor:
        *_, last = self.states(graph)
        return self.read(last)
