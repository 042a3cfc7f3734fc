"""Graph code against networkx, and the `message-passing` and `gcn` panels."""

from dataclasses import replace
from statistics import mean, median

import networkx as nx
import numpy as np
import pytest

from graph_lab import nn
from graph_lab.data.cora import cora
from graph_lab.data.karate import karate
from graph_lab.graphs import passing
from graph_lab.graphs.generate import communities
from graph_lab.graphs.graph import Graph
from graph_lab.graphs.layout import Projector
from graph_lab.graphs.learner import NodeLearner
from graph_lab.graphs.models import GCN
from support import finish, needs, run

CLUB = nx.karate_club_graph()


def test_karate_is_the_published_graph():
    task = karate((0, 33))
    assert set(map(tuple, task.graph.edges.tolist())) == set(CLUB.edges)
    assert task.labels.tolist() == [CLUB.nodes[node]["club"] == "Officer" for node in CLUB]


def test_symmetric_weights_come_from_the_normalised_laplacian():
    looped = nx.Graph([*nx.gnp_random_graph(30, 0.2, seed=1).edges, *((n, n) for n in range(30))])
    laplacian = nx.normalized_laplacian_matrix(looped, range(30)).toarray()
    links = Graph(30, np.array(looped.edges)).links(self_loops=True)
    assert np.allclose(
        passing.message_weights(links, "symmetric").to_dense(), np.eye(30) - laplacian
    )


@pytest.mark.parametrize("aggregation", ["sum", "mean", "max"])
@pytest.mark.parametrize("self_loops", [True, False])
def test_aggregations(aggregation, self_loops):
    values = nn.Random(0).randn(35, 1)  # node 34 has no edges
    links = Graph(35, np.array(CLUB.edges)).links(self_loops)
    after = passing.propagate(links, aggregation, values, 1)[1, :, 0]
    for node in range(35):
        heard = values[[*CLUB.adj.get(node, []), *[node] * self_loops]]
        assert after[node] == pytest.approx(getattr(np, aggregation)(heard) if len(heard) else 0)


@pytest.mark.parametrize("layers", [0, 1, 3])
def test_the_field_is_the_k_hop_neighbourhood(layers):
    metrics = run("message-passing", graph="karate", layers=layers, node=16, signal=16)
    assert metrics["field"] == metrics["reached"] == len(nx.ego_graph(CLUB, 16, layers))


def test_many_layers_make_nodes_alike():
    few, many = (run("message-passing", graph="karate", layers=n) for n in (1, 30))
    assert many["distinctness"] < 0.01 < 0.5 < few["distinctness"]


def test_the_projection_is_pca():
    from sklearn.decomposition import PCA

    vectors = nn.Random(0).randn(200, 5) * [5, 3, 1, 0.5, 0.1]
    assert np.allclose(abs(Projector()(vectors)), abs(PCA(2).fit_transform(vectors)), atol=1e-2)


def test_karate_from_four_labels():
    right = [30 * run("gcn", seed=seed)["test_accuracy"] for seed in range(9)]
    assert round(right[0]) >= 28
    assert round(median(right)) >= 28


def test_labelled_nodes_are_never_tested():
    task = finish("gcn", labelled="3,3,25", epochs=1).task
    assert sorted(task.test) == sorted(set(range(34)) - {3, 25})


def test_training_cannot_see_other_labels():
    task = communities(90, 0.8, nn.Random(0))
    scrambled = task.labels.copy()
    scrambled[[*task.test, *task.validation]] = 0
    predictions = []
    for version in (task, replace(task, labels=scrambled)):
        learner = NodeLearner(version, GCN([48, 8, 3], nn.Random(0)), nn.Random(0))
        for _ in range(5):
            learner.step(0.01, 0.5, 0.0005)
        predictions.append(learner.predict()[0])
    assert np.array_equal(*predictions)


def test_edges_help_only_with_homophily():
    alike, mixed = (run("gcn", dataset="generated", homophily=h) for h in (0.9, 0.35))
    assert alike["test_accuracy"] > alike["no_graph_accuracy"] + 0.2
    assert mixed["test_accuracy"] < mixed["no_graph_accuracy"]


@needs("cora-split.npz")
def test_cora_is_the_published_data():
    task = cora()
    assert task.features.shape == (2708, 1433)
    assert (len(task.graph.edges), len(task.features.values)) == (5278, 49_216)
    assert [len(part) for part in (task.train, task.validation, task.test)] == [140, 500, 1000]
    assert np.bincount(task.labels).tolist() == [351, 217, 418, 818, 426, 298, 180]


@needs("cora-split.npz")
@pytest.mark.parametrize(("model", "target"), [("gcn", 0.81), ("appnp", 0.825)])
def test_cora_reaches_the_published_accuracy(model, target):
    runs = [run("gcn", dataset="cora", model=model, seed=seed) for seed in range(10)]
    assert mean(result["test_accuracy"] for result in runs) >= target
    assert mean(result["no_graph_accuracy"] for result in runs) == pytest.approx(0.56, abs=0.04)
