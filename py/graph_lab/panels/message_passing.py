"""A signal spreads over a small graph, one layer at a time, with the arithmetic on show."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ..arrays import Array
from ..data import Data
from ..datasets import karate
from ..graphs import passing
from ..graphs.layout import force_layout
from ..kit import controls as p
from ..kit import own_data
from ..kit.panel import Action, Frame, Metric, Panel, Preset, Work
from ..kit.settings import Recipe
from ..kit.training import PacedSettings
from ..utils import EdgeIndex, add_self_loops, from_pairs

MOST_NODES, MOST_LAYERS = 40, 30
NODE_NUMBERS = (0, MOST_NODES - 1)
BRIDGE = ((0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (4, 5), (4, 6), (5, 6), (5, 7), (6, 7))
EDGES = {
    "path": tuple((node, node + 1) for node in range(6)),
    "ring": tuple((node, (node + 1) % 8) for node in range(8)),
    "star": tuple((0, node) for node in range(1, 8)),
    "karate": karate.FRIENDSHIPS,
}


class Settings(PacedSettings):
    graph = p.Choice(
        {
            "bridge": "Bridge",
            "path": "Path",
            "ring": "Ring",
            "star": "Star",
            "karate": "Karate club",
        },
        "Graph",
        "The graph to start from.",
        main=True,
        resets=("edges", "positions", "signal", "node"),
    )
    aggregation = p.Choice(
        {"symmetric": "Symmetric (GCN)", "mean": "Mean", "sum": "Sum", "max": "Max"},
        "Aggregation",
        "How a node combines what it hears.",
        main=True,
    )
    layers = p.Integer(
        2,
        range(MOST_LAYERS + 1),
        "Layers",
        "How many rounds of messages have passed.",
        main=True,
        live=True,
    )
    self_loops = p.Flag(True, "Self-loops", "Whether a node hears itself.", main=True)
    signal = p.Integers((0,), NODE_NUMBERS, (0, MOST_NODES), "Signal", "The nodes that start at 1.")
    node = p.Integer(
        2,
        range(MOST_NODES),
        "Selected node",
        "The node whose arithmetic is shown.",
        by_view=True,
        live=True,
    )
    edges = p.Edges(
        BRIDGE, NODE_NUMBERS, (0, 780), "Edges", "Such as 0-1,1-2.", resets=("positions",)
    )
    positions = p.Points(
        (), (0, 100), (0, MOST_NODES), "Positions", "Where each node is drawn.", by_view=True
    )
    replaced_by_file = ("graph", "edges", "positions")
    recipes = tuple(Recipe({"graph": [name]}, {"edges": edges}) for name, edges in EDGES.items())

    @property
    def size(self) -> int:
        return max(len(self.positions), 1, *(node + 1 for edge in self.edges for node in edge))

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if any(a == b for a, b in self.edges):
            yield "edges", "must join different nodes; self_loops adds the loops"
        if max(self.signal, default=0) >= self.size and not self.files:
            yield "signal", f"must name nodes of this graph, from 0 to {self.size - 1}"


class ByHand(Panel):
    title = "Message passing, by hand"
    hint = (
        "Click nodes to place a signal, then apply layers and watch it travel one edge each time."
    )
    declared = Settings
    core = ("graphs.passing:Blend", "nn.conv.gcn:gcn_norm")
    own_name, own_replaces = "aggregate", ("aggregation",)
    takes = own_data.GRAPH_FILES
    settings: Settings
    measures = (
        Metric("layers", "Layers applied", "count"),
        Metric("nodes", "Nodes", "count"),
        Metric("edges", "Edges", "count"),
        Metric("reached", "Nodes with signal", "count"),
        Metric("field", "Nodes in the selected node's view", "count"),
        Metric("distinctness", "Distinctness"),
    )
    actions = (
        Action("run", "Play"),
        Action("back", "Layer back"),
        Action("forward", "Layer forward"),
    )
    presets = (
        Preset(
            "One hop a layer",
            "The signal needs six layers to cross six edges.",
            {"graph": "path", "layers": "6", "node": "6"},
        ),
        Preset(
            "Over-smoothing",
            "After many layers every node holds nearly the same value, wherever the signal began.",
            {"graph": "karate", "aggregation": "mean", "layers": "30"},
        ),
        Preset(
            "Sums explode",
            "Without normalising, values multiply with every layer.",
            {"aggregation": "sum", "layers": "10"},
        ),
        Preset(
            "No self-loops",
            "Nodes forget their own value. On a ring, the signal flips between odd and even nodes.",
            {"graph": "ring", "self_loops": "false", "layers": "12"},
        ),
    )

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.graph = Data(edge_index=from_pairs(settings.edges), num_nodes=settings.size)
        self.names: list[str] = []
        if settings.files:
            self._use_file()
        self.aggregation = "own" if self.own else settings.aggregation
        self.drawn = min(self.graph.num_nodes, MOST_NODES)
        self.edges: EdgeIndex = self.graph.edge_index
        if settings.self_loops:
            self.edges, _ = add_self_loops(self.edges, num_nodes=self.graph.num_nodes)
        self.source, self.target = self.edges.array
        self.degrees = np.bincount(self.target, minlength=self.graph.num_nodes)
        self.weights = passing.edge_weights(self.edges, self.graph.num_nodes, self.aggregation)
        signal = np.zeros((self.graph.num_nodes, 1))
        signal[[node for node in settings.signal if node < self.drawn]] = 1
        self.values = self._propagate(signal)[:, :, 0]
        # Give each node a signal of its own, and see how long the nodes stay different.
        self.distinctness = [
            passing.distinctness(h)
            for h in self._propagate(np.eye(len(signal), self.drawn), self.drawn)
        ]
        self._played = (-1, 0)  # towards how many layers, and how far

    def _use_file(self) -> None:
        from ..io.network import read_graph

        self.graph, self.names, _, _, preview = read_graph(self.settings.files)
        self.understood = replace(preview, facts=list(preview.facts))
        if self.graph.num_nodes > MOST_NODES:
            order = passing.outwards(self.graph)
            self.graph = Data(
                edge_index=np.argsort(order)[self.graph.edge_index.array], num_nodes=len(order)
            )
            self.names = [self.names[node] for node in order]
            self.understood.facts.append(
                f"Messages pass over the whole graph. Nodes are numbered outwards from "
                "the one with "
                f"most links, and the first {MOST_NODES} are drawn."
            )

    def _propagate(self, values: Array, kept: int | None = None) -> Array:
        if self.own:
            blend: passing.Blend = passing.BlendBy(partial(self.own, values.shape[1:]))
        else:
            blend = passing.Blend(self.aggregation)
        return passing.unroll(blend, values, self.edges, MOST_LAYERS, kept)

    @property
    def node(self) -> int:
        return min(self.settings.node, self.drawn - 1)

    @property
    def layer(self) -> int:
        goal, layer = self._played
        if goal != self.settings.layers:
            self._played = (self.settings.layers, layer := self.settings.layers)
        return layer

    @property
    def finished(self) -> bool:
        return self.layer == self.settings.layers

    def run(self) -> Work:
        if self.finished:
            self._played = (self.settings.layers, 0)
        while not self.finished:
            yield min(0.8, 6 / self.settings.layers)
            if not self.finished:  # the slider may have moved during the wait
                self._played = (self.settings.layers, self.layer + 1)

    def _field(self) -> Array:
        """Whose first value affects the selected node now. Without loops, not all nearby do."""
        field = np.arange(size := self.graph.num_nodes) == self.node
        for _ in range(self.layer):
            field = np.bincount(self.source[field[self.target]], minlength=size) > 0
        return field

    def metrics(self) -> dict[str, float]:
        return {
            "layers": self.layer,
            "nodes": self.graph.num_nodes,
            "edges": self.graph.num_edges // 2,
            "reached": int((self.values[self.layer] != 0).sum()),
            "field": int(self._field().sum()),
            "distinctness": self.distinctness[self.layer],
        }

    def summary(self) -> str:
        values = self.values[self.layer]
        return (
            f"After {self.layer} {'layer' if self.layer == 1 else 'layers'}, "
            f"{(values != 0).sum()} of {len(values)} nodes hold some signal, with values from "
            f"{values.min():.3g} to {values.max():.3g}. "
            f"Node {self.node} holds {values[self.node]:.3g}."
        )

    def _drawn_matrix(self, weights: Array) -> Array:
        inside, matrix = self.edges.array.max(0) < self.drawn, np.zeros((self.drawn,) * 2)
        matrix[self.target[inside], self.source[inside]] = weights[inside]
        return matrix

    def scene(self) -> Frame:
        pairs = self.graph.edge_index.undirected
        part = Data(edge_index=from_pairs(pairs[pairs[:, 1] < self.drawn]), num_nodes=self.drawn)
        is_placed = len(self.settings.positions) == self.drawn and not self.settings.files
        return {
            "positions": np.array(self.settings.positions) / 100
            if is_placed
            else force_layout(part),
            "edges": part.edge_index.undirected,
            "names": self.names[: self.drawn],
            "adjacency": self._drawn_matrix(np.ones(len(self.weights))),
            "degree_matrix": np.diag(self.degrees[: self.drawn]),
            "weights": self._drawn_matrix(self.weights),
            "distinctness": self.distinctness,
            "aggregation": self.aggregation,
            "most_nodes": MOST_NODES,
        }

    def frame(self) -> Frame:
        shown = max(self.layer, 1)  # before any layer, the arithmetic looks ahead to the first
        incoming = np.flatnonzero(self.target == self.node)
        incoming = incoming[np.argsort(self.source[incoming])]
        senders, degrees = self.source[incoming], self.degrees
        return {
            "layer": self.layer,
            "node": self.node,
            "values": self.values[self.layer, : self.drawn].tolist(),  # sums outgrow 32-bit floats
            "senders": senders.tolist(),
            "degree": degrees[self.node],
            "degrees": degrees[senders],
            "weights": self.weights[incoming],
            "messages": self.values[shown - 1, senders].tolist(),
            "result": self.values[shown, self.node],
            "field": self._field()[: self.drawn],
        }


PANEL = ByHand
