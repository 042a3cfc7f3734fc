import numpy as np
import pytest
from scipy.optimize import minimize

from graph_lab import manual_seed
from graph_lab.amortized import problems, solvers
from graph_lab.amortized.networks import AnchorGraph, Flat
from graph_lab.arrays import Random
from graph_lab.autograd.gradcheck import gradient_error
from support import run


def f(y, anchors, offsets):
    distances = np.arccos(np.clip(anchors @ y / np.linalg.norm(y), -1, 1))
    return -0.5 * np.log(np.exp(-(distances**2 / 2 + offsets) / 0.5).sum())


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_true_minimum_and_the_random_guess(dimensions):
    random = Random(5)
    drawn = problems.draw(25, dimensions, random)
    _, values, guesses = solvers.true_minimum(drawn)
    for value, guess, *problem in zip(values, guesses, *drawn, strict=True):
        found = min(minimize(f, start + 0.01, tuple(problem)).fun for start in problem[0])
        assert value == pytest.approx(found, abs=5e-4)
        sampled = np.mean([f(y, *problem) for y in random.randn(1500, dimensions)])
        assert guess == pytest.approx(sampled, abs=0.08)


@pytest.mark.parametrize("kind", [AnchorGraph, Flat])
def test_gradients(kind):
    manual_seed(1)
    drawn, network = problems.draw(3, 3, Random(0)), kind(3)
    weights = [*network.parameters()][:2]  # the first layer, so the whole chain is checked
    assert gradient_error(lambda: problems.objective(network(drawn), drawn).mean(), weights) < 1e-5


def test_the_graph_network_ignores_order_and_follows_rotation():
    manual_seed(1)
    drawn, network = problems.draw(5, 3, Random(0)), AnchorGraph(3)
    rotation, order = np.linalg.qr(Random(2).randn(3, 3))[0], [2, 0, 3, 1]
    moved = problems.Problems(drawn.anchors[:, order] @ rotation, drawn.offsets[:, order])
    assert np.allclose(network(moved).data, network(drawn).data @ rotation)


@pytest.mark.parametrize("space", ["circle", "sphere"])
def test_fresh_problems_close_the_gap(space):
    metrics = run("amortized", space=space, problems=0)
    assert 0.97 <= metrics["gap_closed"] <= metrics["refined_gap_closed"] <= 1


def test_the_mlp_memorises_a_small_set():
    metrics = run("amortized", network="mlp")
    assert metrics["train_gap_closed"] > metrics["gap_closed"] + 0.1
