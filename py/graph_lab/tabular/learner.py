"""A small network on one split of a task, beside the trivial guess."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Array, Random
from ..autograd import Tensor, drawing_from
from ..nn import functional as F
from ..nn.mlp import MLP
from ..training import Trainer, rmse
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
        with drawing_from(random):
            self.network = MLP([self.inputs.shape[1], 32, 32, len(task.class_names) or 1])
        self.trainer = Trainer(self.network, self.losses)

    def losses(self) -> Iterator[Tensor]:
        """For each batch, the mean of −log p(class) if there are classes, or else of (ŷ − y)²."""
        order = self.random.permutation(self.train)
        size = min(max(len(order) // 20, 8), 1024)
        for start in range(0, len(order), size):
            rows = order[start : start + size]
            outputs, targets = self.network(self.inputs[rows]), self.task.targets[rows]
            if self.task.class_names:
                yield F.cross_entropy(outputs, targets)
            else:
                yield F.mse_loss(outputs, (targets[:, None] - self.centre) / self.spread)

    def predict(self, rows: Array) -> Array:
        with self.trainer.evaluating():
            outputs = self.network(self.inputs[rows]).numpy()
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
        return rmse(predictions, truth)
