"""Random points in the unit square, for the chapters on hulls and routes."""

import numpy as np

from ..arrays import Array, Random
from ..errors import LabError

SHAPES = {"uniform": "Uniform", "disc": "Disc", "ring": "Ring", "clusters": "Clusters"}


def scatter(shape: str, count: int, random: Random) -> Array:
    """[point, 2]"""
    if shape == "uniform":
        return random.rand(count, 2)
    if shape == "clusters":
        centres = random.uniform(0.15, 0.85, (random.randint(3, 9), 2))
        offsets = random.normal(0, random.uniform(0.03, 0.07), (count, 2))
        points = centres[random.randint(len(centres), size=count)] + offsets
        return 1 - np.abs(1 - np.abs(points))  # reflected at the walls, so none pile up there
    angle = random.uniform(0, 2 * np.pi, count)
    radius = 0.5 * np.sqrt(random.uniform(0.8 if shape == "ring" else 0, 1, count))
    return 0.5 + radius[:, None] * np.stack([np.cos(angle), np.sin(angle)], axis=1)


def distances_between(points: Array) -> Array:
    x, y = points.T
    return np.hypot(x[:, None] - x, y[:, None] - y)


def as_points(points: object, most: int) -> Array:
    """A caller's points as an array [point, 2], or an error that says what is wrong with them."""
    try:
        array = np.array(points, float)
    except (TypeError, ValueError) as error:
        raise LabError("The points must be pairs of numbers.") from error
    if array.size and (array.ndim != 2 or array.shape[1] != 2):
        raise LabError(f"The points must have the shape (n, 2), not {array.shape}.")
    if len(array) > most:
        raise LabError(f"{len(array):,} points are too many: the limit is {most:,}.")
    if not np.isfinite(array).all():
        raise LabError("Every coordinate must be a finite number.")
    return array.reshape(-1, 2)
