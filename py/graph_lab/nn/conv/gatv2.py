"""Brody, Alon and Yahav 2022: How Attentive are Graph Attention Networks?"""

from typing import Any

from ...autograd import Tensor
from ...autograd.functions import vecdot
from .. import functional as F
from ..layers import glorot_linear
from .gat import Attention


class GATv2Conv(Attention):
    """zⱼ = W_l xⱼ,  eᵢⱼ = a · LeakyReLU(W_r xᵢ + zⱼ),  x′ᵢ = Σⱼ softmaxⱼ(eᵢⱼ) zⱼ + b

    The LeakyReLU comes before the dot product, so each node can rank its neighbours in its own
    way. In GAT all nodes agree on the ranking.
    """

    def build(self, bias: bool) -> None:
        self.lin_l = glorot_linear(self.in_channels, self.heads * self.out_channels, bias)
        self.lin_r = glorot_linear(self.in_channels, self.heads * self.out_channels, bias)
        self.att = self.vector()

    def score(self, x: Any, edge_index: Any) -> tuple[Tensor, Tensor]:
        z, own = (
            lin(x).view(-1, self.heads, self.out_channels) for lin in (self.lin_l, self.lin_r)
        )
        return z, self.edge_updater(edge_index, z=(z, own))

    def edge_update(self, z_i: Tensor, z_j: Tensor) -> Tensor:
        return vecdot(F.leaky_relu(z_i + z_j, self.negative_slope), self.att)
