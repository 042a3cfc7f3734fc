"""Small data sets in the square from −6 to 6, and the features that a network can read."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array, Random

EXTENT = 6.0

FEATURES: dict[str, Callable[[Array, Array], Array]] = {
    # Each is scaled to a spread near 1, so that one learning rate suits them all.
    "x": lambda x, y: x / 3,
    "y": lambda x, y: y / 3,
    "xx": lambda x, y: x * x / 9,
    "yy": lambda x, y: y * y / 9,
    "xy": lambda x, y: x * y / 9,
    "sin_x": lambda x, y: np.sin(x),
    "sin_y": lambda x, y: np.sin(y),
}


def features(points: Array, names: tuple[str, ...]) -> Array:
    return np.stack([FEATURES[name](*points.T) for name in names], axis=1)


def grid(size: int) -> Array:
    """The centres of size × size cells, in reading order from the top left."""
    centres = (2 * (np.arange(size) + 0.5) / size - 1) * EXTENT
    return np.stack(np.meshgrid(centres, -centres), axis=-1).reshape(-1, 2)


def _polar(radius: Array | float, angle: Array) -> Array:
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1)


def moons(count: int, random: Random) -> tuple[Array, Array]:
    labels = np.arange(count) % 2
    upper = _polar(3.2, random.uniform(0, np.pi, count)) - (1.6, 0.8)
    return np.where(labels[:, None], -upper, upper), labels


def rings(count: int, random: Random) -> tuple[Array, Array]:
    labels = np.arange(count) % 2
    spread = random.uniform(size=count)
    radius = np.where(labels, 3.7 + 1.3 * spread, 2.2 * np.sqrt(spread))
    return _polar(radius, random.uniform(0, 2 * np.pi, count)), labels


def xor(count: int, random: Random) -> tuple[Array, Array]:
    signs = random.choice([-1, 1], (count, 2))
    return signs * random.uniform(0.5, 5, (count, 2)), (signs[:, 0] != signs[:, 1]).astype(int)


def _arms(count: int, random: Random, arms: int, turns: float) -> tuple[Array, Array]:
    labels = np.arange(count) % arms
    along = random.uniform(0.1, 1, count)
    return _polar(5.4 * along, 2 * np.pi * (turns * along + labels / arms)), labels


def blobs(count: int, random: Random) -> tuple[Array, Array]:
    labels = np.arange(count) % 2
    return random.normal(np.where(labels, 2.2, -2.2)[:, None], 0.9, (count, 2)), labels


def plane(count: int, random: Random) -> tuple[Array, Array]:
    points = random.uniform(-5.5, 5.5, (count, 2))
    return points, points.sum(1) / 11


def hills(count: int, random: Random) -> tuple[Array, Array]:
    points = random.uniform(-5.5, 5.5, (count, 2))
    return points, np.sin(points[:, 0] * 0.85) * np.sin(points[:, 1] * 0.55)


DATASETS: dict[str, Callable[[int, Random], tuple[Array, Array]]] = {
    "moons": moons,
    "rings": rings,
    "xor": xor,
    "spirals": lambda count, random: _arms(count, random, arms=2, turns=1.5),
    "blobs": blobs,
    "three": lambda count, random: _arms(count, random, arms=3, turns=0.55),
    "plane": plane,
    "hills": hills,
}


def sample(name: str, count: int, noise: float, random: Random) -> tuple[Array, Array]:
    """Points and their targets: whole numbers for classes, fractions for a regression.

    Noise moves each point after its target is fixed, like an error of measurement.
    """
    points, targets = DATASETS[name](count, random)
    moved = points + random.normal(0, 3 * noise, points.shape)
    return moved.clip(-0.98 * EXTENT, 0.98 * EXTENT), targets


def split(targets: Array, test_share: float, random: Random) -> Array:
    """Which points to hold out: at least one and never all, and the same share of each class."""
    count = len(targets)
    order = random.permutation(count)
    if targets.dtype.kind == "i":
        order = order[np.argsort(targets[order], kind="stable")]
    held_out = min(max(round(count * test_share), 1), count - 1)
    is_test = np.zeros(count, bool)
    if held_out > 0:
        is_test[order[((np.arange(held_out) + 0.5) * count / held_out).astype(int)]] = True
    return is_test
