"""Xu et al. 2019: How Powerful are Graph Neural Networks?"""

from typing import Any

from ...autograd import Tensor, as_tensor
from ..module import Buffer, Module, Parameter
from .message_passing import MessagePassing


class GINConv(MessagePassing):
    """x′ᵢ = nn((1 + ε) xᵢ + Σⱼ xⱼ). Unlike a mean, a sum tells how many neighbours say a thing."""

    def __init__(self, nn: Module, eps: float = 0, train_eps: bool = False) -> None:
        super().__init__(aggr="sum")
        self.eps = (Parameter if train_eps else Buffer)([float(eps)])
        self.nn = nn

    def forward(self, x: Any, edge_index: Any) -> Tensor:
        total = self.propagate(edge_index, x=x)
        return self.nn((1 + self.eps) * as_tensor(x)[: len(total)] + total)
