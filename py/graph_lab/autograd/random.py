"""The random numbers behind first weights, dropout and shuffling."""

from ..arrays import Random

_generators = [Random()]


def generator() -> Random:
    return _generators[-1]


def manual_seed(seed: int) -> None:
    """Make all that follows repeatable."""
    generator().seed(seed)


class drawing_from:
    """`with drawing_from(random):` keeps one experiment's numbers apart from all others'."""

    def __init__(self, random: Random) -> None:
        self.random = random

    def __enter__(self) -> None:
        _generators.append(self.random)

    def __exit__(self, *error: object) -> None:
        _generators.pop()
