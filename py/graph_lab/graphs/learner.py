"""Trains a node model on a task."""

import numpy as np

from .. import nn
from ..nn import Array, Random
from .field import receptive_field
from .graph import NodeTask
from .models import NodeModel


class NodeLearner:
    def __init__(self, task: NodeTask, model: NodeModel, random: Random) -> None:
        self.model, self.random = model, random
        self.optimiser = nn.Adam(model.parameters(), rate=0)
        self.known_labels = task.labels[task.train]  # the only labels that training can see
        graph, features = task.graph, task.features
        self.train_field = receptive_field(graph, features, task.train, model.reach)
        self.whole_graph = receptive_field(graph, features, np.arange(graph.size), model.reach)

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
