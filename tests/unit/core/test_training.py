import numpy as np
import pytest

from graph_lab import nn


def descend(kind, steps):
    """Minimise w² from w = 1, at a rate of 0.1."""
    w = nn.Parameter(np.array([1.0]))
    optimiser = kind([w], 0.1)
    for _ in range(steps):
        optimiser.minimise((w * w).sum())
    return w.data[0]


def test_sgd_and_momentum_by_hand():
    assert descend(nn.SGD, 2) == pytest.approx(0.64)
    assert descend(nn.Momentum, 2) == pytest.approx(0.8 - 0.1 * (0.9 * 2 + 1.6))


def test_adam_follows_the_paper():
    w, m, v = 1.0, 0.0, 0.0
    for t in range(1, 21):
        m, v = 0.9 * m + 0.1 * 2 * w, 0.999 * v + 0.001 * (2 * w) ** 2
        w -= 0.1 * m / (1 - 0.9**t) / ((v / (1 - 0.999**t)) ** 0.5 + 1e-8)
    assert descend(nn.Adam, 20) == pytest.approx(w)


def test_dropout_keeps_the_mean_and_is_off_without_randomness():
    x = nn.Tensor(np.ones(100_000))
    dropped = nn.dropout(x, 0.3, nn.Random(0)).data
    assert (dropped == 0).mean() == pytest.approx(0.3, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.01)
    assert nn.dropout(x, 0.3, None) is x


def test_a_network_learns_xor_and_its_weights_can_be_moved():
    inputs, labels = nn.Tensor(np.array([[0, 0], [0, 1], [1, 0], [1, 1.0]])), np.array([0, 1, 1, 0])
    network, copy = (nn.MLP([2, 8, 2], nn.Random(seed), nn.tanh) for seed in (0, 1))
    optimiser = nn.Adam(network.parameters(), 0.05)
    for _ in range(200):
        optimiser.minimise(nn.cross_entropy(network(inputs), labels))
    copy.load(network.state())
    assert copy(inputs).data.argmax(1).tolist() == labels.tolist()


@pytest.mark.parametrize("density", [0, 0.02, 0.3, 1])
def test_sparse_products_equal_dense_ones(density):
    random = nn.Random(0)
    dense = random.randn(150, 90) * (random.rand(150, 90) < density * random.rand(150, 1))
    x = random.randn(90, 5)
    sparse = nn.Sparse.from_dense(dense)
    assert np.allclose((sparse @ nn.Tensor(x)).data, dense @ x)
    assert np.allclose(sparse.take_rows(np.array([7, 3])).to_dense(), dense[[7, 3]])
