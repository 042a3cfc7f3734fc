"""Zachary's karate club (Zachary 1977): 34 members, 78 friendships, and a split in two."""

import numpy as np

from ..autograd import SparseTensor
from ..data import Data
from ..utils import from_pairs
from .labelled import labelled_graph

SIZE = 34
LEADERS = (0, 1, 32, 33)  # two of each club
_FRIENDS = {
    0: (1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 17, 19, 21, 31),
    1: (2, 3, 7, 13, 17, 19, 21, 30),
    2: (3, 7, 8, 9, 13, 27, 28, 32),
    3: (7, 12, 13),
    4: (6, 10),
    5: (6, 10, 16),
    6: (16,),
    23: (25, 27, 29),
    24: (25, 27, 31),
    25: (31,),
    26: (29,),
    28: (31,),
    30: (8,),
    32: (8, 14, 15, 18, 20, 22, 23, 29, 30, 31),
    33: (8, 9, 13, 14, 15, 18, 19, 20, 22, 23, 26, 27, 28, 29, 30, 31, 32),
}
FRIENDSHIPS = tuple((member, friend) for member, friends in _FRIENDS.items() for friend in friends)
_WENT_WITH_INSTRUCTOR = [0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 16, 17, 19, 21]


def karate(labelled: tuple[int, ...]) -> Data:
    """Members have no features but who they are. All who are not labelled are the test."""
    labels = np.ones(SIZE, int)
    labels[_WENT_WITH_INSTRUCTOR] = 0
    return labelled_graph(
        SparseTensor.from_dense(np.eye(SIZE)),
        from_pairs(FRIENDSHIPS),
        labels,
        ("Instructor's club", "Officers' club"),
        (np.array(labelled), np.array([], int), np.delete(np.arange(SIZE), labelled)),
    )
