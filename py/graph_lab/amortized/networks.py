"""Networks that read a problem and answer with a place [problem, 1, dimension]."""

import numpy as np

from .. import nn
from ..nn import Random, Tensor
from .problems import ANCHORS, Problems, normalise

_OTHERS = np.array([[j for j in range(ANCHORS) if j != i] for i in range(ANCHORS)])


class Flat(nn.Module):
    """An MLP on all the numbers in a row. It must learn that their order does not matter."""

    def __init__(self, dimensions: int, random: Random) -> None:
        self.layers = nn.MLP([ANCHORS * (dimensions + 1), 64, 64, dimensions], random)

    def __call__(self, problems: Problems) -> Tensor:
        count = len(problems.offsets)
        row = np.column_stack([problems.anchors.reshape(count, -1), 4 * problems.offsets - 1.4])
        return normalise(self.layers(Tensor(row)).reshape(count, 1, -1))


class AnchorGraph(nn.Module):
    """The anchors pass messages, and the answer is their attention-weighted mean.

    It sees only offsets and the cosines between anchors. So shuffling the anchors changes nothing,
    and turning them turns the answer with them: neither has to be learned.
    """

    WIDTH = 24

    def __init__(self, dimensions: int, random: Random) -> None:
        self.message = nn.MLP([3, self.WIDTH, self.WIDTH], random)
        self.score = nn.MLP([2 * self.WIDTH, self.WIDTH, 1], random)

    def __call__(self, problems: Problems) -> Tensor:
        anchors, count = problems.anchors, len(problems.offsets)
        offsets = 5 * (problems.offsets - problems.offsets.mean(1, keepdims=True))
        cosines = (anchors @ anchors.mT)[:, np.arange(ANCHORS)[:, None], _OTHERS]
        pairs = np.stack(
            np.broadcast_arrays(2 * cosines, offsets[..., None], offsets[:, _OTHERS]), -1
        )
        messages = nn.relu(self.message(Tensor(pairs.reshape(-1, 3))))
        h = messages.reshape(count, ANCHORS, ANCHORS - 1, -1).sum(2)
        with_rivals = nn.concatenate([h, h - h.mean(1, keepdims=True)]).reshape(count * ANCHORS, -1)
        return normalise(nn.softmax(self.score(with_rivals).reshape(count, 1, ANCHORS)) @ anchors)
