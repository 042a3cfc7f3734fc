"""A graph attention network learns which neighbours to listen to, with each step's numbers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Random
from ..autograd import drawing_from, softmax
from ..data import Data
from ..datasets import generated, karate
from ..errors import LabError
from ..graphs import models
from ..graphs.classifier import NodeClassifier
from ..graphs.layout import force_layout
from ..kit import controls as p
from ..kit import own_data, training
from ..kit.panel import Frame, Metric, Preset
from ..kit.settings import Recipe
from ..nn import Module
from ..nn.conv.gat import Attention
from ..nn.conv.gcn import gcn_norm
from ..uploads import MOST_NODES
from ..utils import EdgeIndex, add_self_loops

NODES = 600
MOST_OWN_INPUTS = 5_000_000  # numbers in each array that the reader's function is given
UNITS = 4  # of each head in a hidden layer, few enough to write out
FIVE_PLACES = ((0.0, 0.45), (0.45, 0.0), (0.25, 1.0), (0.75, 0.9), (1.0, 0.25))
ATTENTIVE = {"model": ["gat", "gatv2"]}


class Settings(training.PacedSettings):
    dataset = p.Choice(
        {"five": "Five nodes", "generated": "Witnesses", "karate": "Karate club"},
        "Graph",
        "The five nodes are read by the network that trains on the generated witnesses.",
        main=True,
        resets=("node",),
    )
    model = p.Choice(
        {"gat": "GAT", "gatv2": "GATv2", "gcn": "GCN"},
        "Model",
        "How a node weighs its neighbours.",
        main=True,
    )
    heads = p.Integer(
        2,
        range(1, 9),
        "Heads",
        "How many weighings run side by side.",
        main=True,
        when=ATTENTIVE,
        resets=("head",),
    )
    head = p.Integer(
        1, range(9), "Head", "The head on show; 0 is their average.", by_view=True, live=True
    )
    node = p.Integer(
        5, range(MOST_NODES), "Node", "The node whose steps are shown.", by_view=True, live=True
    )
    learning_rate = training.learning_rate(0.02)
    epochs = training.epochs(200, 2000)
    seed = p.seed("Chooses the first weights.")
    data_seed = p.seed(
        "Chooses the generated graph.", "Data seed", when={"dataset": ["five", "generated", "file"]}
    )
    label = own_data.column("Label", "The nodes' attribute to predict.")
    roles = own_data.roles()
    replaced_by_file = ("dataset",)
    recipes = (
        Recipe({"dataset": ["file"]}, {"node": 0, "learning_rate": 0.01, "heads": 8}),
        Recipe({"dataset": ["generated"]}, {"node": NODES - 1}),
        Recipe({"dataset": ["karate"]}, {"node": 2, "learning_rate": 0.01}),
    )


class Steps(NamedTuple):
    """What the first layer computes, in order."""

    projected: Array  # [node, head, unit]
    scores: Array | None  # [edge, head]
    weights: Array  # [edge, head]


def _with_loops(data: Data) -> EdgeIndex:
    return add_self_loops(data.edge_index, num_nodes=data.num_nodes)[0]


class GraphAttention(training.TrainingPanel):
    title = "Learning whom to listen to"
    hint = (
        "Press Reset to see untrained attention. Then press Train, and watch it find the witness."
    )
    declared = Settings
    core = ("nn.conv.gat:GATConv", "nn.conv.gat:Attention.message")
    own_name, own_replaces = "score", ("model",)
    takes = own_data.GRAPH_FILES
    settings: Settings
    model: models.GNN
    measures = (
        Metric("epoch", "Epoch", "count"),
        Metric("nodes", "Nodes", "count"),
        Metric("edges", "Edges", "count"),
        Metric("test_accuracy", "Test accuracy", "share"),
        Metric("gcn_accuracy", "A GCN's", "share"),
        Metric("informative_share", "Attention on informative edges", "share"),
        Metric("uniform_share", "If it were uniform", "share"),
    )
    presets = (
        Preset("Five nodes", "Node 5 attends to 2, to 4 and to itself. Only 2 is a witness.", {}),
        Preset(
            "Witnesses",
            "Most neighbours carry noise. Attention learns to skip them, which a GCN cannot.",
            {"dataset": "generated"},
        ),
        Preset(
            "Karate club",
            "Here nearly every friend is informative, so attention has little to gain.",
            {"dataset": "karate", "heads": "8", "head": "0"},
        ),
    )

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        dataset = "file" if settings.files else settings.dataset
        self.has_witnesses = dataset in ("five", "generated")
        if settings.files:
            from ..io.node_task import read_node_task

            self.data, self.understood = read_node_task(
                settings.files, settings.label, settings.roles, settings.data_seed
            )
        elif self.has_witnesses:
            self.data = generated.witnesses(NODES, Random(settings.data_seed))
        else:
            self.data = karate.karate(karate.LEADERS)
        self.model_name = "own" if self.own else settings.model
        self.classifier = self._classifier("given" if self.own else settings.model)
        self.model, self.baseline = self.classifier.model, self._classifier("gcn")
        source, self.target = _with_loops(self.data).array
        labels, self.tested = self.data.y.numpy(), self.data.test_mask.numpy()
        # An informative edge comes from a witness or, in other graphs, from the same class.
        self.informative = self.tested[self.target] & (
            generated.is_witness(self.data)[source]
            if self.has_witnesses
            else labels[source] == labels[self.target]
        )
        self.uniform_share = self._informative_share(np.ones(len(source)))
        self.shown = generated.five_witnessed() if dataset == "five" else self.data
        self.first_name = int(dataset == "five")  # the walk-through counts from 1
        self.record()

    def _classifier(self, name: str) -> NodeClassifier:
        random, data = Random([self.settings.seed, 1]), self.data
        sizes = [data.num_features, *[UNITS] * (not self.has_witnesses), len(data.class_names)]
        with drawing_from(random):
            model = models.build(name, sizes, self.settings.heads)
        if name == "given" and (own := self.own):
            if (data.num_edges + data.num_nodes) * sizes[0] > MOST_OWN_INPUTS:
                raise LabError("This graph has too many links and features for your own score.")
            model.convs[0].rule = lambda x_i, x_j: own((len(x_j),), x_i, x_j)
        return NodeClassifier(model, data, random)

    def networks(self) -> dict[str, Module]:
        return {"model": self.model, "gcn": self.baseline.model}

    def train_epoch(self) -> Iterator[float]:
        dropout = 0.5 if self.settings.files else 0  # real graphs overfit without it
        for classifier in (self.baseline, self.classifier):
            yield from classifier.train_epoch(self.settings.learning_rate, dropout, l2=0.0005)

    def _steps(self, data: Data) -> Steps:
        conv, edges = self.model.convs[0], _with_loops(data)
        with self.classifier.trainer.evaluating():
            if isinstance(conv, Attention):
                z, e = conv.score(data.x, edges)
                return Steps(z.numpy(), e.numpy(), softmax(e, edges.target).numpy())
            _, norm = gcn_norm(data.edge_index, num_nodes=data.num_nodes)
            return Steps(conv.lin(data.x).numpy()[:, None], None, norm.numpy()[:, None])

    def _informative_share(self, weights: Array) -> float:
        """Of a test node's weights, the mean share that is on informative edges."""
        shares = weights / np.bincount(self.target, weights)[self.target]
        return float(shares[self.informative].sum() / self.tested.sum())

    def record(self) -> None:
        if self.data.num_nodes > NODES and not self.is_due(10):
            return
        self.results = {
            "test_accuracy": self.classifier.test_accuracy(),
            "gcn_accuracy": self.baseline.test_accuracy(),
            "informative_share": self._informative_share(self._steps(self.data).weights.mean(1)),
            "uniform_share": self.uniform_share,
        }
        self.curves.add(self.epoch, self.results)

    def metrics(self) -> dict[str, float]:
        counts = {"nodes": self.data.num_nodes, "edges": self.data.num_edges // 2}
        return {"epoch": self.epoch, **(counts if self.understood else {}), **self.results}

    def summary(self) -> str:
        results, tested = self.results, int(self.tested.sum())
        graph = f"a graph of {self.data.num_nodes:,} nodes"
        source = "witnesses" if self.has_witnesses else "their own class"
        return (
            f"Trained on {graph}, this network gets "
            f"{training.of(results['test_accuracy'], tested)} "
            f"test nodes right, and a GCN {training.of(results['gcn_accuracy'], tested)}. "
            f"Those nodes give {results['informative_share']:.0%} of their weight to {source}."
        )

    def scene(self) -> Frame:
        shown = self.shown
        scene: Frame = {
            "size": shown.num_nodes,
            "first_name": self.first_name,
            "labels": shown.y.numpy(),
            "class_names": shown.class_names,
            "model": Settings.model.options.get(self.model_name, "yours"),
            "model_name": self.model_name,
        }
        if self.has_witnesses:
            scene["witnesses"] = generated.is_witness(shown)
        if shown.num_nodes <= 60:  # a large graph is drawn one neighbourhood at a time
            places = np.array(FIVE_PLACES) if self.has_witnesses else force_layout(shown)
            scene |= {"positions": places, "edges": shown.edge_index.undirected}
        return scene

    def frame(self) -> Frame:
        source, target = _with_loops(self.shown).array
        node = min(max(self.settings.node - self.first_name, 0), self.shown.num_nodes - 1)
        incoming = np.flatnonzero(target == node)
        incoming = incoming[np.argsort(source[incoming])]
        senders, steps = source[incoming], self._steps(self.shown)
        projected, weights = steps.projected[senders], steps.weights[incoming]
        result = (weights[..., None] * projected).sum(0)
        head = min(self.settings.head, weights.shape[1])
        single = max(head, 1) - 1  # projections and scores cannot be averaged, so show the first
        return {
            "node": node,
            "head": head,
            "senders": senders,
            "degrees": np.bincount(target)[senders],
            "features": self.shown.x.numpy()[senders] if self.has_witnesses else None,
            "projected": projected[:, single],
            "scores": None if steps.scores is None else steps.scores[incoming, single],
            "heads": weights.shape[1],
            "weights": weights[:, single] if head else weights.mean(1),
            "result": result[single] if head else result.mean(0),
            "curves": self.curves.frame(),
        }


PANEL = GraphAttention
