"""Graphs, batches, loaders and splits."""

from .convert import from_networkx, to_networkx
from .data import Batch, Data
from .loader import DataLoader, receptive_field
from .splits import RandomLinkSplit, RandomNodeSplit, random_split

__all__ = [
    "Batch",
    "Data",
    "DataLoader",
    "RandomLinkSplit",
    "RandomNodeSplit",
    "from_networkx",
    "random_split",
    "receptive_field",
    "to_networkx",
]
