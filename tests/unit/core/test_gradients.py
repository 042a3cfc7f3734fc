"""Every derivative, against finite differences."""

import numpy as np
import pytest

import graph_lab as torch
from graph_lab import Tensor, nn
from graph_lab.autograd import Index, SparseTensor, gather, scatter, softmax
from graph_lab.autograd.functions import vecdot
from graph_lab.autograd.gradcheck import gradient_error
from graph_lab.nn import functional as F

LABELS = np.array([0, 2, 1, 2])
MATRIX = np.array([[0, 2.0, 0, -1], [0, 0, 0, 0], [3, 1, 0.5, 0]])
SPARSE, INDEX, SOURCES = SparseTensor.from_dense(MATRIX), Index([2, 0, 2, 2]), Index([1, 1, 3, 0])


def dropped(x):
    torch.manual_seed(1)
    return F.dropout(x, 0.4)


# Each takes a [4, 3], b [4, 3] and row [3].
OPERATIONS = {
    "add": lambda a, b, row: 1 + a + b + row,
    "subtract": lambda a, b, row: 2 - a - b - row,
    "multiply": lambda a, b, row: 3 * a * b * row,
    "arrays on the left": lambda a, b, row: MATRIX.T * a - MATRIX.T / b.exp() + (MATRIX.T - row),
    "divide": lambda a, b, row: a / (b * b + 1) / (row * row + 1) + 1 / a.exp(),
    "power": lambda a, b, row: (a * a + 1) ** 1.5 + 2**b + a.exp() ** row,
    "negate": lambda a, b, row: -a,
    "broadcast a column": lambda a, b, row: a * b.sum(1, keepdim=True),
    "matmul": lambda a, b, row: (MATRIX @ a) @ b.T,
    "matmul of vectors": lambda a, b, row: a @ row + row @ b.t() + row @ row,
    "stacked matmul": lambda a, b, row: a.reshape(2, 2, 3) @ b.reshape(3, 4),
    "sum": lambda a, b, row: a.sum(0) * b.sum(),
    "mean": lambda a, b, row: a.mean(-1) * b.mean(),
    "spread": lambda a, b, row: a.std(0) + b.var() + a.norm(dim=0),
    "extremes": lambda a, b, row: a.max(1).values + b.min(1)[0] + a.amax(1) + b.max() + a.min(),
    "slice": lambda a, b, row: a[1:3] * b[:2] + a[0, 1],
    "repeated index": lambda a, b, row: (
        a[[0, 0, 3]] + b[LABELS > 0] + b.index_select(1, [0, 0, 1])[0]
    ),
    "shapes": lambda a, b, row: a.unsqueeze(0).expand(2, -1, -1).permute(2, 0, 1).flatten(1),
    "reuse": lambda a, b, row: (c := a * b) * c + c,
    "NumPy's functions": lambda a, b, row: np.exp(a) + np.sin(b) * np.cos(row) + np.abs(a),
    "elementwise": lambda a, b, row: (a * a + 1).log() + (b * b + 1).sqrt() + a.clamp(-0.5, 0.5),
    "choices": lambda a, b, row: torch.where(a > 0, a, b) + torch.maximum(a, row),
    "masked_fill": lambda a, b, row: a.masked_fill(b > 0, 1),
    "logsumexp": lambda a, b, row: a.logsumexp(1) + b.logsumexp(0).sum(),
    "cat": lambda a, b, row: torch.cat([a, b, a], 1).sum(1) * torch.stack([a, b]).mean(),
    "vecdot": lambda a, b, row: vecdot(a, row),
    **{
        name: lambda a, b, row, name=name: getattr(F, name)(a)
        for name in "relu leaky_relu elu tanh sigmoid softplus logsigmoid normalize".split()  # noqa: SIM905
    },
    "softmax": lambda a, b, row: F.softmax(a, 1) + F.softmax(b, 0),
    "log_softmax": lambda a, b, row: F.log_softmax(a, 1),
    "linear": lambda a, b, row: F.linear(a, b[:3], row) + F.linear(a[None], b[:3], row)[0],
    "layer_norm": lambda a, b, row: F.layer_norm(a, (3,), row, b[0]),
    "dropout": lambda a, b, row: dropped(a),
    "cross_entropy": lambda a, b, row: F.cross_entropy(a, LABELS),
    "nll_loss": lambda a, b, row: F.nll_loss(a, LABELS, reduction="sum"),
    "binary_cross_entropy_with_logits": lambda a, b, row: F.binary_cross_entropy_with_logits(
        a.sum(1), LABELS > 0
    ),
    "mse_loss": lambda a, b, row: F.mse_loss(a, b),
    "l1_loss": lambda a, b, row: F.l1_loss(a, b),
    "sparse product": lambda a, b, row: SPARSE @ a + b.T @ SPARSE.T + F.linear(SPARSE, b.T, row),
    "gather": lambda a, b, row: gather(a, INDEX) + b[SOURCES],
    **{
        f"scatter {how}": lambda a, b, row, how=how: scatter(a, INDEX, dim_size=5, reduce=how)
        for how in ("sum", "mean", "max", "min")
    },
    "scatter softmax": lambda a, b, row: softmax(a, INDEX),
    "weighted messages": lambda a, b, row: scatter(b[:, :1] * a[SOURCES], INDEX),
    "weighted messages, read": lambda a, b, row: (a[SOURCES] * b[:, :1]).tanh(),
    "messages with heads": lambda a, b, row: scatter(
        torch.stack([a, b], 1)[SOURCES] * b[:, :2, None], INDEX
    ),
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_derivative(name):
    random = np.random.RandomState(0)
    inputs = [nn.Parameter(random.randn(*shape)) for shape in [(4, 3), (4, 3), (3,)]]
    weights = random.normal(size=OPERATIONS[name](*inputs).shape)
    assert gradient_error(lambda: (OPERATIONS[name](*inputs) * weights).sum(), inputs) < 1e-6


def test_every_function_is_checked():
    own = {name for name, x in vars(F).items() if getattr(x, "__module__", "") == F.__name__}
    assert {name for name in own if name[0] != "_"} - set(OPERATIONS) == {"one_hot"}


def test_the_checker_catches_a_wrong_derivative():
    x = nn.Parameter([1.0, 2.0])
    assert gradient_error(lambda: Tensor(x.array**2, (x, lambda g: g * x.array)).sum(), [x]) > 0.4


def test_large_logits_stay_finite():
    logits = nn.Parameter([[1e4, -1e4, 0.0]])
    loss = F.cross_entropy(logits, [1])
    loss.backward()
    assert loss.item() == 2e4
    assert logits.grad.tolist() == [[1, -1, 0]]
    assert logits.sigmoid().tolist() == [[1, 0, 0.5]]
