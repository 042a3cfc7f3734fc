"""Cora (Sen et al. 2008): 2,708 papers and their citations."""

from functools import lru_cache

import numpy as np

from ..arrays import Random
from ..autograd import SparseTensor
from ..data import Data
from ..files import has_data, read_data
from ..utils import from_pairs
from .labelled import labelled_graph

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
def cora(split: str = "public", seed: int = 0) -> Data:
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
    papers = numbers[saved["papers"]]
    return labelled_graph(
        SparseTensor(papers, saved["words"], np.ones(len(papers)), (size, WORDS)).normalise_rows(),
        from_pairs(numbers[saved["edges"]]),
        labels,
        TOPICS,
        (train, rest[:VALIDATION], rest[-TEST:]),
        pos=positions / 2**15,
    )
