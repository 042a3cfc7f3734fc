"""The plain network of the lab's own models. PyG's class of this name also normalises batches."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from ..autograd import Tensor
from . import functional as F
from .containers import ModuleList
from .layers import glorot_linear
from .module import Module


class MLP(Module):
    """h′ = σ(h Wᵀ + b), layer after layer, with no σ after the last."""

    def __init__(
        self, sizes: Sequence[int], act: Callable[[Tensor], Tensor] = F.relu, dropout: float = 0
    ) -> None:
        self.lins = ModuleList(glorot_linear(*pair) for pair in pairwise(sizes))
        self.act, self.dropout = act, dropout

    def activations(self, x: Any) -> list[Tensor]:
        """What each layer puts out."""
        *hidden, last = self.lins
        outputs = []
        for lin in hidden:
            x = self.act(lin.forward(x))
            if self.dropout:
                x = F.dropout(x, self.dropout, self.training)
            outputs.append(x)
        return [*outputs, last.forward(x)]

    def forward(self, x: Any) -> Tensor:
        return self.activations(x)[-1]
