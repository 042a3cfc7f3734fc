"""Ranking metrics. Tied items could come in any order, so each metric is its mean over them all."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array

TIE = 1e-9


class Results(NamedTuple):
    """One value for each query."""

    hit_at_1: Array
    hit_at_5: Array
    recall_at_20: Array
    mrr: Array

    def means(self) -> dict[str, float]:
        return {name: float(values.mean()) for name, values in self._asdict().items()}


def evaluate(scores: Array, answers: Sequence[Sequence[int]]) -> Results:
    """`scores` is [query, item], and each query has one or more answers."""
    counts = np.array([len(right) for right in answers])
    query = np.arange(len(answers)).repeat(counts)
    own = scores[query, np.concatenate(answers)]
    rows, starts = scores.take(query, 0), np.cumsum(counts) - counts
    above = np.count_nonzero(rows > own[:, None] + TIE, axis=1)
    tied = np.count_nonzero(rows >= own[:, None] - TIE, axis=1) - above
    recall = np.bincount(query, ((20 - above) / tied).clip(0, 1)) / counts

    # The first answer is in the best group that has one: `right` answers among `size` items.
    before = np.minimum.reduceat(above, starts)
    in_group = above == before[query]
    right, size = np.bincount(query, in_group), np.maximum.reduceat(tied * in_group, starts)
    places = np.arange(size.max())
    chance_here = (right[:, None] / (size[:, None] - places).clip(1)).clip(0, 1)
    none_yet = np.cumprod(1 - chance_here, axis=1)
    first_here = -np.diff(none_yet, axis=1, prepend=1)
    ranks = before[:, None] + places + 1
    hit_1, hit_5 = ((first_here * (ranks <= k)).sum(1) for k in (1, 5))
    return Results(hit_1, hit_5, recall, (first_here / ranks).sum(1))
