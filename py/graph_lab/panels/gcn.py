"""A graph network learns to classify nodes from a few labels, beside two baselines."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .. import nn
from ..arrays import Array, Random
from ..autograd import drawing_from
from ..data import Data
from ..datasets import cora, karate
from ..datasets.generated import communities
from ..graphs import models
from ..graphs.classifier import NodeClassifier
from ..graphs.layout import Projector, force_layout
from ..graphs.passing import homophily, label_propagation
from ..kit import charts as c
from ..kit import controls as p
from ..kit import own_data, training
from ..kit.own_function import OwnLayer
from ..kit.panel import Metric, Preset, Work
from ..kit.settings import Recipe
from ..kit.training import Line
from ..nn import functional as F
from ..training import accuracy
from ..uploads import MOST_NODES

GENERATED = {"dataset": ["generated"]}
ATTENTIVE = {"model": ["gat", "gatv2"]}
CHECK_EVERY = 10  # epochs
MOST_NEIGHBOURS_LISTED = 24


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
        steers=True,
    )
    learning_rate = training.learning_rate(0.01)
    l2 = p.Number(
        0.0005, [0, *p.decades(0.00001, 0.1)], "L2 penalty", "Keeps weights small.", steers=True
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
    node = p.Integer(
        2, range(MOST_NODES), "Node", "The node on show.", by_view=True, live=True, of_data=True
    )
    colouring = p.Choice(
        {"prediction": "Prediction", "truth": "True class"},
        "Colour by",
        "What the colours of the graph's nodes show.",
        by_view=True,
        live=True,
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

    def toggle_label(self, node: int) -> dict[str, object]:
        return {"labelled": sorted({*self.labelled} ^ {node}), "node": node}


class Evaluation(NamedTuple):
    epoch: int
    scores: Array
    hidden: Array
    results: dict[str, float]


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
        self._evaluation: Evaluation | None = None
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
        self._evaluation = None
        self.trainer.restart(epoch)
        super().restored(epoch)

    def train_further(self) -> None:
        super().train_further()
        self.trainer.restart(self.epoch)

    def idle_actions(self) -> list[str]:
        return ["step"] * self.trainer.stopped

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
        if self.patience and (self.epoch % CHECK_EVERY == 0 or self.finished):
            self.trainer.validate(self._loss(self.evaluation.scores, "val_mask"))
            if self.finished:
                self.trainer.keep_best()
                self._evaluation = None
        # Predicting a large graph costs more than a training step, so its curve has fewer points.
        if self.is_due(training.stride(self.settings.epochs) if self.is_small else CHECK_EVERY):
            self.history.add(self.epoch, self.evaluation.results)

    def _scored(self, scores: Array, mask: str) -> tuple[Array, Array]:
        nodes, labels = self.parts[mask]
        return scores.take(nodes, 0), labels

    def _loss(self, scores: Array, mask: str) -> float:
        return F.cross_entropy(*self._scored(scores, mask)).item()

    def _accuracy(self, scores: Array, mask: str) -> float:
        return accuracy(*self._scored(scores, mask))

    @property
    def evaluation(self) -> Evaluation:
        if not self._evaluation or self._evaluation.epoch != self.epoch:
            scores, hidden = self.classifier.predict()
            results = {
                "train_loss": self._loss(scores, "train_mask"),
                "test_accuracy": self._accuracy(scores, "test_mask"),
                **{f"{name}_accuracy": x.test_accuracy() for name, x in self.baselines.items()},
                "label_propagation_accuracy": self.spread_accuracy,
            }
            if "val_mask" in self.parts:
                results["validation_accuracy"] = self._accuracy(scores, "val_mask")
            self._evaluation = Evaluation(self.epoch, scores, hidden, results)
        return self._evaluation

    def metrics(self) -> dict[str, float]:
        counts = {"nodes": self.data.num_nodes, "edges": self.data.num_edges // 2}
        return {"epoch": self.epoch, **counts, **self.evaluation.results}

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

    @cached_property
    def _layout(self) -> tuple[Array, list[c.Edges]]:
        data = self.data
        positions = force_layout(data) if data.pos is None else data.pos.numpy()
        return positions.astype(float), [c.Edges(data.edge_index.undirected)]

    def figure(self) -> list[c.Chart]:
        data, (_, scores, hidden, _) = self.data, self.evaluation
        node, labels = min(self.settings.node, data.num_nodes - 1), data.y.numpy()
        groups = labels if self.settings.colouring == "truth" else scores.argmax(1)
        embedding = self.projector(hidden)
        if isinstance(self.model, models.PredictThenPropagate):
            # Propagation is linear, so it can follow the projection, where it costs far less.
            embedding = self.model.propagation(embedding, data.edge_index).numpy()
        name = Settings.model.options[self.settings.model]
        return [
            self._graph(node, groups),
            c.Points(
                embedding,
                groups=labels,
                squares=data.train_mask.numpy(),
                selected=node,
                on_click=Settings.node,
                aspect=0.95,
                caption="The embedding, coloured by true class",
                span=5,
            ),
            self.curves(
                "Test accuracy, beside the baselines",
                Line("no_graph_accuracy", "no graph", "baseline"),
                Line("label_propagation_accuracy", "label propagation", "reference", dashed=True),
                Line("built_in_accuracy", name, "blue"),
                Line("test_accuracy", "yours" if self.own else name),
                y_range=(0, 1),
                format="percent",
                height=200,
                span=7,
            ),
            self._inspector(node, groups),
        ]

    def _graph(self, node: int, groups: Array) -> c.Graph:
        data, settings, scores = self.data, self.settings, self.evaluation.scores
        colourings = [
            c.Button(label, Settings.colouring, value, pressed=value == settings.colouring)
            for value, label in Settings.colouring.options.items()
        ]
        graph = c.Graph(
            *self._layout,
            groups=groups,
            squares=data.train_mask.numpy(),
            selected=node,
            on_click=Settings.node,
            caption="Squares are labelled. Click a node to inspect it.",
            span=7,
            below=[c.Buttons(colourings, "Colour by")],
        )
        if not graph.detailed:
            return graph
        labels, predictions = data.y.numpy(), scores.argmax(1)
        wrong = ((predictions != labels) & (labels >= 0)).tolist()
        graph.caption = "Squares are labelled. A cross marks a wrong prediction."
        graph.radius, graph.aspect, graph.tallest = 11, 0.95, 380
        graph.texts = list(map(str, range(data.num_nodes)))
        graph.notes = ["✕" * is_wrong for is_wrong in wrong]
        graph.titles = [
            f"Node {at}, predicted: {data.class_names[predicted]}{', wrongly' * wrong[at]}"
            for at, predicted in enumerate(predictions.tolist())
        ]
        if settings.colouring == "prediction":
            chance = 1 / len(data.class_names)
            lead = (F.softmax(scores, 1).numpy().max(1) - chance) / (1 - chance)
            graph.strengths = 0.08 + 0.55 * lead
        if "labelled" not in settings.unused():
            graph.tools = [c.Tool("Label", settings.toggle_label), c.Tool("Inspect", Settings.node)]
        return graph

    def _inspector(self, node: int, groups: Array) -> c.Chart:
        data, label = self.data, int(self.data.y.numpy()[node])
        roles = {"train_mask": "A labelled", "val_mask": "A validation", "test_mask": "A test"}
        role = next((roles[mask] for mask in self.parts if data[mask].numpy()[node]), "An unused")
        probabilities = F.softmax(self.evaluation.scores[node], 0).numpy().tolist()
        bars = [
            c.Bar(name, probabilities[at], c.class_colour(at))
            for at, name in enumerate(data.class_names)
        ]
        source, target = data.edge_index.array
        neighbours = np.sort(source[target == node]).tolist()
        chips = [
            c.Button(str(other), Settings.node, other, colour=c.class_colour(groups[other]))
            for other in neighbours[:MOST_NEIGHBOURS_LISTED]
        ]
        truth = data.class_names[label] if label >= 0 else "unknown"
        return c.Stack(
            [
                c.NumberField("The prediction for node", node, 0, len(groups) - 1, Settings.node),
                c.Note(f"{role} node. True class: {truth}."),
                c.Bars(bars, (0, 1), "percent"),
                c.Buttons(chips, f"Neighbours ({len(neighbours):,})", "chips"),
            ],
            span=5,
        )


PANEL = NodeClassification
