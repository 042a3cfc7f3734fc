"""Graph Learning Lab: a small library for graph networks, in the shape of PyTorch Geometric.

This module stands for `torch`. What you write with it runs there once its imports are changed.

    tensor, zeros, randn, cat, ...   tensors that remember their gradients
    no_grad, manual_seed
    nn                 Module, Linear, MessagePassing, GCNConv, GATConv, global_mean_pool, ...
    nn.functional      relu, dropout, cross_entropy, ...
    optim              SGD and Adam
    data               Data, Batch, DataLoader, splits, and conversion to and from networkx
    utils              add_self_loops, degree, scatter, softmax, ...
    datasets           KarateClub and Planetoid (Cora)
    training           a trainer with early stopping

Ask for more with, for example, help(graph_lab.nn.MessagePassing).
"""

from numpy import float32, float64
from numpy import intp as long

from . import data, datasets, nn, optim, training, utils
from .autograd import Tensor, as_tensor, manual_seed, no_grad
from .autograd.functions import (
    arange,
    cat,
    eye,
    maximum,
    ones,
    ones_like,
    rand,
    randn,
    randperm,
    stack,
    tensor,
    where,
    zeros,
    zeros_like,
)
from .autograd.sparse import sparse_coo_tensor

empty, from_numpy = zeros, as_tensor
float, double = float32, float64


def __getattr__(name: str) -> object:
    """As in PyTorch, a method is also a function: `exp(x)` is `x.exp()`."""
    if name.startswith("_") or not callable(method := getattr(Tensor, name, None)):
        raise AttributeError(f"graph_lab has no {name!r}. It has only a part of PyTorch.")
    from functools import wraps

    return wraps(method)(lambda x, *rest, **options: getattr(as_tensor(x), name)(*rest, **options))


__all__ = [
    "Tensor",
    "arange",
    "as_tensor",
    "cat",
    "data",
    "datasets",
    "empty",
    "eye",
    "float32",
    "float64",
    "from_numpy",
    "long",
    "manual_seed",
    "maximum",
    "nn",
    "no_grad",
    "ones",
    "ones_like",
    "optim",
    "rand",
    "randn",
    "randperm",
    "sparse_coo_tensor",
    "stack",
    "tensor",
    "training",
    "utils",
    "where",
    "zeros",
    "zeros_like",
]
