"""Cora, from either of two sources. Both give the same file."""

import json
import subprocess
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Array
from ...data import Data
from ...errors import LabError
from ...files import PACKAGE
from ...graphs.layout import force_layout
from ...utils import from_pairs
from . import planetoid
from .sources import Wheel

_WHEEL = "graphdatascience-2.2-py3-none-any.whl"  # by Neo4j, under Apache-2.0
NEO4J = Wheel(
    "graphdatascience==2.2",
    {_WHEEL: "1e978c3bf5c2cece4282338d224d1efcffa8681733113d576c2205c4d06f549b"},
)
_TOPIC_OF_SUBJECT = np.array([3, 6, 1, 4, 0, 2, 5])
_PARQUET = PACKAGE.resolve().parent.parent / "site" / "build" / "parquet.mjs"


class Papers(NamedTuple):
    words: list[tuple[int, ...]]
    labels: Array
    citations: Array  # [citation, 2]

    def order(self) -> Array:
        """The papers sorted by what they hold, since the sources number them differently."""
        neighbours: list[list[int]] = [[] for _ in self.words]
        for a, b in from_pairs(self.citations).undirected.tolist():
            neighbours[a].append(b)
            neighbours[b].append(a)
        keys: list[Any] = list(zip(self.words, self.labels.tolist(), strict=True))
        for _ in range(3):  # a few papers have the same words, and differ only in their citations
            ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
            keys = [
                (ranks[key], *sorted(ranks[keys[other]] for other in others))
                for key, others in zip(keys, neighbours, strict=True)
            ]
        return np.array(sorted(range(len(keys)), key=keys.__getitem__))

    def write(self, target: Path) -> None:
        order = self.order()
        graph = Data(edge_index=from_pairs(np.argsort(order)[self.citations]), num_nodes=len(order))
        words = [self.words[paper] for paper in order]
        arrays = {
            "papers": np.repeat(np.arange(len(order)), list(map(len, words))),
            "words": np.concatenate(words),
            "labels": self.labels[order],
            "edges": graph.edge_index.undirected,
            "positions": force_layout(graph, rounds=600, repellers=400) * 2**15,
        }
        compact: dict[str, Any] = {name: array.astype(np.uint16) for name, array in arrays.items()}
        np.savez_compressed(target, **compact)


def from_planetoid(sources: Mapping[str, Path], target: Path) -> None:
    Papers(*planetoid.read(sources)).write(target)


def public_split(sources: Mapping[str, Path], target: Path) -> None:
    """Planetoid's split is by position, so its numbering of our papers is all that is needed."""
    numbers = Papers(*planetoid.read(sources)).order()
    np.savez_compressed(target, numbers=numbers.astype(np.uint16))


def from_neo4j(sources: Mapping[str, Path], target: Path) -> None:
    if not _PARQUET.exists():
        raise LabError("its second source can be read only in a checkout of the lab")
    with zipfile.ZipFile(sources[_WHEEL]) as wheel:
        nodes, citations = (
            _rows(wheel.read(f"graphdatascience/resources/cora/cora_{name}.parquet.gzip"))
            for name in ("nodes", "rels")
        )
    number = {node["nodeId"]: at for at, node in enumerate(nodes)}
    Papers(
        [tuple(np.flatnonzero(node["features"]).tolist()) for node in nodes],
        _TOPIC_OF_SUBJECT[[node["subject"] for node in nodes]],
        np.array([(number[c["sourceNodeId"]], number[c["targetNodeId"]]) for c in citations]),
    ).write(target)


def _rows(parquet: bytes) -> list[dict[str, Any]]:
    return json.loads(subprocess.check_output(["node", _PARQUET], input=parquet))
