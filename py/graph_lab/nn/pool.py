"""Global pooling: one vector for each graph of a batch, from those of its nodes."""

from typing import Any

import numpy as np

from ..autograd import Tensor, scatter


def _pool(x: Any, batch: Any, size: int | None, reduce: str) -> Tensor:
    return scatter(x, np.zeros(len(x), int) if batch is None else batch, 0, size, reduce)


def global_add_pool(x: Any, batch: Any, size: int | None = None) -> Tensor:
    """r_g = Σ xᵢ over the nodes with batch[i] = g. With no `batch`, all are one graph."""
    return _pool(x, batch, size, "sum")


def global_mean_pool(x: Any, batch: Any, size: int | None = None) -> Tensor:
    """The mean, which cannot tell a graph from two copies of it."""
    return _pool(x, batch, size, "mean")


def global_max_pool(x: Any, batch: Any, size: int | None = None) -> Tensor:
    """The largest value of each feature."""
    return _pool(x, batch, size, "max")
