"""Lower bounds, and proofs of optimality, by Held and Karp's 1-trees with branch and bound.

A 1-tree is a spanning tree of all cities but one, plus two edges to that one. Every tour is a
1-tree, so the cheapest 1-tree is a lower bound. Lagrange multipliers raise it, by making edges
dearer at each city that has more than two.
"""

from collections.abc import Generator, Iterator

import numpy as np

from ..arrays import Array
from .neighbours import spanning_tree
from .polish import tour_length

REQUIRED, FORBIDDEN = -1, 1


def _one_tree(costs: Array) -> tuple[Array, Array]:
    last = len(costs) - 1
    cities, parents = spanning_tree(costs[:last, :last])
    return np.append(cities, [last, last]), np.append(parents, costs[last, :last].argsort()[:2])


def _follow(a: Array, b: Array) -> Array:
    """The tour along edges that give every city two."""
    neighbours = np.concatenate([b, a])[np.concatenate([a, b]).argsort()].reshape(-1, 2).tolist()
    tour = [0, neighbours[0][0]]
    while len(tour) < len(neighbours):
        tour.append(sum(neighbours[tour[-1]]) - tour[-2])
    return np.array(tour)


class _SubgradientAscent:
    """With space dilation (Shor's r-algorithm): when the subgradient turns, steps in the direction
    of that change are made shorter. Plain steps zigzag for ever on tight clusters of cities."""

    def __init__(self, slope: Array, stride: float) -> None:
        self.space, self.stride, self.steps = np.eye(len(slope)), stride, 0
        self._aim(slope)

    def _aim(self, slope: Array) -> None:
        seen = slope @ self.space
        self.slope, self.steps = slope, 0
        self.direction = self.space @ seen / (np.sqrt(seen @ seen) or 1)

    def move(self, slope: Array) -> Array:
        if slope @ self.direction <= 0:
            across = (slope - self.slope) @ self.space
            across /= np.sqrt(across @ across) or 1
            self.space -= 0.6 * np.outer(self.space @ across, across)
            self.stride *= 0.95 if self.steps == 1 else 1
            self._aim(slope)
        elif self.steps >= 2:
            self.stride *= 1.2
        self.steps += 1
        return self.stride * self.direction


class Proof:
    """The best tour known, and a length that no tour can go below."""

    def __init__(self, distances: Array, tour: Array) -> None:
        self.distances, self.tour = distances, tour
        self.length, self.bound = tour_length(tour, distances), 0.0
        self.trees = 0
        self._whole = bool((distances == distances.round()).all())

    def offer(self, tour: Array) -> None:
        if (length := tour_length(tour, self.distances)) < self.length:
            self.tour, self.length = tour, length

    def _settles(self, bound: float) -> bool:
        """Whether no shorter tour fits above `bound`. Whole distances differ by at least 1."""
        return bound >= self.length * (1 - 1e-9) or (self._whole and bound > self.length - 0.999)

    @property
    def optimal(self) -> bool:
        return self._settles(self.bound)

    def search(self, most_trees: int) -> Iterator[None]:
        """Raise the bound until it meets the tour, or the 1-trees allowed are spent."""
        size = len(self.distances)
        waiting = [(0.0, np.zeros((size, size), np.int8), np.zeros(size))]
        while waiting and self.trees < most_trees:
            _, rules, multipliers = waiting.pop()
            rounds = 40 if self.trees else min(most_trees, 600)
            bound, multipliers, tree = yield from self._ascend(rules, multipliers, rounds)
            if not self._settles(bound):
                waiting += [(bound, branch, multipliers) for branch in _branches(rules, *tree)]
        self.bound = min([self.length, *(bound for bound, _, _ in waiting)])

    def _ascend(
        self, rules: Array, multipliers: Array, rounds: int
    ) -> Generator[None, None, tuple[float, Array, tuple[Array, Array]]]:
        costs = self.distances + rules * (100 * self.length + 1)
        best, ascent = (-np.inf, multipliers, (multipliers, multipliers)), None
        for _ in range(rounds):
            yield
            self.trees += 1
            a, b = _one_tree(costs + multipliers + multipliers[:, None])
            if rules[a, b].max() == FORBIDDEN:
                return np.inf, multipliers, (a, b)  # no tour obeys these rules
            excess = np.bincount(np.concatenate([a, b])) - 2
            bound = float(self.distances[a, b].sum() + multipliers @ excess)
            if not excess.any():
                self.offer(_follow(a, b))
            if not excess.any() or self._settles(bound):
                return bound, multipliers, (a, b)
            if bound > best[0]:
                best = bound, multipliers, (a, b)
            ascent = ascent or _SubgradientAscent(
                excess, (self.length - bound) / np.sqrt(excess @ excess)
            )
            multipliers = multipliers + ascent.move(excess)
        return best


def _branches(rules: Array, a: Array, b: Array) -> Iterator[Array]:
    """Split the tours by whether they use the free edges of the tree's busiest city."""
    city = np.bincount(np.concatenate([a, b])).argmax()
    free = [other for other in [*b[a == city], *a[b == city]] if not rules[city, other]]
    rules = rules.copy()
    for other in free[: 2 - (rules[city] == REQUIRED).sum()]:
        rules[city, other] = rules[other, city] = FORBIDDEN
        yield _completed(rules)
        rules[city, other] = rules[other, city] = REQUIRED
    yield _completed(rules)


def _completed(rules: Array) -> Array:
    """A city with two required edges can have no other."""
    full = (rules == REQUIRED).sum(1) >= 2
    return np.where((full | full[:, None]) & (rules == 0), np.int8(FORBIDDEN), rules)
