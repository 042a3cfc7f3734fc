"""Functions that make tensors, or join several."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from ..arrays import Array
from .engine import Derivative
from .random import generator
from .tensor import Tensor, _sizes, as_tensor
from .values import unwrap


def tensor(array: Any, requires_grad: bool = False, *, dtype: Any = None) -> Tensor:
    """A copy of these numbers. Whole numbers become floats if they need a gradient."""
    copy = np.array(unwrap(array), dtype)
    if requires_grad and copy.dtype.kind != "f":
        copy = copy.astype(float)
    return Tensor(copy).requires_grad_(requires_grad)


def zeros(*size: Any, dtype: Any = float, requires_grad: bool = False) -> Tensor:
    return Tensor(np.zeros(_sizes(size), dtype)).requires_grad_(requires_grad)


def ones(*size: Any, dtype: Any = float, requires_grad: bool = False) -> Tensor:
    return Tensor(np.ones(_sizes(size), dtype)).requires_grad_(requires_grad)


def rand(*size: Any, requires_grad: bool = False) -> Tensor:
    """Uniform from 0 to 1."""
    return Tensor(generator().rand(*_sizes(size))).requires_grad_(requires_grad)


def randn(*size: Any, requires_grad: bool = False) -> Tensor:
    """Normal, with mean 0 and variance 1."""
    return Tensor(generator().randn(*_sizes(size))).requires_grad_(requires_grad)


def randperm(n: int) -> Tensor:
    return Tensor(generator().permutation(n))


def zeros_like(like: Any) -> Tensor:
    return Tensor(np.zeros_like(unwrap(like)))


def ones_like(like: Any) -> Tensor:
    return Tensor(np.ones_like(unwrap(like)))


def eye(n: int) -> Tensor:
    return Tensor(np.eye(n))


def arange(*bounds: Any) -> Tensor:
    return Tensor(np.arange(*bounds))


def cat(tensors: Sequence[Any], dim: int = 0) -> Tensor:
    """Join tensors along an axis that they have."""
    arrays = [unwrap(part) for part in tensors]

    def piece(start: int, stop: int) -> Derivative:
        return lambda g: g.swapaxes(0, dim)[start:stop].swapaxes(0, dim)

    bounds = pairwise(accumulate((array.shape[dim] for array in arrays), initial=0))
    pieces = (piece(*pair) for pair in bounds)
    return Tensor(np.concatenate(arrays, dim), *zip(tensors, pieces, strict=True))


def stack(tensors: Sequence[Any], dim: int = 0) -> Tensor:
    """Join tensors along a new axis."""
    return cat([as_tensor(part).unsqueeze(dim) for part in tensors], dim)


def where(condition: Any, a: Any, b: Any) -> Tensor:
    chosen = unwrap(condition)
    return Tensor(
        np.where(chosen, unwrap(a), unwrap(b)),
        (a, lambda g: np.where(chosen, g, 0)),
        (b, lambda g: np.where(chosen, 0, g)),
    )


def maximum(a: Any, b: Any) -> Tensor:
    x, y = unwrap(a), unwrap(b)
    share: Array = (1 + np.sign(x - y)) / 2
    return Tensor(np.maximum(x, y), (a, lambda g: g * share), (b, lambda g: g * (1 - share)))


def vecdot(a: Any, b: Any) -> Tensor:
    """(a * b).sum(-1), without the product in between."""
    x, y = unwrap(a), unwrap(b)
    return Tensor(np.vecdot(x, y), (a, lambda g: g[..., None] * y), (b, lambda g: g[..., None] * x))
