"""Kipf and Welling 2017: Semi-Supervised Classification with Graph Convolutional Networks."""

from typing import Any

import numpy as np

from ...autograd import Tensor, as_tensor, scatter
from ...utils import EdgeIndex, add_remaining_self_loops, as_edge_index
from ..layers import glorot_linear
from ..module import Parameter
from .message_passing import MessagePassing


def gcn_norm(
    edge_index: Any,
    edge_weight: Any = None,
    num_nodes: int | None = None,
    *,
    add_self_loops: bool = True,
) -> tuple[EdgeIndex, Tensor]:
    """The entries of Â = D^−½ (A + I) D^−½: edge j → i gets the weight 1 / √(dᵢ dⱼ)."""
    edges = as_edge_index(edge_index)
    num_nodes = edges.count_nodes(num_nodes)

    def normalised() -> tuple[EdgeIndex, Tensor]:
        looped, weight = (
            edges,
            as_tensor(np.ones(edges.size(1)) if edge_weight is None else edge_weight),
        )
        if add_self_loops:
            looped, weight = add_remaining_self_loops(edges, weight, 1, num_nodes)
        j, i = looped
        degree = scatter(weight, i, dim_size=num_nodes)
        scale = degree.masked_fill(degree == 0, np.inf) ** -0.5
        return looped, scale[j] * weight * scale[i]

    if edge_weight is None:  # then Â depends on the graph alone, and is worked out once
        return edges.keep(("Â", num_nodes, add_self_loops), normalised)
    return normalised()


class GCNConv(MessagePassing):
    """x′ᵢ = Σⱼ W xⱼ / √(dᵢ dⱼ) + b, over the neighbours and i itself. That is, X′ = Â X Wᵀ + b."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        *,
        cached: bool = False,  # Â is always kept, for as long as its graph
        add_self_loops: bool = True,
        normalize: bool = True,
        bias: bool = True,
    ) -> None:
        super().__init__(aggr="sum")
        self.add_self_loops, self.normalize = add_self_loops, normalize
        self.lin = glorot_linear(in_channels, out_channels, bias=False)
        self.bias = Parameter(np.zeros(out_channels)) if bias else None

    def forward(self, x: Any, edge_index: Any, edge_weight: Any = None) -> Tensor:
        if self.normalize:
            edge_index, edge_weight = gcn_norm(
                edge_index, edge_weight, len(x), add_self_loops=self.add_self_loops
            )
        out = self.propagate(edge_index, x=self.lin(x), edge_weight=edge_weight)
        return out if self.bias is None else out + self.bias

    def message(self, x_j: Tensor, edge_weight: Any) -> Tensor:
        return x_j if edge_weight is None else x_j * edge_weight.reshape(-1, 1)
