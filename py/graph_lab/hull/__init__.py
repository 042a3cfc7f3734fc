"""Convex hulls from a pointer network."""

from functools import cache

from ..files import read_weights
from ..nn import Random
from ..scatter import as_points
from .network import WIDTH, Pointer

__all__ = ["predict", "trained"]

MOST_POINTS = 100_000


@cache
def trained() -> Pointer:
    network = Pointer(relative=True, width=WIDTH, random=Random(0))
    network.load(read_weights("hull"))
    return network.frozen()


def predict(points: object) -> list[int]:
    """The network's hull of points [point, 2]: indices, anticlockwise, each once."""
    checked = as_points(points, MOST_POINTS)
    return trained().hulls(checked[None])[0] if len(checked) else []
