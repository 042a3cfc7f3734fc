"""Cora (Sen et al. 2008): 2,708 papers and their citations."""

from functools import lru_cache

import numpy as np

from ..files import has_data, read_data
from ..graphs.graph import Graph, NodeTask
from ..nn import Pattern, Random, Sparse

FILE, SPLIT_FILE = "cora.npz", "cora-split.npz"
LABELS_A_TOPIC, VALIDATION, TEST = 20, 500, 1000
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


def has_public_split() -> bool:
    return has_data(SPLIT_FILE)


@lru_cache(maxsize=1)
def cora(split: str = "public", seed: int = 0) -> NodeTask:
    """`public` is the split of Yang et al. 2016. `random` has its sizes, and 20 labels a topic."""
    sources = "the eight ind.cora.* files of Planetoid"
    saved = {name: x.astype(np.intp) for name, x in read_data(FILE, "Cora", sources).items()}
    size = len(saved["labels"])
    if split == "public":  # the papers are numbered as in Planetoid
        numbers = read_data(SPLIT_FILE, "Cora's public split", sources)["numbers"].astype(np.intp)
        shuffled = np.arange(size)
    else:
        numbers, shuffled = np.arange(size), Random(seed).permutation(size)
    labels, positions = (saved[name][np.argsort(numbers)] for name in ("labels", "positions"))
    firsts = [shuffled[labels[shuffled] == topic][:LABELS_A_TOPIC] for topic in range(len(TOPICS))]
    train = np.sort(np.concatenate(firsts))
    rest = shuffled[~np.isin(shuffled, train)]
    words = Pattern(numbers[saved["papers"]], saved["words"], (size, WORDS))
    return NodeTask(
        Graph(size, numbers[saved["edges"]]),
        Sparse(words, np.ones(len(words.rows))).normalise_rows(),
        labels,
        TOPICS,
        train,
        np.sort(rest[:VALIDATION]),
        np.sort(rest[-TEST:]),
        positions=positions / 2**15,
    )
