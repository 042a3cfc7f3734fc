"""Checks backpropagation against the definition of a derivative."""

from collections.abc import Callable, Iterable

import numpy as np

from ..arrays import Array
from .tensor import Tensor


def finite_differences(loss: Callable[[], Tensor], parameter: Tensor, step: float) -> Array:
    """(f(w + h) − f(w − h)) / 2h, for one weight at a time."""
    weights, grad = parameter.array, np.zeros(parameter.shape)
    for index in np.ndindex(parameter.shape):
        weight = weights[index]
        weights[index] = weight + step
        above = loss().item()
        weights[index] = weight - step
        below = loss().item()
        weights[index] = weight
        grad[index] = (above - below) / (2 * step)
    return grad


def gradient_error(
    loss: Callable[[], Tensor], parameters: Iterable[Tensor], step: float = 1e-6
) -> float:
    """The largest gap between the two kinds of gradient, as a share of the largest gradient."""
    parameters = list(parameters)
    for parameter in parameters:
        parameter.gradient = np.zeros(parameter.shape)
    loss().backward()
    computed = np.concatenate([p.grad.numpy().ravel() for p in parameters])
    measured = np.concatenate([finite_differences(loss, p, step).ravel() for p in parameters])
    return float(np.abs(computed - measured).max() / np.abs(measured).max())
