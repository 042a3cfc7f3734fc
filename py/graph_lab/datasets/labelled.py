"""The form that every graph for node classification takes."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..autograd import Tensor
from ..data import Data
from ..utils import EdgeIndex


def labelled_graph(
    x: Tensor,
    edge_index: EdgeIndex,
    y: Array,
    class_names: Sequence[str],
    split: Sequence[Array],
    pos: Array | None = None,
) -> Data:
    """`y` is −1 where it is unknown. `split` has the nodes that train, validate and test."""
    data = Data(x, edge_index, y=y, pos=pos, class_names=tuple(class_names))
    for name, nodes in zip(("train_mask", "val_mask", "test_mask"), split, strict=True):
        data[name] = np.bincount(nodes, minlength=len(y)) > 0
    return data
