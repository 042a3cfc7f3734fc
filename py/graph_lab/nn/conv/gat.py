"""Veličković et al. 2018: Graph Attention Networks."""

from typing import Any

import numpy as np

from ...autograd import Tensor, softmax
from ...autograd.functions import vecdot
from ...utils import add_remaining_self_loops, as_edge_index
from .. import functional as F
from .. import init
from ..layers import glorot_linear
from ..module import Parameter
from .message_passing import MessagePassing


class Attention(MessagePassing):
    """αᵢⱼ = softmaxⱼ(eᵢⱼ),  x′ᵢ = Σⱼ αᵢⱼ zⱼ + b, for each head. `score` gives z and e."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        heads: int = 1,
        concat: bool = True,
        negative_slope: float = 0.2,
        dropout: float = 0,
        add_self_loops: bool = True,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(aggr="sum", node_dim=0)
        self.in_channels, self.out_channels, self.heads = in_channels, out_channels, heads
        self.concat, self.negative_slope = concat, negative_slope
        self.dropout, self.add_self_loops = dropout, add_self_loops
        self.build(bias)
        self.bias = Parameter(np.zeros(out_channels * (heads if concat else 1))) if bias else None

    def build(self, bias: bool) -> None:
        """Make the weights that `score` uses."""
        raise NotImplementedError

    def score(self, x: Any, edge_index: Any) -> tuple[Tensor, Tensor]:
        """z [node, head, channel], and e [edge, head]."""
        raise NotImplementedError

    def vector(self) -> Parameter:
        """A learned direction for each head."""
        limit = (6 / (self.heads * self.out_channels + 1)) ** 0.5
        flat = init.uniform_(Tensor(np.zeros(self.heads * self.out_channels)), -limit, limit)
        return Parameter(flat.reshape(1, self.heads, self.out_channels))

    def forward(self, x: Any, edge_index: Any, *, return_attention_weights: Any = None) -> Any:
        edge_index = as_edge_index(edge_index)
        if self.add_self_loops:
            edge_index, _ = add_remaining_self_loops(edge_index, num_nodes=len(x))
        z, e = self.score(x, edge_index)
        out = self.propagate(edge_index, z=z, e=e)
        out = out.flatten(1) if self.concat else out.mean(1)
        out = out if self.bias is None else out + self.bias
        if return_attention_weights:
            return out, (edge_index, softmax(e, edge_index[1]))
        return out

    def message(self, z_j: Tensor, e: Tensor, index: Any, size_i: int) -> Tensor:
        alpha = softmax(e, index, num_nodes=size_i)
        return z_j * F.dropout(alpha, self.dropout, self.training).unsqueeze(-1)


class GATConv(Attention):
    """zᵢ = W xᵢ,  eᵢⱼ = LeakyReLU(a_dst · zᵢ + a_src · zⱼ),  x′ᵢ = Σⱼ softmaxⱼ(eᵢⱼ) zⱼ + b"""

    def build(self, bias: bool) -> None:
        self.lin = glorot_linear(self.in_channels, self.heads * self.out_channels, bias=False)
        att_dst = self.vector()
        self.att_src, self.att_dst = self.vector(), att_dst

    def score(self, x: Any, edge_index: Any) -> tuple[Tensor, Tensor]:
        z = self.lin(x).view(-1, self.heads, self.out_channels)
        halves = vecdot(z, self.att_src), vecdot(z, self.att_dst)
        return z, self.edge_updater(edge_index, half=halves)

    def edge_update(self, half_i: Tensor, half_j: Tensor) -> Tensor:
        return F.leaky_relu(half_i + half_j, self.negative_slope)
