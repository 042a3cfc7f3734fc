"""Trains the edge network on random maps, whose tours come from the fast-tsp local search."""

import fast_tsp
import numpy as np

from ...arrays import Array, Random
from ...autograd import Tensor, manual_seed
from ...data import Batch, Data
from ...datasets.points import distances_between, scatter
from ...tsp.neighbours import solved_graph
from ...tsp.network import DEPTH, WIDTH, EdgeNetwork
from .loop import fit, restore, save

STEPS, BATCH, RATE = 60_000, 5, 0.0015
CHUNKS, MAPS_A_CHUNK = 80, 1000  # chunk 0 is kept for validation
SEARCH_SECONDS_AT_100 = 0.007


def _random_map(random: Random) -> Array:
    shape = random.choice(["uniform", "clusters", "disc", "ring"], p=[0.72, 0.2, 0.04, 0.04])
    points = scatter(shape, random.randint(8, 121), random)
    if random.rand() < 0.15:
        points[:, 1] *= random.uniform(0.2, 1)
    if random.rand() < 0.08:  # real maps often lie on a grid, with many equal distances
        points = (points * (cells := random.randint(15, 60))).round() / cells
    return points


def _example(random: Random) -> Data:
    distances = distances_between(_random_map(random))
    whole = (distances * 40_000).round().astype(int).tolist()  # fast-tsp takes 16-bit lengths
    seconds = 0.0005 + SEARCH_SECONDS_AT_100 * (len(whole) / 100) ** 2
    return solved_graph(distances, np.array(fast_tsp.find_tour(whole, seconds)))


def _chunk(number: int) -> list[Data]:
    name = f"tsp-graphs-{number}"
    if not (examples := restore(name)):
        random = Random([number, 2])
        save(name, examples := [_example(random) for _ in range(MAPS_A_CHUNK)])
        print(f"solved chunk {number + 1} of {CHUNKS}", flush=True)
    return examples


def main() -> None:
    validation, *chunks = map(_chunk, range(CHUNKS))
    training = [example for chunk in chunks for example in chunk]
    manual_seed(0)
    network = EdgeNetwork(DEPTH, WIDTH)

    def loss_on(examples: list[Data]) -> Tensor:
        return network.loss(Batch.from_data_list(examples))

    def loss(random: Random) -> Tensor:
        return loss_on([training[index] for index in random.randint(len(training), size=BATCH)])

    def validate() -> str:
        losses = [loss_on(validation[start : start + 10]).item() for start in range(0, 300, 10)]
        return f"validation loss {np.mean(losses):.4f}"

    fit("tsp", network, loss, validate, STEPS, RATE)
