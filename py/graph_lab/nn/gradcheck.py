"""Checks backpropagation against the definition of a derivative."""

from collections.abc import Callable, Sequence

import numpy as np

from .tensor import Array, Parameter, Tensor


def finite_differences(loss: Callable[[], Tensor], parameter: Parameter, step: float) -> Array:
    """(f(w + h) − f(w − h)) / 2h, for one weight at a time."""
    grad = np.zeros_like(parameter.data)
    for index in np.ndindex(parameter.shape):
        weight = parameter.data[index]
        parameter.data[index] = weight + step
        above = float(loss().data)
        parameter.data[index] = weight - step
        below = float(loss().data)
        parameter.data[index] = weight
        grad[index] = (above - below) / (2 * step)
    return grad


def gradient_error(
    loss: Callable[[], Tensor], parameters: Sequence[Parameter], step: float = 1e-6
) -> float:
    """The largest gap between the two kinds of gradient, as a share of the largest gradient."""
    loss().backward()
    computed = np.concatenate(
        [np.zeros(p.data.size) if p.grad is None else p.grad.ravel() for p in parameters]
    )
    measured = np.concatenate([finite_differences(loss, p, step).ravel() for p in parameters])
    return float(np.abs(computed - measured).max() / np.abs(measured).max())
