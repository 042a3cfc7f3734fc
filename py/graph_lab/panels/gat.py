"""A graph attention network learns which neighbours to listen to, with each step's numbers."""

from collections.abc import Iterator

import numpy as np

from ..data import karate
from ..errors import LabError
from ..graphs import generate
from ..graphs.field import Field, receptive_field
from ..graphs.gat import GAT, GATv2
from ..graphs.graph import NodeTask
from ..graphs.layout import force_layout
from ..graphs.learner import NodeLearner
from ..graphs.models import GCN, NodeModel
from ..nn import Array, Module, Random
from ..uploads import MOST_NODES
from .kit import own_data, training
from .kit import parameters as p
from .kit.panel import Frame, Metric, Preset
from .kit.settings import Recipe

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


def _informative(task: NodeTask, field: Field, has_witnesses: bool) -> Array:
    """The links that come from a witness or, in other graphs, from the same class."""
    links = field.hops[0].links
    if not has_witnesses:
        return task.labels[links.rows] == task.labels[links.columns]
    return generate.is_witness(task)[links.columns]


def _whole(task: NodeTask) -> Field:
    return receptive_field(task.graph, task.features, np.arange(task.graph.size), 1)


class GraphAttention(training.TrainingPanel):
    title = "Learning whom to listen to"
    hint = (
        "Press Reset to see untrained attention. Then press Train, and watch it find the witness."
    )
    declared = Settings
    core = ("graphs.gat:Attention",)
    own_name, own_replaces = "score", ("model",)
    takes = own_data.GRAPH_FILES
    settings: Settings
    model: NodeModel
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
            from ..readers.node_task import read_node_task

            self.task, self.understood = read_node_task(
                settings.files, settings.label, settings.roles, settings.data_seed
            )
        elif self.has_witnesses:
            self.task = generate.witnesses(NODES, Random(settings.data_seed))
        else:
            self.task = karate.karate(karate.LEADERS)
        self.model_name = "own" if self.own else settings.model
        self.learner, self.baseline = self._learner(self.model_name), self._learner("gcn")
        self.model = self.learner.model
        self.field = _whole(self.task)
        self.informative = _informative(self.task, self.field, self.has_witnesses)
        self.tested = np.isin(self.field.hops[0].links.rows, self.task.test)
        self.shown = generate.five_witnessed() if dataset == "five" else self.task
        self.shown_field = _whole(self.shown)
        self.first_name = int(dataset == "five")  # the walk-through counts from 1
        self.record()

    def _learner(self, name: str) -> NodeLearner:
        random, task = Random([self.settings.seed, 1]), self.task
        sizes = [task.features.shape[1], *[UNITS] * (not self.has_witnesses), len(task.class_names)]
        if name == "gcn":
            return NodeLearner(task, GCN(sizes, random), random)
        model = (GATv2 if name == "gatv2" else GAT)(sizes, random, self.settings.heads)
        if own := self.own:
            if (2 * len(task.graph.edges) + task.graph.size) * sizes[0] > MOST_OWN_INPUTS:
                raise LabError("This graph has too many links and features for your own score.")
            model.score_by(
                lambda receivers, senders: own((len(senders),), receivers, senders), random
            )
        return NodeLearner(task, model, random)

    def networks(self) -> dict[str, Module]:
        return {"model": self.model, "gcn": self.baseline.model}

    def train_epoch(self) -> Iterator[float]:
        dropout = 0.5 if self.settings.files else 0  # real graphs overfit without it
        self.baseline.step(self.settings.learning_rate, dropout=dropout, l2=0.0005)
        yield self.learner.step(self.settings.learning_rate, dropout=dropout, l2=0.0005)

    def _steps(self, field: Field) -> tuple[Array, Array | None, Array, Array]:
        """The first layer's projections, scores, weights and results, each with a head axis."""
        hop = field.hops[0]
        if isinstance(self.model, GAT):
            z, scores, attention, result = (
                step.data for step in self.model.attentions[0](field.features, hop)
            )
            return z.reshape(result.shape), scores, attention, result
        projected = field.features @ self.model.layers[0].weight
        blended = (hop.symmetric @ projected).data
        return projected.data[:, None], None, hop.symmetric.values[:, None], blended[:, None]

    def _informative_share(self, weights: Array) -> float:
        """Of all that a test node hears, the mean share that comes over informative links."""
        rows = self.field.hops[0].links.rows
        shares = weights / np.bincount(rows, weights)[rows]
        return float(shares[self.informative & self.tested].sum() / len(self.task.test))

    def record(self) -> None:
        if self.task.graph.size > NODES and not self.is_due(10):
            return
        task, weights = self.task, self._steps(self.field)[2].mean(1)
        self.results = {
            "test_accuracy": task.accuracy(self.learner.predict()[0], task.test),
            "gcn_accuracy": self.baseline.test_accuracy(),
            "informative_share": self._informative_share(weights),
            "uniform_share": self._informative_share(np.ones(len(weights))),
        }
        self.curves.add(self.epoch, self.results)

    def metrics(self) -> dict[str, float]:
        return {
            "epoch": self.epoch,
            **(self.task.graph.counts() if self.understood else {}),
            **self.results,
        }

    def summary(self) -> str:
        results, tested = self.results, len(self.task.test)
        graph = f"a graph of {self.task.graph.size:,} nodes"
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
            "size": shown.graph.size,
            "first_name": self.first_name,
            "labels": shown.labels,
            "class_names": shown.class_names,
            "model": Settings.model.options.get(self.model_name, "yours"),
            "model_name": self.model_name,
        }
        if self.has_witnesses:
            scene["witnesses"] = generate.is_witness(shown)
        if shown.graph.size <= 60:  # a large graph is drawn one neighbourhood at a time
            places = np.array(FIVE_PLACES) if self.has_witnesses else force_layout(shown.graph)
            scene |= {"positions": places, "edges": shown.graph.edges}
        return scene

    def frame(self) -> Frame:
        links = self.shown_field.hops[0].links
        node = min(max(self.settings.node - self.first_name, 0), links.shape[0] - 1)
        heard = np.flatnonzero(links.rows == node)
        heard = heard[np.argsort(links.columns[heard])]
        senders = links.columns[heard]
        projected, scores, weights, result = self._steps(self.shown_field)
        head = min(self.settings.head, weights.shape[1])
        single = max(head, 1) - 1  # projections and scores cannot be averaged, so show the first
        return {
            "node": node,
            "head": head,
            "senders": senders,
            "degrees": links.row_lengths[senders],
            "features": None
            if not self.has_witnesses
            else self.shown.features.take_rows(senders).to_dense(),
            "projected": projected[senders, single],
            "scores": None if scores is None else scores[heard, single],
            "heads": weights.shape[1],
            "weights": weights[heard, single] if head else weights[heard].mean(1),
            "result": result[node, single] if head else result[node].mean(0),
            "curves": self.curves.frame(),
        }


PANEL = GraphAttention
