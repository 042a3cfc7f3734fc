"""After Bresson and Laurent 2017, Residual Gated Graph ConvNets, as Joshi et al. 2019 use them."""

from typing import Any

import numpy as np

from ...autograd import Tensor
from ...autograd.functions import cat
from ...utils import EdgeIndex, as_edge_index
from .. import functional as F
from ..layers import glorot_linear
from ..mlp import MLP
from .message_passing import MessagePassing

# These keep the sums over an edge's two ends, and over a node's edges, near 1 in size.
TO_EDGE, TO_NODE = 0.7, 0.4


def incidence(edge_index: Any) -> EdgeIndex:
    """Links from each undirected edge, which is listed once, to its two ends."""
    edges = as_edge_index(edge_index)
    numbers = np.arange(edges.size(1))
    return edges.keep("incidence", lambda: EdgeIndex([numbers.repeat(2), edges.array.T.ravel()]))


class EdgeGatedConv(MessagePassing):
    """Nodes and edges both have vectors, and each edge is the gate of its own message.

    With hᵢ = LayerNorm(xᵢ), for each undirected edge ij:

        mᵢⱼ = ReLU(0.7 (A hᵢ + A hⱼ) + B eᵢⱼ)
        e′ᵢⱼ = eᵢⱼ + C mᵢⱼ
        x′ᵢ = xᵢ + MLP(hᵢ ‖ 0.4 Σⱼ σ(e′ᵢⱼ) ⊙ mᵢⱼ)
    """

    def __init__(self, channels: int) -> None:
        super().__init__(aggr="sum")
        self.A = glorot_linear(channels, channels)
        self.B = glorot_linear(channels, channels, bias=False)
        self.C = glorot_linear(channels, channels, bias=False)
        self.mlp = MLP([2 * channels, channels, channels])

    def forward(self, x: Tensor, edge_index: Any, e: Tensor) -> tuple[Tensor, Tensor]:
        """x is [node, channel], and e is [edge, channel]."""
        links, h = incidence(edge_index), F.layer_norm(x, x.shape[1:])
        ends = self.propagate(links.reversed(), (len(x), len(e)), x=TO_EDGE * self.A(h))
        m = F.relu(ends + self.B(e))
        e = e + self.C(m)
        gated = TO_NODE * self.propagate(links, (len(e), len(x)), x=e.sigmoid() * m)
        return x + self.mlp(cat([h, gated], dim=1)), e
