"""The travelling salesman problem, by a trained graph network and a beam search."""

from functools import cache

import numpy as np

from ..arrays import Random
from ..autograd import drawing_from
from ..datasets.points import as_points, distances_between
from ..errors import LabError
from ..files import read_weights
from .beam import Beam
from .neighbours import neighbour_graph
from .network import DEPTH, WIDTH, EdgeNetwork
from .polish import best_polished
from .scores import from_network

__all__ = ["solve", "trained"]

MOST_CITIES, WIDEST_BEAM = 1000, 1280


def untrained(random: Random) -> EdgeNetwork:
    with drawing_from(random):
        return EdgeNetwork(DEPTH, WIDTH).requires_grad_(False).eval()


@cache
def trained() -> EdgeNetwork:
    network = untrained(Random(0))
    network.load_state_dict(read_weights("tsp"))
    return network


def solve(points: object, beam: int = WIDEST_BEAM, polish: bool = False) -> list[int]:
    """The order in which to visit cities [city, 2], from city 0."""
    cities = as_points(points, MOST_CITIES)
    if beam not in range(1, WIDEST_BEAM + 1):
        raise LabError(f"beam must be a whole number from 1 to {WIDEST_BEAM}, not {beam!r}.")
    if len(cities) < 4:
        return list(range(len(cities)))
    distances = distances_between(cities / (np.abs(cities).max() or 1))
    graph = neighbour_graph(distances)
    probabilities = from_network(trained()(graph), graph, distances)
    search = Beam(probabilities, distances, int(beam), look_ahead=True).complete()
    tour = best_polished(search.tours(), distances) if polish else search.tours()[0]
    return np.roll(tour, -tour.argmin()).tolist()
