"""Pairs for the reader to judge. They are put together from parts, so their features are known."""

import numpy as np

from ..arrays import Array, Random

# A question, its right and its wrong answer, a useful tip, and padding.
_TOPICS = (
    (
        "How many minutes are there in a day?",
        "There are 1,440.",
        "There are 1,240.",
        "To check, multiply 24 hours by 60.",
        "People have divided the day into smaller parts for a very long time, for many reasons.",
    ),
    (
        "At what temperature does water boil at sea level?",
        "It boils at 100 °C.",
        "It boils at 80 °C.",
        "On a mountain it boils sooner, so cook food for longer there.",
        "Boiling is among the most familiar of all the things that can happen in a kitchen.",
    ),
    (
        "How many edges does a tree with ten nodes have?",
        "It has nine.",
        "It has ten.",
        "Each node but the root has one edge to its parent, so count those.",
        "Trees are a kind of graph, and graphs are studied in many different fields today.",
    ),
)
MOST_PAIRS = 60


def candidates() -> Array:
    """[pair, side, feature], each 0 or 1. The two sides differ in exactly two features."""
    random = Random(0)
    first = random.randint(2, size=(MOST_PAIRS + 1, 5))
    differs = random.rand(MOST_PAIRS + 1, 5).argsort(1) < 2
    return np.stack([first, first ^ differs], axis=1).astype(float)


def write_out(pair: int) -> tuple[str, list[str]]:
    """A pair's question, and its two replies."""
    question, right, wrong, tip, padding = _TOPICS[pair % len(_TOPICS)]
    replies = []
    for helpful, correct, verbose, polite, hedging in candidates()[pair].astype(int).tolist():
        parts = ["Thank you for asking!"] * polite + [padding] * verbose
        parts += [right if correct else wrong] + [tip] * helpful
        replies.append(" ".join(parts + ["I may be mistaken, though."] * hedging))
    return question, replies
