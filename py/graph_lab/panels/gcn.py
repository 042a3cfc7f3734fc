"""A graph network learns to classify nodes from a few labels, beside two baselines."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .. import nn
from ..data import cora, karate
from ..graphs import models
from ..graphs.gat import GAT, GATv2
from ..graphs.generate import communities
from ..graphs.graph import NodeTask
from ..graphs.layout import Projector, fit_to_square, force_layout
from ..graphs.learner import NodeLearner
from ..graphs.passing import label_propagation
from ..nn import Array, Random, Tensor
from .kit import own_data, training
from .kit import parameters as p
from .kit.panel import Frame, Metric, Preset
from .kit.settings import Recipe
from .kit.wire import shades

MODELS: dict[str, type[models.NodeModel]] = {
    "gcn": models.GCN,
    "sage": models.SAGE,
    "appnp": models.APPNP,
    "gat": GAT,
    "gatv2": GATv2,
    "mlp": models.MLP,
}
GENERATED = {"dataset": ["generated"]}
ATTENTIVE = {"model": ["gat", "gatv2"]}
CHECK_EVERY = 10  # epochs


class Settings(training.PacedSettings):
    dataset = p.Choice(
        {"karate": "Karate club", "cora": "Cora citations", "generated": "Generated"},
        "Graph",
        "The graph whose nodes are to be classified.",
        main=True,
    )
    model = p.Choice(
        {
            "gcn": "GCN",
            "sage": "GraphSAGE",
            "appnp": "APPNP",
            "gat": "GAT",
            "gatv2": "GATv2",
            "mlp": "MLP (no graph)",
        },
        "Model",
        "How a layer uses the edges.",
        main=True,
    )
    split = p.Choice(
        {"public": "Public", "random": "Random"},
        "Split",
        "Which papers train, validate and test: those of the literature, or a draw of as many.",
        when={"dataset": ["cora"]},
    )
    homophily = p.Number(
        0.85,
        p.evenly(0, 1, 0.05),
        "Homophily",
        "The chance that an edge joins two nodes of one class.",
        main=True,
        when=GENERATED,
    )
    depth = p.Integer(2, range(1, 9), "Depth", "The number of layers.", main=True)
    width = p.Integer(16, (2, 4, 8, 16, 32, 64, 128), "Width", "The units in each hidden layer.")
    heads = p.Integer(
        8, range(1, 9), "Heads", "Each has as many units as the width.", when=ATTENTIVE
    )
    dropout = p.Number(
        0.5,
        p.evenly(0, 0.9, 0.05),
        "Dropout",
        "The share of each layer's input that is silenced.",
        live=True,
    )
    learning_rate = training.learning_rate(0.01)
    l2 = p.Number(
        0.0005, [0, *p.decades(0.00001, 0.1)], "L2 penalty", "Keeps weights small.", live=True
    )
    epochs = training.epochs(200, 2000)
    patience = p.Integer(
        0,
        range(0, 501, CHECK_EVERY),
        "Patience",
        "Stop after this many epochs without a lower validation loss, and keep the best. 0 is off.",
        when={"dataset": ["cora", "generated", "file"]},
    )
    nodes = p.Integer(
        300,
        p.whole_decades(30, 10_000),
        "Nodes",
        "The size of the generated graph.",
        when=GENERATED,
    )
    labelled = p.Integers(
        karate.LEADERS,
        (0, karate.SIZE - 1),
        (1, karate.SIZE - 1),
        "Labelled members",
        "The members whose club the network is told.",
        when={"dataset": ["karate"]},
    )
    seed = p.seed("Chooses the first weights and the dropout.")
    data_seed = p.seed(
        "Chooses the generated graph, or a random split.",
        "Data seed",
        when={"dataset": ["cora", "generated", "file"]},
    )
    label = own_data.column("Label", "The nodes' attribute to predict.")
    roles = own_data.roles()
    replaced_by_file = ("dataset",)
    recipes = (
        Recipe({"dataset": ["cora"], "public_split": ["missing"]}, {"split": "random"}),
        Recipe({"model": ["appnp"]}, {"width": 64}),
        Recipe(ATTENTIVE, {"width": 8}),
        Recipe(
            {**ATTENTIVE, "dataset": ["cora"]},
            {"dropout": 0.6, "learning_rate": 0.005, "epochs": 1000, "patience": 100},
        ),
    )

    @property
    def public_split(self) -> str:
        return "here" if cora.has_public_split() else "missing"


def _task(settings: Settings) -> NodeTask:
    if settings.dataset == "cora":
        return cora.cora(settings.split, settings.data_seed)
    if settings.dataset == "generated":
        return communities(settings.nodes, settings.homophily, Random(settings.data_seed))
    return karate.karate(tuple(set(settings.labelled)))


class Checkpoint(NamedTuple):
    loss: float
    epoch: int
    state: dict[str, Array]


class NodeClassification(training.TrainingPanel):
    title = "A graph network learns from a few labels"
    hint = "Press Train. Then click other members to label them, or switch to Cora's 2,708 papers."
    declared = Settings
    core = ("graphs.models:GCN", "graphs.models:NodeModel.__call__")
    takes = own_data.GRAPH_FILES
    settings: Settings
    model: models.NodeModel
    measures = (
        Metric("epoch", "Epoch", "count"),
        Metric("nodes", "Nodes", "count"),
        Metric("edges", "Edges", "count"),
        Metric("train_loss", "Training loss"),
        Metric("validation_accuracy", "Validation accuracy", "share"),
        Metric("test_accuracy", "Test accuracy", "share"),
        Metric("no_graph_accuracy", "Without the graph", "share"),
        Metric("label_propagation_accuracy", "Label propagation", "share"),
    )
    presets = (
        Preset("Karate club", "Four labels and the friendships are enough to place the rest.", {}),
        Preset(
            "Cora",
            "140 labelled papers, seven topics, and the GCN paper's recipe.",
            {"dataset": "cora"},
        ),
        Preset(
            "Edges that mislead",
            "When edges ignore class, averaging over them does worse than having no graph.",
            {"dataset": "generated", "homophily": "0.35"},
        ),
        Preset(
            "Too deep",
            "Eight layers blur Cora's topics and are hard to train. Compare with two.",
            {"dataset": "cora", "depth": "8"},
        ),
    )

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        if settings.files:
            from ..readers.node_task import read_node_task

            task, self.understood = read_node_task(
                settings.files, settings.label, settings.roles, settings.data_seed
            )
        else:
            task = _task(settings)
        self.task = task
        self.learner = self._learner(MODELS[settings.model], settings.depth, settings.width)
        self.model = self.learner.model
        # The baseline is the same for every model: two layers of 16, trained step for step.
        self.no_graph = self._learner(models.MLP, depth=2, width=16)
        spread = label_propagation(
            task.graph.links(self_loops=False),
            task.train,
            task.labels[task.train],
            len(task.class_names),
        )
        self.spread_accuracy = task.accuracy(spread, task.test)
        self.projector = Projector()
        self._evaluated = -1
        self.best = Checkpoint(np.inf, 0, self.model.state())
        self.stopped = False
        self.record()

    def _learner(self, kind: type[models.NodeModel], depth: int, width: int) -> NodeLearner:
        random = Random([self.settings.seed, 1])  # a stream apart from the data's
        sizes = [self.task.features.shape[1], *[width] * (depth - 1), len(self.task.class_names)]
        model = (
            kind(sizes, random, self.settings.heads)
            if issubclass(kind, GAT)
            else kind(sizes, random)
        )
        return NodeLearner(self.task, model, random)

    def networks(self) -> dict[str, nn.Module]:
        return {"model": self.model, "no_graph": self.no_graph.model}

    def restored(self, epoch: int) -> None:
        self._evaluated = -1
        super().restored(epoch)

    def train_epoch(self) -> Iterator[float]:
        settings = self.settings
        self.no_graph.step(
            Settings.learning_rate.default, Settings.dropout.default, Settings.l2.default
        )
        yield self.learner.step(settings.learning_rate, settings.dropout, settings.l2)

    def record(self) -> None:
        # Predicting a large graph costs more than a training step, so its curve has fewer points.
        if self.task.graph.size < 1000 or self.epoch % CHECK_EVERY == 0:
            self._evaluate()
        if self.settings.patience and len(self.task.validation) and not self.stopped:
            self._stop_early()

    @property
    def finished(self) -> bool:
        return self.stopped or super().finished

    def _stop_early(self) -> None:
        if self.epoch % CHECK_EVERY and not self.finished:
            return
        self._evaluate()
        if (loss := self._loss(self.task.validation)) < self.best.loss:
            self.best = Checkpoint(loss, self.epoch, self.model.state())
        self.stopped = self.epoch - self.best.epoch >= self.settings.patience
        if self.finished:
            self.model.load(self.best.state)
            self._evaluated = -1

    def _loss(self, nodes: Array) -> float:
        return float(nn.cross_entropy(Tensor(self.scores[nodes]), self.task.labels[nodes]).data)

    def _evaluate(self) -> None:
        if self._evaluated == self.epoch:
            return
        self._evaluated, task = self.epoch, self.task
        self.scores, self.hidden = self.learner.predict()
        self.results = {
            "train_loss": self._loss(task.train),
            "test_accuracy": task.accuracy(self.scores, task.test),
            "no_graph_accuracy": self.no_graph.test_accuracy(),
            "label_propagation_accuracy": self.spread_accuracy,
        }
        if len(task.validation):
            self.results["validation_accuracy"] = task.accuracy(self.scores, task.validation)
        self.curves.add(self.epoch, self.results)

    def metrics(self) -> dict[str, float]:
        self._evaluate()
        return {"epoch": self.epoch, **self.task.graph.counts(), **self.results}

    def summary(self) -> str:
        metrics, tested = self.metrics(), len(self.task.test)
        kept = f" Epoch {self.best.epoch:,} did best on validation, so its weights were kept."
        split = f" of Cora's {self.settings.split} split" * ("split" not in self.settings.unused())
        return (
            f"From {len(self.task.train):,} labels{split} and after {self.epoch:,} epochs, "
            f"the model classifies {training.of(metrics['test_accuracy'], tested)} test nodes "
            f"correctly. In this graph, {self.task.homophily():.0%} of the edges join nodes of "
            "one class."
        ) + (kept if self.finished and self.best.loss < np.inf else "")

    @cached_property
    def positions(self) -> Array:
        task = self.task
        return force_layout(task.graph) if task.positions is None else task.positions

    def scene(self) -> Frame:
        task = self.task
        roles = np.zeros(task.graph.size, np.uint8)
        roles[task.train], roles[task.validation], roles[task.test] = 1, 2, 3
        return {
            "positions": self.positions,
            "edges": task.graph.edges,
            "labels": task.labels,
            "roles": roles,
            "is_karate": self.settings.dataset == "karate" and not self.settings.files,
            "class_names": task.class_names,
            "model": Settings.model.options[self.settings.model],
        }

    def frame(self) -> Frame:
        self._evaluate()
        # Smoothing is linear, so it can follow the projection, where it costs far less.
        embedding = self.model.smooth(Tensor(self.projector(self.hidden)), self.learner.whole_graph)
        return {
            "probabilities": shades(nn.softmax(Tensor(self.scores)).data),
            "predictions": self.scores.argmax(1),
            "embedding": fit_to_square(embedding.data),
            "curves": self.curves.frame(),
        }


PANEL = NodeClassification
