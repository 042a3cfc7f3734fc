"""Built-in and generated data. The two classes here are as in `torch_geometric.datasets`."""

from collections.abc import Callable
from copy import copy

import numpy as np

from ..data import Data
from . import cora, karate

__all__ = ["KarateClub", "Planetoid"]


class _OneGraph(list[Data]):
    def __init__(self, data: Data, transform: Callable[[Data], Data] | None) -> None:
        super().__init__([transform(data) if transform else data])
        self.num_classes = len(data.class_names)
        self.num_features = self.num_node_features = self[0].num_features


class KarateClub(_OneGraph):
    """Zachary's club. Its classes are the two real sides; PyG's are four computed communities."""

    def __init__(self, transform: Callable[[Data], Data] | None = None) -> None:
        super().__init__(karate.karate(karate.LEADERS), transform)


class Planetoid(_OneGraph):
    """Cora, with a 1 for each word that a paper has. It comes with the lab, so `root` is not used.

    The split is "public" where this copy of the lab has it, and "random" otherwise.
    """

    def __init__(
        self,
        root: str = "",
        name: str = "Cora",
        split: str | None = None,
        *,
        transform: Callable[[Data], Data] | None = None,
    ) -> None:
        split = split or ("public" if cora.has_public_split() else "random")
        if name.lower() != "cora" or split not in ("public", "random"):
            raise ValueError("The lab has only Cora, with the split 'public' or 'random'.")
        data = copy(cora.cora(split))
        data.x = data.x.with_entries(np.ones_like(data.x.entries))
        for key in ("y", "train_mask", "val_mask", "test_mask"):  # the panels share the originals
            data[key] = data[key].clone()
        super().__init__(data, transform)
