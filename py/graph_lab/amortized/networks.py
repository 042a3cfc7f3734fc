"""Networks that read a problem and answer with a place [problem, 1, dimension]."""

from functools import lru_cache

import numpy as np

from .. import nn
from ..autograd import Tensor
from ..autograd.functions import cat
from ..nn.mlp import MLP
from ..utils import EdgeIndex
from .problems import ANCHORS, Problems, normalise

_TARGETS, _SOURCES = np.nonzero(1 - np.eye(ANCHORS))


@lru_cache(maxsize=4)
def _complete_graphs(count: int) -> EdgeIndex:
    """One for each problem, on its anchors."""
    firsts = ANCHORS * np.arange(count)[:, None]
    return EdgeIndex([(firsts + _SOURCES).ravel(), (firsts + _TARGETS).ravel()])


class Flat(nn.Module):
    """An MLP on all the numbers in a row. It must learn that their order does not matter."""

    def __init__(self, dimensions: int) -> None:
        self.mlp = MLP([ANCHORS * (dimensions + 1), 64, 64, dimensions])

    def forward(self, problems: Problems) -> Tensor:
        count = len(problems.offsets)
        row = np.column_stack([problems.anchors.reshape(count, -1), 4 * problems.offsets - 1.4])
        return normalise(self.mlp(row).view(count, 1, -1))


class AnchorGraph(nn.MessagePassing):
    """hᵢ = Σⱼ MLP(zᵢ · zⱼ, αᵢ, αⱼ),  y ∝ Σᵢ softmax(MLP(hᵢ, hᵢ − mean h))ᵢ zᵢ

    It sees only offsets and the cosines between anchors. So shuffling the anchors changes nothing,
    and turning them turns the answer with them: neither has to be learned.
    """

    WIDTH = 24

    def __init__(self, dimensions: int) -> None:
        super().__init__(aggr="sum")
        self.edge_mlp = MLP([3, self.WIDTH, self.WIDTH])
        self.score = MLP([2 * self.WIDTH, self.WIDTH, 1])

    def forward(self, problems: Problems) -> Tensor:
        z, count = problems.anchors, len(problems.offsets)
        offset = 5 * (problems.offsets - problems.offsets.mean(1, keepdims=True)).reshape(-1, 1)
        cosine = (z @ z.mT)[:, _TARGETS, _SOURCES].reshape(-1, 1)
        h = self.propagate(_complete_graphs(count), offset=offset, cosine=cosine)
        h = h.view(count, ANCHORS, -1)
        scores = self.score(cat([h, h - h.mean(1, keepdim=True)], dim=2).view(count * ANCHORS, -1))
        return normalise(scores.view(count, 1, ANCHORS).softmax(dim=2) @ z)

    def message(self, offset_i: Tensor, offset_j: Tensor, cosine: Tensor) -> Tensor:
        return self.edge_mlp(cat([2 * cosine, offset_i, offset_j], dim=1)).relu()
