"""Every derivative in `nn`, against finite differences."""

import numpy as np
import pytest

from graph_lab import nn
from graph_lab.nn.gradcheck import gradient_error

LABELS = np.array([0, 2, 1, 2])
MATRIX = np.array([[0, 2.0, 0, -1], [0, 0, 0, 0], [3, 1, 0.5, 0]])
GROUPS = nn.Groups(np.array([2, 0, 2, 2]), 4)

# Each takes a [4, 3], b [4, 3] and row [3].
OPERATIONS = {
    "add": lambda a, b, row: a + b + row + 1,
    "subtract": lambda a, b, row: 2 - a - b - row,
    "multiply": lambda a, b, row: 3 * a * b * row,
    "array times tensor": lambda a, b, row: np.arange(3.0) * a,
    "divide": lambda a, b, row: a / (b * b + 1) / (row * row + 1),
    "power": lambda a, b, row: (a * a + 1) ** 1.5,
    "negate": lambda a, b, row: -a,
    "broadcast a column": lambda a, b, row: a * b.sum(1, keepdims=True),
    "matmul": lambda a, b, row: a @ b.swapaxes(0, 1),
    "stacked matmul": lambda a, b, row: a.reshape(2, 2, 3) @ b.reshape(3, 4),
    "sum": lambda a, b, row: a.sum(0) * b.sum(),
    "mean": lambda a, b, row: a.mean(-1) * b.mean(),
    "slice": lambda a, b, row: a[1:3] * b[:2],
    "repeated index": lambda a, b, row: a[np.array([0, 0, 3])],
    "reuse": lambda a, b, row: (c := a * b) * c + c,
    "relu": lambda a, b, row: nn.relu(a),
    "leaky_relu": lambda a, b, row: nn.leaky_relu(a),
    "elu": lambda a, b, row: nn.elu(a),
    "tanh": lambda a, b, row: nn.tanh(a),
    "sigmoid": lambda a, b, row: nn.sigmoid(a),
    "softplus": lambda a, b, row: nn.softplus(a),
    "exp": lambda a, b, row: nn.exp(a),
    "log": lambda a, b, row: nn.log(a * a + 1),
    "softmax": lambda a, b, row: nn.softmax(a) + nn.softmax(b, axis=0),
    "logsumexp": lambda a, b, row: nn.logsumexp(a) + nn.logsumexp(b, axis=0).sum(),
    "standardise": lambda a, b, row: nn.standardise(a),
    "concatenate": lambda a, b, row: nn.concatenate([a, b, a]),
    "dropout": lambda a, b, row: nn.dropout(a, 0.4, nn.Random(1)),
    "cross_entropy": lambda a, b, row: nn.cross_entropy(a, LABELS),
    "binary_cross_entropy": lambda a, b, row: nn.binary_cross_entropy(a.sum(1), LABELS > 0),
    "squared_error": lambda a, b, row: nn.squared_error(a, np.ones((4, 3))),
    "l1_penalty": lambda a, b, row: nn.l1_penalty(a, 0.3),
    "l2_penalty": lambda a, b, row: nn.l2_penalty(a, 0.3),
    "sparse product": lambda a, b, row: nn.Sparse.from_dense(MATRIX) @ a,
    "group spread": lambda a, b, row: GROUPS.spread(a),
    "group sum": lambda a, b, row: GROUPS.sum(a),
    "group softmax": lambda a, b, row: GROUPS.softmax(a),
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_derivative(name):
    random = nn.Random(0)
    inputs = [nn.Parameter(random.randn(*shape)) for shape in [(4, 3), (4, 3), (3,)]]
    weights = random.normal(size=OPERATIONS[name](*inputs).shape)
    assert gradient_error(lambda: (OPERATIONS[name](*inputs) * weights).sum(), inputs) < 1e-6


@pytest.mark.parametrize("shape", [(4, 3), (2, 4, 3)])
def test_layers(shape):
    random = nn.Random(0)
    x, network = nn.Parameter(random.randn(*shape)), nn.MLP([3, 5, 2], random, nn.tanh)
    assert gradient_error(lambda: (network(x) ** 2).sum(), [x, *network.parameters()]) < 1e-6


def test_every_function_is_checked():
    functions = {name for name in nn.__all__ if name.islower()}
    assert functions - set(OPERATIONS) == {"glorot", "cosine_rate", "gather"}


def test_the_checker_catches_a_wrong_derivative():
    x = nn.Parameter(np.array([1.0, 2.0]))
    assert gradient_error(lambda: nn.Tensor(x.data**2, (x, lambda g: g * x.data)).sum(), [x]) > 0.4


def test_backward_twice_does_not_add_up():
    x = nn.Parameter(np.array([3.0]))
    for _ in range(2):
        (x * x).sum().backward()
    assert x.grad.tolist() == [6.0]


def test_large_logits_stay_finite():
    logits = nn.Parameter(np.array([[1e4, -1e4, 0.0]]))
    loss = nn.cross_entropy(logits, np.array([1]))
    loss.backward()
    assert loss.data == 2e4
    assert logits.grad.tolist() == [[1, -1, 0]]
    assert nn.sigmoid(logits).data.tolist() == [[1, 0, 0.5]]
