"""A small network on one split of a task, beside the trivial guess."""

from collections.abc import Iterator

import numpy as np

from .. import nn
from ..nn import Array, Random, Tensor
from .task import Task

MOST_TESTED = 20_000


class Learner:
    def __init__(self, task: Task, train: Array, random: Random) -> None:
        self.task, self.random = task, random
        self.inputs = task.inputs(train)
        self.train, self.test = np.flatnonzero(train), np.flatnonzero(~train)
        if len(self.test) > MOST_TESTED:
            self.test = np.sort(random.permutation(self.test)[:MOST_TESTED])
        seen = task.targets[self.train]
        self.centre, self.spread = seen.mean(), seen.std() or 1
        self.network = nn.MLP([self.inputs.shape[1], 32, 32, len(task.class_names) or 1], random)
        self.optimiser = nn.Adam(self.network.parameters(), rate=0)

    def epoch(self, rate: float) -> Iterator[float]:
        self.optimiser.rate, order = rate, self.random.permutation(self.train)
        size = min(max(len(order) // 20, 8), 1024)
        for start in range(0, len(order), size):
            rows = order[start : start + size]
            outputs, targets = self.network(Tensor(self.inputs[rows])), self.task.targets[rows]
            if self.task.class_names:
                loss = nn.cross_entropy(outputs, targets)
            else:
                loss = nn.squared_error(outputs, (targets - self.centre) / self.spread)
            self.optimiser.minimise(loss)
            yield float(loss.data)

    def predict(self, rows: Array) -> Array:
        outputs = self.network(Tensor(self.inputs[rows])).data
        return (
            outputs.argmax(1)
            if self.task.class_names
            else outputs[:, 0] * self.spread + self.centre
        )

    def trivial(self, rows: Array) -> Array:
        """The commonest class, the mean, or for a forecast the last reading."""
        task = self.task
        if task.last_reading is not None:
            return task.last_reading[rows]
        guess = np.bincount(task.targets[self.train]).argmax() if task.class_names else self.centre
        return np.full(len(rows), guess)

    def score(self, predictions: Array) -> float:
        """On the test rows: the accuracy, or the root-mean-square error."""
        truth = self.task.targets[self.test]
        if self.task.class_names:
            return float((predictions == truth).mean())
        return float(np.sqrt(((predictions - truth) ** 2).mean()))
