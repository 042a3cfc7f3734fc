"""A graph's node table as labels, a split and features."""

import re
from collections import Counter
from copy import deepcopy
from functools import lru_cache

import numpy as np

from ..arrays import Array, Random
from ..autograd import SparseTensor
from ..data import Data
from ..datasets.labelled import labelled_graph
from ..errors import LabError
from ..uploads import Preview, Upload, chosen_roles
from .network import Network, id_column, read_graph
from .supervised import MOST_CLASSES, is_identifier
from .table import Column, Table

ROLES = ("label", "split", "number", "text", "ignored")
_LABELS = (
    "label",
    "class",
    "target",
    "gt",
    "value",
    "club",
    "group",
    "community",
    "category",
    "name",
)
_PARTS = {
    "train": 0,
    "training": 0,
    "val": 1,
    "valid": 1,
    "validation": 1,
    "dev": 1,
    "test": 2,
    "testing": 2,
}
_UNUSED = {"none", "unused", "other", "unlabelled", "unlabeled"}
MOST_WORDS = 5000


def _could_be_label(column: Column) -> bool:
    return 2 <= len(column.distinct) <= min(MOST_CLASSES, len(column.cells) / 2)


def _guesses(nodes: Table, label_name: str) -> dict[Column, tuple[str, str]]:
    others = [column for column in nodes.columns if column is not id_column(nodes)]
    split = nodes.find("split", "set")
    candidates = [
        *filter(None, map(nodes.find, _LABELS)),
        *(c for c in others if not c.is_numeric or len(others) == 1),
    ]
    usable = (
        column
        for column in candidates
        if column in others and column is not split and _could_be_label(column)
    )
    label = nodes.named(label_name) if label_name else next(usable, None)
    guesses = {id_column(nodes): ("ignored", "it names the nodes")}
    for column in others:
        if label and column is not label and _same_grouping(column, label):
            guesses[column] = "ignored", "a likely label leak: it is the label under other names"
        elif column.is_numeric and is_identifier(column):
            guesses[column] = "ignored", "an identifier"
        elif column.is_numeric:
            guesses[column] = "number", ""
        elif (
            column is nodes.find("text")
            or np.mean([len(cell.split()) for cell in column.cells[:500]]) > 3
        ):
            guesses[column] = "text", "a bag of words"
    return guesses | {
        column: (role, "") for column, role in ((split, "split"), (label, "label")) if column
    }


def _same_grouping(a: Column, b: Column) -> bool:
    return len(set(zip(a.cells, b.cells, strict=True))) == len(set(a.cells)) == len(set(b.cells))


def _communities(network: Network) -> Array:
    import networkx

    graph = networkx.Graph(network.graph.edge_index.undirected.tolist())
    found = sorted(networkx.community.louvain_communities(graph, seed=0), key=len, reverse=True)
    labels = np.full(network.graph.num_nodes, -1)
    for label, members in enumerate(found[:8]):
        labels[list(members)] = label
    return labels


def _draw_split(labels: Array, random: Random) -> Array:
    """A fifth of each class trains, a fifth validates, and the rest are the test."""
    parts = np.full(len(labels), -1)
    for label in range(labels.max() + 1):
        members = random.permutation(np.flatnonzero(labels == label))
        fifth = round(len(members) / 5)
        parts[members] = 2
        parts[members[: max(fifth, 1) + fifth]] = 1
        parts[members[: max(fifth, 1)]] = 0
    return parts


def _given_split(column: Column) -> Array:
    for cell in column.distinct:
        if cell.lower() not in _PARTS and cell.lower() not in _UNUSED:
            raise column.fault(cell, "is not train, validation, test or empty")
    return np.array([_PARTS.get(cell.lower(), -1) for cell in column.cells])


def _features(size: int, numbers: list[Column], texts: list[Column]) -> SparseTensor:
    """Numbers are standardised, and a node's words share a weight of 1."""
    bags = [
        set(re.findall(r"\w+", " ".join(cells).casefold()))
        for cells in zip(*(c.cells for c in texts), strict=True)
    ]
    counts = Counter(word for bag in bags for word in sorted(bag))
    place = {word: index for index, (word, _) in enumerate(counts.most_common(MOST_WORDS))}
    entries = [
        (node, place[word])
        for node, bag in enumerate(bags)
        for word in sorted(bag)
        if word in place
    ]
    rows, columns = np.array(entries, int).reshape(-1, 2).T
    parts = [(rows, columns, 1 / np.bincount(rows)[rows])]
    for index, column in enumerate(numbers, len(place)):
        known = np.flatnonzero(column.present)
        values = column.numbers[known] - column.numbers[known].mean()
        parts.append((known, np.full(len(known), index), values / (values.std() or 1)))
    rows, columns, values = map(np.concatenate, zip(*parts, strict=True))
    return SparseTensor(rows, columns, values, (size, len(place) + len(numbers)))


@lru_cache(maxsize=2)
def read_node_task(
    files: tuple[Upload, ...], label_name: str, roles: str, seed: int
) -> tuple[Data, Preview]:
    network, chosen = read_graph(files), chosen_roles(roles)
    nodes, size, preview = network.nodes, network.graph.num_nodes, deepcopy(network.preview)
    label_name = next((name for name, role in chosen.items() if role == "label"), label_name)
    by_role: dict[str, list[Column]] = {role: [] for role in ROLES}
    if nodes:
        preview.roles = ROLES
        by_role = nodes.assign(_guesses(nodes, label_name), chosen, preview)
    elif label_name:
        raise LabError(f"There is no label “{label_name[:40]}”, since no file describes the nodes.")
    labels, parts = np.full((2, size), -1)
    if nodes and by_role["label"]:
        column = nodes.one(by_role, "label")
        names, labels[network.rows] = column.categories
        if not 2 <= len(names) <= MOST_CLASSES:
            raise nodes.file.error(
                f"the label {column.name} has {len(names):,} classes, and needs 2 to {MOST_CLASSES}"
            )
        preview.facts.append(f"The label is {column.name}, with {len(names)} classes.")
    else:
        labels = _communities(network)
        names = [f"Community {number + 1}" for number in range(labels.max() + 1)]
        preview.facts.append(
            "No label was found, so the classes are the largest communities that the "
            "Louvain method "
            "finds in these same edges. That is an easier task than a real label."
        )
    preview.count(int((labels < 0).sum()), "Nodes with no label, which only pass messages")
    if nodes and by_role["split"]:
        parts[network.rows] = _given_split(nodes.one(by_role, "split"))
    else:
        parts = _draw_split(labels, Random([seed, 7]))
    train, validation, test = (np.flatnonzero((parts == part) & (labels >= 0)) for part in range(3))
    if not len(train) or not len(test):
        raise files[0].error("it has too few labelled nodes: both training and testing need some")
    how = "given" if by_role["split"] else "drawn, by class"
    preview.facts.append(
        f"The split is {how}: {len(train):,} train, {len(validation):,} validate, "
        f"{len(test):,} test."
    )
    features = _features(size, [c for c in by_role["number"] if c.distinct], by_role["text"])
    if not features.shape[1]:
        preview.facts.append("There are no features, so each node has only its identity.")
        features = SparseTensor(np.arange(size), np.arange(size), np.ones(size), (size, size))
    edges = network.graph.edge_index
    return labelled_graph(features, edges, labels, names, (train, validation, test)), preview
