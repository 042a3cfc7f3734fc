"""A small edge network that learns in the page, from maps that local search solves as it goes."""

import numpy as np

from .. import nn
from ..nn import Array, Random, Tensor
from ..scatter import distances_between
from .beam import Beam
from .neighbours import NeighbourGraph, neighbour_graph, side_by_side
from .network import EdgeNetwork
from .polish import best_polished
from .scores import from_distances

DEPTH, WIDTH, BATCH, TEST_MAPS = 3, 16, 6, 20
Example = tuple[NeighbourGraph, Array]


def _example(random: Random) -> Example:
    distances = distances_between(random.rand(random.randint(10, 21), 2))
    search = Beam(from_distances(distances), distances, 8, look_ahead=True).complete()
    graph = neighbour_graph(distances)
    return graph, graph.on_tour(best_polished(search.tours()[:2], distances))


def _joined(examples: list[Example]) -> Example:
    graphs, labels = zip(*examples, strict=True)
    return side_by_side(graphs), np.concatenate(labels)


class Apprentice:
    def __init__(self, random: Random) -> None:
        self.random, self.network = random, EdgeNetwork(DEPTH, WIDTH, random)
        self.optimiser = nn.Adam(self.network.parameters(), rate=0)
        self.examples: list[Example] = []
        apart = Random([0, 4])
        self.test = _joined([_example(apart) for _ in range(TEST_MAPS)])

    def step(self, rate: float) -> float:
        """Solve one new map, then learn from a few of all that are solved."""
        self.examples.append(_example(self.random))
        picks = self.random.randint(len(self.examples), size=BATCH)
        graph, labels = _joined([self.examples[index] for index in picks])
        loss = nn.binary_cross_entropy(self.network(graph), labels)
        self.optimiser.rate = rate
        self.optimiser.minimise(loss)
        return float(loss.data)

    def sharpness(self) -> dict[str, float]:
        """On unseen maps, the mean probability of the edges on the tour and of those off it."""
        graph, labels = self.test
        chances = nn.sigmoid(Tensor(self.network(graph).data)).data
        return {
            "on_tour": float(chances[labels].mean()),
            "off_tour": float(chances[~labels].mean()),
        }
