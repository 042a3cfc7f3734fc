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
    softplus,
    standardise,
    tanh,
)
from .groups import Groups
from .layers import MLP, Linear, Module, glorot
from .losses import binary_cross_entropy, cross_entropy, l1_penalty, l2_penalty, squared_error
from .optimisers import SGD, Adam, Momentum, Optimiser, cosine_rate
from .sparse import Pattern, Sparse, gather
from .tensor import Array, Parameter, Random, Tensor

__all__ = [
    "MLP",
    "SGD",
    "Adam",
    "Array",
    "Groups",
    "Linear",
    "Module",
    "Momentum",
    "Optimiser",
    "Parameter",
    "Pattern",
    "Random",
    "Sparse",
    "Tensor",
    "binary_cross_entropy",
    "concatenate",
    "cosine_rate",
    "cross_entropy",
    "dropout",
    "elu",
    "exp",
    "gather",
    "glorot",
    "l1_penalty",
    "l2_penalty",
    "leaky_relu",
    "log",
    "logsumexp",
    "relu",
    "sigmoid",
    "softmax",
    "softplus",
    "squared_error",
    "standardise",
    "tanh",
]
