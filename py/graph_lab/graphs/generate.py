"""Random node-classification tasks, whose difficulty is known because we set it."""

import numpy as np

from ..nn import Array, Random, Sparse
from .graph import Graph, NodeTask

CLASS_NAMES = ("Class A", "Class B", "Class C")
CLASSES = len(CLASS_NAMES)


def partners(classes: Array, size: int, random: Random) -> Array:
    """A random node of each given class, in a graph where node i has class i mod 3."""
    return CLASSES * random.randint(size // CLASSES, size=classes.shape) + classes


def communities(size: int, homophily: float, random: Random) -> NodeTask:
    """Three classes. Each node links to three others: of its own class, with chance `homophily`.

    Its features are ten words out of 48, and each has a 25% chance of being drawn from its class's
    own 16, so they are a weak clue. A fifth of the nodes are labelled, and a fifth validate.
    """
    nodes = np.arange(size)
    labels = nodes % CLASSES
    topic_words = 16 * labels[:, None] + random.randint(16, size=(size, 10))
    any_words = random.randint(48, size=(size, 10))
    words = np.where(random.rand(size, 10) < 0.25, topic_words, any_words)
    bag = np.zeros((size, 48))
    bag[nodes[:, None], words] = 1

    starts = np.repeat(nodes, 3)
    strays = random.rand(len(starts)) >= homophily
    end_classes = (labels[starts] + strays * random.randint(1, CLASSES, len(starts))) % CLASSES
    graph = Graph(size, np.stack([starts, partners(end_classes, size, random)], axis=1))
    train, validation, test = np.split(nodes, [size // 5, 2 * size // 5])
    features = Sparse.from_dense(bag).normalise_rows()
    return NodeTask(graph, features, labels, CLASS_NAMES, train, validation, test)
