import numpy as np
import pytest

from graph_lab import nn
from graph_lab.graphs.field import receptive_field
from graph_lab.graphs.generate import communities
from graph_lab.nn.gradcheck import gradient_error
from graph_lab.panels.gcn import MODELS

TASK = communities(45, 0.8, nn.Random(0))
EVERYONE = np.arange(45)


def scores(model, nodes, *dropout):
    return model(receptive_field(TASK.graph, TASK.features, nodes, model.reach), *dropout)[0]


def make(name, sizes=(48, 4, 3)):
    model = MODELS[name](sizes, nn.Random(0))
    for parameter in model.parameters():  # zero biases would sit on the ReLU's corner
        parameter.data = parameter.data + nn.Random(1).normal(0, 0.1, parameter.shape)
    return model


def test_gcn_is_the_papers_dense_formula():
    a = np.eye(45)
    a[tuple(TASK.graph.edges.T)] = a[tuple(TASK.graph.edges.T[::-1])] = 1
    a_hat = a / np.sqrt(np.outer(a.sum(1), a.sum(1)))
    model = make("gcn")
    w0, b0, w1, b1 = (parameter.data for parameter in model.parameters())
    expected = a_hat @ np.maximum(a_hat @ TASK.features.to_dense() @ w0 + b0, 0) @ w1 + b1
    assert np.allclose(scores(model, EVERYONE).data, expected)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("sizes", [(48, 3), (48, 4, 4, 3)])
def test_the_receptive_field_gives_the_whole_graphs_answer(name, sizes):
    model, few = make(name, sizes), np.array([30, 2])
    assert np.allclose(scores(model, few).data, scores(model, EVERYONE).data[few])


@pytest.mark.parametrize("name", MODELS)
def test_gradients(name):
    model = make(name, (48, 2, 3))
    field = receptive_field(TASK.graph, TASK.features, TASK.train, model.reach)

    def loss():
        return nn.cross_entropy(model(field, 0.2, nn.Random(0))[0], TASK.labels[TASK.train])

    assert gradient_error(loss, model.parameters()) < 1e-5
