"""A graph network learns to classify nodes from a few labels, beside two baselines."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from .. import nn
from ..arrays import Array, Random
from ..autograd import drawing_from
from ..data import Data
from ..datasets import cora, karate
from ..datasets.generated import communities
from ..graphs import models
from ..graphs.classifier import NodeClassifier
from ..graphs.layout import Projector, fit_to_square, force_layout
from ..graphs.passing import homophily, label_propagation
from ..kit import controls as p
from ..kit import own_data, training
from ..kit.own_function import OwnLayer
from ..kit.panel import Frame, Metric, Preset, Work
from ..kit.settings import Recipe
from ..kit.wire import shades
from ..nn import functional as F
from ..training import accuracy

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


def _built_in(settings: Settings) -> Data:
    if settings.dataset == "cora":
        return cora.cora(settings.split, settings.data_seed)
    if settings.dataset == "generated":
        return communities(settings.nodes, settings.homophily, Random(settings.data_seed))
    return karate.karate(tuple(set(settings.labelled)))


class NodeClassification(training.TrainingPanel):
    title = "A graph network learns from a few labels"
    hint = "Press Train. Then click other members to label them, or switch to Cora's 2,708 papers."
    declared = Settings
    core = ("nn.conv.gcn:GCNConv", "nn.conv.gcn:gcn_norm", "graphs.models:GNN")
    own_name = "Layer"
    takes = own_data.GRAPH_FILES
    settings: Settings
    model: models.GNN
    measures = (
        Metric("epoch", "Epoch", "count"),
        Metric("nodes", "Nodes", "count"),
        Metric("edges", "Edges", "count"),
        Metric("train_loss", "Training loss"),
        Metric("validation_accuracy", "Validation accuracy", "share"),
        Metric("test_accuracy", "Test accuracy", "share"),
        Metric("built_in_accuracy", "The built-in model's", "share"),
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
            from ..io.node_task import read_node_task

            self.data, self.understood = read_node_task(
                settings.files, settings.label, settings.roles, settings.data_seed
            )
        else:
            self.data = _built_in(settings)
        self.parts = {
            name: (np.flatnonzero(mask), self.data.y[mask].numpy())
            for name in ("train_mask", "val_mask", "test_mask")
            if (mask := self.data[name]).any()
        }
        self.patience = settings.patience if "val_mask" in self.parts else 0
        shape = settings.depth, settings.width
        self.classifier = self._classifier("own" if self.own else settings.model, *shape)
        self.model, self.trainer = self.classifier.model, self.classifier.trainer
        # This baseline is the same for every model: two layers of 16, trained step for step.
        self.baselines = {"no_graph": self._classifier("mlp", depth=2, width=16)}
        if self.own:
            self.baselines["built_in"] = self._classifier(settings.model, *shape)
        self.spread_accuracy = self._accuracy(label_propagation(self.data), "test_mask")
        self.is_small = self.data.num_nodes < 1000
        self.projector = Projector()
        self._evaluated = -1
        self.record()

    def _classifier(self, name: str, depth: int, width: int) -> NodeClassifier:
        random = Random([self.settings.seed, 1])  # a stream apart from the data's
        sizes = [self.data.num_features, *[width] * (depth - 1), len(self.data.class_names)]
        with drawing_from(random):
            if name == "own" and self.own:
                model = models.GNN(OwnLayer(self.own, *pair) for pair in pairwise(sizes))
            else:
                model = models.build(name, sizes, self.settings.heads)
        return NodeClassifier(model, self.data, random, self.patience, prune=name != "own")

    def networks(self) -> dict[str, nn.Module]:
        return {"model": self.model, **{name: x.model for name, x in self.baselines.items()}}

    def restored(self, epoch: int) -> None:
        self._evaluated = -1
        self.trainer.restart(epoch)
        super().restored(epoch)

    def train_epoch(self) -> Iterator[float]:
        settings = self.settings
        chosen = settings.learning_rate, settings.dropout, settings.l2
        usual = Settings.learning_rate.default, Settings.dropout.default, Settings.l2.default
        for name, baseline in self.baselines.items():
            yield from baseline.train_epoch(*(usual if name == "no_graph" else chosen))
        yield from self.classifier.train_epoch(*chosen)

    def step(self) -> Work:
        if not self.trainer.stopped:
            yield from super().step()

    @property
    def finished(self) -> bool:
        return self.trainer.stopped or super().finished

    def record(self) -> None:
        is_checked = self.epoch % CHECK_EVERY == 0
        # Predicting a large graph costs more than a training step, so its curve has fewer points.
        if is_checked or (
            self.is_small and self.epoch % training.stride(self.settings.epochs) == 0
        ):
            self._evaluate()
        if self.patience and (is_checked or self.finished):
            self._evaluate()
            self.trainer.validate(self._loss("val_mask"))
            if self.finished:
                self.trainer.keep_best()
                self._evaluated = -1

    def _scored(self, scores: Array, mask: str) -> tuple[Array, Array]:
        nodes, labels = self.parts[mask]
        return scores.take(nodes, 0), labels

    def _loss(self, mask: str) -> float:
        return F.cross_entropy(*self._scored(self.scores, mask)).item()

    def _accuracy(self, scores: Array, mask: str) -> float:
        return accuracy(*self._scored(scores, mask))

    def _evaluate(self) -> None:
        if self._evaluated == self.epoch:
            return
        self._evaluated = self.epoch
        self.scores, self.hidden = self.classifier.predict()
        self.results = {
            "train_loss": self._loss("train_mask"),
            "test_accuracy": self._accuracy(self.scores, "test_mask"),
            **{f"{name}_accuracy": x.test_accuracy() for name, x in self.baselines.items()},
            "label_propagation_accuracy": self.spread_accuracy,
        }
        if "val_mask" in self.parts:
            self.results["validation_accuracy"] = self._accuracy(self.scores, "val_mask")
        self.curves.add(self.epoch, self.results)

    def metrics(self) -> dict[str, float]:
        self._evaluate()
        counts = {"nodes": self.data.num_nodes, "edges": self.data.num_edges // 2}
        return {"epoch": self.epoch, **counts, **self.results}

    @cached_property
    def _homophily(self) -> float:
        return homophily(self.data)

    def summary(self) -> str:
        labels, tested = (int(mask.sum()) for mask in (self.data.train_mask, self.data.test_mask))
        split = f" of Cora's {self.settings.split} split" * ("split" not in self.settings.unused())
        right = training.of(self.metrics()["test_accuracy"], tested)
        stopped = " Training has stopped early." * self.trainer.stopped
        kept = (
            f" Epoch {self.trainer.best_epoch:,} did best on validation, so its weights were kept."
        )
        return (
            f"From {labels:,} labels{split} and after {self.epoch:,} epochs, "
            f"{'your' if self.own else 'the'} model classifies {right} test nodes correctly. "
            f"In this graph, {self._homophily:.0%} of the edges join nodes of one class."
            f"{stopped}{kept * self.trainer.holds_best}"
        )

    def scene(self) -> Frame:
        data, masks = self.data, (self.data.train_mask, self.data.val_mask, self.data.test_mask)
        return {
            "positions": force_layout(data) if data.pos is None else data.pos.numpy(),
            "edges": data.edge_index.undirected,
            "labels": data.y.numpy(),
            "roles": np.select([mask.numpy() for mask in masks], [1, 2, 3]).astype(np.uint8),
            "is_karate": self.settings.dataset == "karate" and not self.settings.files,
            "class_names": data.class_names,
            "model": Settings.model.options[self.settings.model],
        }

    def frame(self) -> Frame:
        self._evaluate()
        embedding = self.projector(self.hidden)
        if isinstance(self.model, models.PredictThenPropagate):
            # Propagation is linear, so it can follow the projection, where it costs far less.
            embedding = self.model.propagation(embedding, self.data.edge_index).numpy()
        return {
            "probabilities": shades(F.softmax(self.scores, 1).numpy()),
            "predictions": self.scores.argmax(1),
            "embedding": fit_to_square(embedding),
            "curves": self.curves.frame(),
        }


PANEL = NodeClassification
