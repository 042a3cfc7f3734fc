import numpy as np
import pytest

import graph_lab as torch
from graph_lab import nn, optim
from graph_lab.nn import functional as F
from graph_lab.training import Trainer


def descend(kind, steps, **options):
    """Minimise w² from w = 1, at a rate of 0.1."""
    w = nn.Parameter([1.0])
    optimizer = kind([w], 0.1, **options)
    for _ in range(steps):
        optimizer.zero_grad()
        (w * w).backward()
        optimizer.step()
    return w.item()


def test_sgd_and_momentum_by_hand():
    assert descend(optim.SGD, 2) == pytest.approx(0.64)
    assert descend(optim.SGD, 2, momentum=0.9) == pytest.approx(0.8 - 0.1 * (0.9 * 2 + 1.6))


def test_adam_follows_the_paper():
    w, m, v = 1.0, 0.0, 0.0
    for t in range(1, 21):
        m, v = 0.9 * m + 0.1 * 2 * w, 0.999 * v + 0.001 * (2 * w) ** 2
        w -= 0.1 * m / (1 - 0.9**t) / ((v / (1 - 0.999**t)) ** 0.5 + 1e-8)
    assert descend(optim.Adam, 20) == pytest.approx(w)


def test_dropout_keeps_the_mean_and_is_off_in_eval():
    torch.manual_seed(0)
    x, model = torch.ones(100_000), nn.Sequential(nn.Dropout(0.3))
    dropped = model(x).numpy()
    assert (dropped == 0).mean() == pytest.approx(0.3, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.01)
    assert model.eval()(x) is x


def test_layers_in_plain_containers_train_with_a_warning():
    model = nn.Module()
    model.a, model.b = {"x": nn.Linear(1, 1, bias=False)}, ([nn.Linear(1, 1, bias=False)],)
    with pytest.warns(UserWarning, match="ModuleList"):
        assert list(model.state_dict()) == ["a.x.weight", "b.0.0.weight"]


def test_tied_weights_step_once():
    layer = nn.Linear(1, 1, bias=False)
    model = nn.ModuleDict({"first": layer, "second": nn.Sequential(layer)})
    model.load_state_dict({"first.weight": [[1.0]], "second.0.weight": [[1.0]]})
    assert len(list(model.parameters())) == 1
    optimizer = optim.SGD([layer.weight, *model.parameters()], lr=0.1)
    model["second"](model["first"](torch.ones(1, 1))).backward()
    optimizer.step()
    assert layer.weight.item() == pytest.approx(0.8)


def test_weights_that_do_not_fit_change_nothing():
    layer = nn.Linear(2, 3)
    before = layer.bias.tolist()
    with pytest.raises(RuntimeError, match=r"weight has the shape \(2, 3\), not \(3, 2\)"):
        layer.load_state_dict({"bias": np.ones(3), "weight": np.ones((2, 3))})
    assert layer.bias.tolist() == before


def test_a_network_learns_xor_and_its_weights_can_be_moved():
    torch.manual_seed(0)
    x, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1.0]]), [0, 1, 1, 0]
    model, twin = (nn.Sequential(nn.Linear(2, 8), nn.Tanh(), nn.Linear(8, 2)) for _ in range(2))
    Trainer(
        model, lambda: [F.cross_entropy(model(x), y)], optim.Adam(model.parameters(), 0.05)
    ).fit(200)
    twin.load_state_dict(model.state_dict())
    assert twin(x).argmax(1).tolist() == y


def test_early_stopping_keeps_the_best_weights_and_stays_stopped():
    model = nn.Module()
    model.w = nn.Parameter([0.0])  # it rises by 1 an epoch, and does best at 3
    trainer = Trainer(model, lambda: [-model.w], optim.SGD([model.w], 1), patience=4)
    assert len(trainer.fit(2, lambda: abs(model.w - 3))) == 2
    trainer.fit(100, lambda: abs(model.w - 3))
    assert list(trainer.train_epoch()) == []
    assert (trainer.epoch, trainer.best_epoch, model.w.item()) == (7, 3, 3)
