"""Hamilton, Ying and Leskovec 2017: Inductive Representation Learning on Large Graphs."""

from typing import Any

from ...autograd import Tensor
from .. import functional as F
from ..layers import Linear
from .message_passing import MessagePassing


class SAGEConv(MessagePassing):
    """x′ᵢ = W_r xᵢ + W_l meanⱼ xⱼ + b: a node's own features stay apart from its neighbours'."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        aggr: str = "mean",
        normalize: bool = False,
        root_weight: bool = True,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(aggr=aggr)
        self.normalize = normalize
        self.lin_l = Linear(in_channels, out_channels, bias=bias)
        self.lin_r = Linear(in_channels, out_channels, bias=False) if root_weight else None

    def forward(self, x: Any, edge_index: Any) -> Tensor:
        if self.aggr in ("max", "min"):
            out = self.lin_l(self.propagate(edge_index, x=x))
        else:  # a mean is linear, so W_l can go first, and make the messages short
            out = self.propagate(edge_index, x=F.linear(x, self.lin_l.weight))
            out = out if self.lin_l.bias is None else out + self.lin_l.bias
        if self.lin_r is not None:
            out = out + self.lin_r(x)[: len(out)]
        return F.normalize(out, dim=-1) if self.normalize else out
