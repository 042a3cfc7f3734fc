"""Trains a node model on a task."""

from functools import cached_property

import numpy as np

from .. import nn
from ..nn import Array, Random
from .field import Field, receptive_field
from .graph import NodeTask, share_right
from .models import NodeModel


class NodeLearner:
    def __init__(self, task: NodeTask, model: NodeModel, random: Random) -> None:
        self.model, self.random = model, random
        self.optimiser = nn.Adam(model.parameters(), rate=0)
        self.known_labels = task.labels[task.train]  # the only labels that training can see
        self.task = task
        self.train_field = self._field(task.train)

    def _field(self, nodes: Array) -> Field:
        return receptive_field(self.task.graph, self.task.features, nodes, self.model.reach)

    @cached_property
    def whole_graph(self) -> Field:
        return self._field(np.arange(self.task.graph.size))

    @cached_property
    def _test_field(self) -> Field:
        return self._field(self.task.test)

    def step(self, rate: float, dropout: float, l2: float) -> float:
        """One epoch: a single step on all labelled nodes. Returns their loss."""
        scores, _ = self.model(self.train_field, dropout, self.random)
        loss = fit = nn.cross_entropy(scores, self.known_labels)
        for weights in self.model.decayed():
            loss = loss + nn.l2_penalty(weights, l2)
        self.optimiser.rate = rate
        self.optimiser.minimise(loss)
        return float(fit.data)

    def predict(self) -> tuple[Array, Array]:
        """Every node's class scores and last hidden layer, without dropout."""
        scores, hidden = self.model(self.whole_graph)
        return scores.data, hidden

    def test_accuracy(self) -> float:
        """For a baseline, whose other predictions nobody looks at."""
        return share_right(self.model(self._test_field)[0].data, self.task.labels[self.task.test])
