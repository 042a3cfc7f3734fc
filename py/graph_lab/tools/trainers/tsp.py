"""Trains the edge network on random maps, whose tours come from the fast-tsp local search."""

import fast_tsp
import numpy as np

from ... import nn
from ...nn import Array, Random, Tensor
from ...scatter import distances_between, scatter
from ...tsp.neighbours import NeighbourGraph, neighbour_graph, side_by_side
from ...tsp.network import DEPTH, WIDTH, EdgeNetwork
from .loop import fit, restore, save

STEPS, BATCH, RATE = 60_000, 5, 0.0015
CHUNKS, MAPS_A_CHUNK = 80, 1000  # chunk 0 is kept for validation
SEARCH_SECONDS_AT_100 = 0.007

Example = tuple[NeighbourGraph, Array]


def _random_map(random: Random) -> Array:
    shape = random.choice(["uniform", "clusters", "disc", "ring"], p=[0.72, 0.2, 0.04, 0.04])
    points = scatter(shape, random.randint(8, 121), random)
    if random.rand() < 0.15:
        points[:, 1] *= random.uniform(0.2, 1)
    if random.rand() < 0.08:  # real maps often lie on a grid, with many equal distances
        points = (points * (cells := random.randint(15, 60))).round() / cells
    return points


def _example(random: Random) -> Example:
    distances = distances_between(_random_map(random))
    whole = (distances * 40_000).round().astype(int).tolist()  # fast-tsp takes 16-bit lengths
    seconds = 0.0005 + SEARCH_SECONDS_AT_100 * (len(whole) / 100) ** 2
    graph = neighbour_graph(distances)
    return graph, graph.on_tour(np.array(fast_tsp.find_tour(whole, seconds)))


def _chunk(number: int) -> list[Example]:
    name = f"tsp-maps-{number}"
    if not (examples := restore(name)):
        random = Random([number, 2])
        save(name, examples := [_example(random) for _ in range(MAPS_A_CHUNK)])
        print(f"solved chunk {number + 1} of {CHUNKS}", flush=True)
    return examples


def main() -> None:
    validation, *chunks = map(_chunk, range(CHUNKS))
    training = [example for chunk in chunks for example in chunk]
    network = EdgeNetwork(DEPTH, WIDTH, Random(0))

    def loss_on(examples: list[Example]) -> Tensor:
        graphs, labels = zip(*examples, strict=True)
        return nn.binary_cross_entropy(network(side_by_side(graphs)), np.concatenate(labels))

    def loss(random: Random) -> Tensor:
        return loss_on([training[index] for index in random.randint(len(training), size=BATCH)])

    def validate() -> str:
        losses = [loss_on(validation[start : start + 10]).data for start in range(0, 300, 10)]
        return f"validation loss {np.mean(losses):.4f}"

    fit("tsp", network, loss, validate, STEPS, RATE)
