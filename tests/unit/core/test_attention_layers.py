"""Attention on edge lists, against the papers' formulas on all pairs."""

import numpy as np
import pytest

from graph_lab import nn
from graph_lab.graphs.field import receptive_field
from graph_lab.graphs.gat import Attention, DynamicAttention
from graph_lab.graphs.generate import witnesses


@pytest.mark.parametrize("kind", [Attention, DynamicAttention])
def test_each_head_is_the_dense_formula(kind):
    task = witnesses(24, nn.Random(0))
    field = receptive_field(task.graph, task.features, np.arange(24), 1)
    layer, h = kind(4, 3, 2, nn.Random(0)), task.features.to_dense()
    result = layer(field.features, field.hops[0]).result.data
    linked = field.hops[0].symmetric.to_dense() > 0

    def bend(x):
        return np.maximum(x, 0.2 * x)

    for head, units in enumerate([slice(0, 2), slice(2, 4), slice(4, 6)]):
        z, a = h @ layer.weight.data[:, units], layer.a.data[units, 0]
        if kind is Attention:
            scores = bend((z @ a)[:, None] + z @ layer.b.data[units, 0])
        else:
            scores = bend((h @ layer.own_weight.data[:, units])[:, None] + z) @ a
        powers = np.exp(scores) * linked
        assert np.allclose(result[:, head], powers / powers.sum(1, keepdims=True) @ z)
