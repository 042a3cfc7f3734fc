"""Ways to solve each problem on its own, to judge the network by."""

import numpy as np

from ..arrays import Array, Random
from ..autograd import Tensor
from ..nn import Parameter
from .problems import Problems, even_places, objective, random_places

RESTART_EVERY = 5


def descend(places: Array, problems: Problems, steps: int) -> tuple[Array, Array]:
    """Gradient descent along the surface. Returns the path's places and values, step first."""
    path, values = [], []
    for _ in range(steps + 1):
        y = Parameter(places)
        f = objective(y, problems)
        f.sum().backward()
        path.append(places)
        values.append(f.numpy())
        grad = y.grad.numpy()
        # f curves no more than ½ d² does, so a step as long as the gradient never overshoots.
        slope = grad - (grad * places).sum(-1, keepdims=True) * places
        length = np.sqrt((slope * slope).sum(-1, keepdims=True)) + 1e-12
        places = np.cos(length) * places - np.sin(length) * slope / length
    return np.stack(path), np.stack(values)


def true_minimum(problems: Problems) -> tuple[Array, Array, Array]:
    """Each problem's best place, its value, and the mean value, which is a random guess's."""
    dimensions = problems.anchors.shape[-1]
    grid = even_places(dimensions, 90 if dimensions == 2 else 300)
    landscape = objective(Tensor(grid), problems).numpy()
    # Two valleys can be nearly as deep, so the descent starts from more than the grid's best.
    starts = grid[np.argsort(landscape, axis=1)[:, :3]]
    path, values = descend(starts, problems, steps=12)
    best = np.arange(len(starts)), values[-1].argmin(1)
    return path[-1][best], values[-1][best], landscape.mean(1)


def from_scratch(problems: Problems, evaluations: int, random: Random) -> Array:
    """The best value [evaluation, problem] so far, of a descent that restarts at random."""
    count, _, dimensions = problems.anchors.shape
    starts = random_places((count, evaluations // RESTART_EVERY, dimensions), random)
    _, values = descend(starts, problems, RESTART_EVERY - 1)
    return np.minimum.accumulate(values.transpose(2, 0, 1).reshape(-1, count))
