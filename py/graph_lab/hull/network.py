"""A pointer network: it scores each of its own inputs, and answers with the best one's position."""

from collections.abc import Iterator

import numpy as np

from .. import nn
from ..arrays import Array
from ..autograd import Tensor
from ..nn.layers import glorot_linear
from ..nn.mlp import MLP

WIDTH = 64  # of the shipped network
_TIE = 1e-9


def centre(points: Array) -> Array:
    """Fit each set [..., point, 2] to the square from −1 to 1, which keeps its hull's corners."""
    low, high = points.min(-2, keepdims=True) / 2, points.max(-2, keepdims=True) / 2
    return (points - (low + high)) / np.where(high > low, high - low, 1)


def _unit(vectors: Array) -> Array:
    lengths = np.hypot(vectors[..., :1], vectors[..., 1:])
    return vectors / np.where(lengths > 0, lengths, 1)


class Pointer(nn.Module):
    """uⱼ = MLP(point j, current vertex, previous vertex),  P(next = j) = softmax(u)ⱼ"""

    def __init__(self, relative: bool, width: int) -> None:
        self.relative = relative
        self.first = glorot_linear(2, 1, bias=False)
        self.scorer = MLP([4 if relative else 6, width, width, 1])

    def start(self, points: Array) -> Tensor:
        """Scores [set, point] for being the first vertex, from coordinates alone."""
        return self.first(points).view(len(points), -1)

    def follow(self, points: Array, current: Array, previous: Array) -> Tensor:
        """Scores [set, point] for coming next. At the first vertex, `previous` is `current`."""
        current, previous = current[:, None], previous[:, None]
        if self.relative:
            parts = [_unit(points - current), _unit(current - previous)]
        else:
            parts = [points, current, previous]
        inputs = np.concatenate(np.broadcast_arrays(*parts), axis=-1)
        return self.scorer(inputs.reshape(-1, inputs.shape[-1])).view(len(points), -1)

    def pointers(self, points: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Decode sets [set, point, 2]. Each step yields the open sets, their scores and choices.

        A set closes when the network points at its first vertex again. The decoder knows no
        geometry: it only forbids other points that were already chosen.
        """
        points, sets = centre(points), np.arange(len(points))
        scores = self.start(points).numpy()
        first = previous = current = _best(scores, points, points[:, 0])
        yield sets, scores, first
        used = (points == points[sets, first][:, None]).all(2) & (
            np.arange(points.shape[1]) != first[:, None]
        )
        while len(sets):
            here, rows = points[sets], np.arange(len(sets))
            at_current = (here == here[rows, current][:, None]).all(2)
            scores = self.follow(here, here[rows, current], here[rows, previous]).numpy()
            scores[used[sets] | at_current] = -np.inf
            used[sets] |= at_current & (current != first)[:, None]
            chosen = _best(scores, here, here[rows, current])
            yield sets, scores, chosen
            going = chosen != first
            sets, first, previous, current = (
                sets[going],
                first[going],
                current[going],
                chosen[going],
            )

    def hulls(self, points: Array) -> list[list[int]]:
        paths: list[list[int]] = [[] for _ in points]
        for sets, _, chosen in self.pointers(points):
            for index, point in zip(sets.tolist(), chosen.tolist(), strict=True):
                paths[index].append(point)
        return [path[:-1] for path in paths]


def _best(scores: Array, points: Array, origin: Array) -> Array:
    """The top score. Points on one ray look alike to the network, so ties go to the farthest."""
    tied = scores >= scores.max(1, keepdims=True) - _TIE
    return np.where(tied, np.abs(points - origin[:, None]).sum(2), -1).argmax(1)
