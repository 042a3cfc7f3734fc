"""What a training step is given: a batch of graphs, or the part of one graph that it needs."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..autograd import SparseTensor, generator
from ..autograd.values import unwrap
from ..utils import EdgeIndex
from .data import Batch, Data


class DataLoader:
    """Goes through a list of graphs, a `Batch` at a time."""

    def __init__(self, dataset: Sequence[Data], batch_size: int = 1, shuffle: bool = False) -> None:
        self.dataset, self.batch_size, self.shuffle = dataset, batch_size, shuffle

    def __len__(self) -> int:
        return -(-len(self.dataset) // self.batch_size)

    def __iter__(self) -> Iterator[Batch]:
        count = len(self.dataset)
        order = generator().permutation(count).tolist() if self.shuffle else list(range(count))
        for start in range(0, count, self.batch_size):
            yield Batch.from_data_list(
                [self.dataset[n] for n in order[start : start + self.batch_size]]
            )


def receptive_field(data: Data, nodes: Any, num_hops: int) -> Data:
    """The k-hop subgraph on which the outputs of some nodes depend, with their `y`.

    Its nodes are numbered outwards from `nodes`, which are a mask or distinct numbers. Each layer
    then computes only the nodes that the next one needs, so a stack of `num_hops` of the library's
    layers gives exactly the whole graph's outputs, in its first `batch_size` rows. The edges of
    the whole graph stay, so that degrees are right.
    """
    order = np.arange(data.num_nodes)[unwrap(nodes)]
    source, target = data.edge_index.array
    number = np.full(data.num_nodes, -1)
    number[order] = np.arange(len(order))
    hops = [len(order)]
    for _ in range(num_hops):
        is_source = np.bincount(source[number[target] >= 0], minlength=data.num_nodes) > 0
        new = np.flatnonzero(is_source & (number < 0))
        number[new] = len(order) + np.arange(len(new))
        order = np.concatenate([order, new])
        hops.append(len(order))
    number[number < 0] = np.arange(len(order), data.num_nodes)
    return Data(
        data.x.take_rows(order) if isinstance(data.x, SparseTensor) else data.x[order],
        EdgeIndex(number[data.edge_index.array], (*hops, data.num_nodes)),
        y=None if data.y is None else data.y[order[: hops[0]]],
        n_id=order,
        batch_size=hops[0],
        **{name: data[name] for name in data.keys() if data.is_edge_attr(name)},  # noqa: SIM118
    )
