"""Reverse-mode automatic differentiation on NumPy arrays. Start reading at `tensor.py`."""

from .functions import (
    concatenate,
    dropout,
    elu,
    exp,
    leaky_relu,
    log,
    logsumexp,
    relu,
    sigmoid,
    softmax,
    tanh,
)
from .layers import MLP, Linear, Module, glorot
from .losses import cross_entropy, l1_penalty, l2_penalty, squared_error
from .optimisers import SGD, Adam, Momentum, Optimiser
from .sparse import Pattern, Sparse
from .tensor import Array, Parameter, Random, Tensor

__all__ = [
    "MLP",
    "SGD",
    "Adam",
    "Array",
    "Linear",
    "Module",
    "Momentum",
    "Optimiser",
    "Parameter",
    "Pattern",
    "Random",
    "Sparse",
    "Tensor",
    "concatenate",
    "cross_entropy",
    "dropout",
    "elu",
    "exp",
    "glorot",
    "l1_penalty",
    "l2_penalty",
    "leaky_relu",
    "log",
    "logsumexp",
    "relu",
    "sigmoid",
    "softmax",
    "squared_error",
    "tanh",
]
