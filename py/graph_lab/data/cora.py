"""Cora (Sen et al. 2008): 2,708 papers and their citations, split as in Yang et al. 2016."""

from functools import cache

import numpy as np

from ..files import read_data
from ..graphs.graph import Graph, NodeTask
from ..nn import Pattern, Sparse

FILE = "cora.npz"
WORDS = 1433
TOPICS = (
    "Theory",
    "Reinforcement learning",
    "Genetic algorithms",
    "Neural networks",
    "Probabilistic methods",
    "Case-based",
    "Rule learning",
)


@cache
def cora() -> NodeTask:
    arrays = read_data(FILE, "Cora", "the eight ind.cora.* files of Planetoid")
    saved = {name: array.astype(np.intp) for name, array in arrays.items()}
    size = len(saved["labels"])
    words = Pattern(saved["papers"], saved["words"], (size, WORDS))
    return NodeTask(
        Graph(size, saved["edges"]),
        Sparse(words, np.ones(len(words.rows))).normalise_rows(),
        saved["labels"],
        TOPICS,
        saved["train"],
        saved["validation"],
        saved["test"],
        positions=saved["positions"] / 2**15,
    )
