"""Tensors and their derivatives. Start reading at `engine.py`, then `tensor.py`."""

from .engine import no_grad
from .random import drawing_from, generator, manual_seed
from .scatter import Index, gather, scatter, softmax
from .sparse import SparseTensor
from .tensor import Tensor, as_tensor

__all__ = [
    "Index",
    "SparseTensor",
    "Tensor",
    "as_tensor",
    "drawing_from",
    "gather",
    "generator",
    "manual_seed",
    "no_grad",
    "scatter",
    "softmax",
]
