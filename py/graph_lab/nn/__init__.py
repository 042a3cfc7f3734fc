"""Layers, as in `torch.nn` and `torch_geometric.nn`."""

from . import functional, init
from .containers import ModuleDict, ModuleList, Sequential
from .conv import (
    APPNP,
    EdgeGatedConv,
    GATConv,
    GATv2Conv,
    GCNConv,
    GINConv,
    MessagePassing,
    SAGEConv,
)
from .layers import (
    CrossEntropyLoss,
    Dropout,
    Embedding,
    Identity,
    LayerNorm,
    Linear,
    MSELoss,
    ReLU,
    Tanh,
)
from .module import Buffer, Module, Parameter
from .pool import global_add_pool, global_max_pool, global_mean_pool

__all__ = [
    "APPNP",
    "Buffer",
    "CrossEntropyLoss",
    "Dropout",
    "EdgeGatedConv",
    "Embedding",
    "GATConv",
    "GATv2Conv",
    "GCNConv",
    "GINConv",
    "Identity",
    "LayerNorm",
    "Linear",
    "MSELoss",
    "MessagePassing",
    "Module",
    "ModuleDict",
    "ModuleList",
    "Parameter",
    "ReLU",
    "SAGEConv",
    "Sequential",
    "Tanh",
    "functional",
    "global_add_pool",
    "global_max_pool",
    "global_mean_pool",
    "init",
]
