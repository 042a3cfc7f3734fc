"""A table as points in the playground's square."""

from dataclasses import replace

import numpy as np

from ..arrays import Array, Random
from ..datasets.plane import EXTENT
from ..uploads import Preview, Upload
from .supervised import read_task

MOST_POINTS, MOST_CLASSES = 2000, 8


def _stretched(values: Array) -> Array:
    """From −1 to 1."""
    low, high = values.min(0), values.max(0)
    return (2 * values - low - high) / np.where(high > low, high - low, 1)


def read_plane(file: Upload, target: str, roles: str) -> tuple[Array, Array, Preview]:
    task, whole = read_task(file, target, roles)
    axes = [feature for feature in task.features if not feature.is_category][:2]
    if len(axes) < 2 or len(task.class_names) > MOST_CLASSES:
        raise file.error(
            f"it needs two columns of numbers, and a target of at most {MOST_CLASSES} classes"
        )
    preview = replace(whole, facts=[fact for fact in whole.facts if not fact.startswith("Missing")])
    preview.facts.append(
        f"{axes[0].name} runs across and {axes[1].name} up. To use others, ignore these."
    )
    points = np.stack([axis.values for axis in axes], 1)
    complete = np.flatnonzero(~np.isnan(points).any(1))
    if len(complete) < 4:
        raise file.error("too few rows have both coordinates")
    rows = np.sort(Random(0).permutation(complete)[:MOST_POINTS])
    preview.count(len(points) - len(complete), "Rows dropped because a coordinate is missing")
    preview.count(len(complete) - len(rows), f"Rows left out at random, to show {MOST_POINTS:,}")
    targets = task.targets[rows] if task.class_names else _stretched(task.targets[rows])
    return 0.92 * EXTENT * _stretched(points[rows]), targets, preview
