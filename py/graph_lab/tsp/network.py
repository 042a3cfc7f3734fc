"""A graph network that says, for each edge, how likely the shortest tour is to use it."""

from collections.abc import Iterator

from .. import nn
from ..autograd import Tensor, scatter
from ..data import Data
from ..nn.conv.edge_gated import TO_NODE, incidence
from ..nn.mlp import MLP
from .neighbours import FEATURES

DEPTH, WIDTH = 20, 48  # of the shipped network


class EdgeNetwork(nn.Module):
    def __init__(self, depth: int, width: int) -> None:
        self.embed = MLP([FEATURES, width, width])
        self.layers = nn.ModuleList(nn.EdgeGatedConv(width) for _ in range(depth))
        self.head = MLP([width, width, 1])
        for layer in self.layers:  # small first changes let a deep stack train from the first step
            layer.C.weight.data /= depth
            layer.mlp.lins[-1].weight.data /= depth**0.5
        self.float()

    def states(self, graph: Data) -> Iterator[Tensor]:
        """The edges' vectors [edge, width], before the first layer and after each."""
        yield (edges := self.embed(graph.edge_attr))
        edge, city = incidence(graph.edge_index)
        cities = TO_NODE * scatter(edges[edge], city, dim_size=graph.num_nodes)
        for layer in self.layers:
            cities, edges = layer(cities, graph.edge_index, edges)
            yield edges

    def read(self, edges: Tensor) -> Tensor:
        """The log-odds [edge] of being on the tour."""
        return self.head(edges).view(-1)

    def forward(self, graph: Data) -> Tensor:
        *_, last = self.states(graph)
        return self.read(last)

    def loss(self, solved: Data) -> Tensor:
        return nn.functional.binary_cross_entropy_with_logits(self(solved), solved.edge_label)
