"""Settings for a set of points that is drawn at random until the reader edits it."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Array, Random
from ..datasets.points import SHAPES, scatter
from . import controls as p
from . import own_data
from .training import PacedSettings

EXTENT = 100  # edited points are written from 0 to 100, which keeps links short


def count(default: int, stops: Sequence[int], noun: str) -> p.Integer:
    help = f"How many {noun.lower()} are drawn at random."
    return p.Integer(default, stops, noun, help, main=True, live=True, resets=("points",))


def edited(most: int) -> p.Points:
    help = "Your own points, in place of the random ones."
    return p.Points((), (0, EXTENT), (0, most), "Points", help, by_view=True, live=True)


class PointSettings(PacedSettings):
    """Subclasses declare `count` and `points`. All is live, so that edits keep a model."""

    count: p.Integer
    points: p.Points
    shape = p.Choice(SHAPES, "Shape", "Where random points fall.", live=True, resets=("points",))
    seed = p.seed("Chooses the random points.", live=True, resets=("points",))
    model_seed = p.seed("Chooses the first weights and the training examples.", "Model seed")
    roles = own_data.roles()
    replaced_by_file = ("count", "shape", "seed")

    def conflicts(self) -> Iterator[tuple[str, str]]:
        fewest = self.by_name()["count"].stops[0]  # type: ignore[attr-defined]
        if 0 < len(self.points) < fewest:
            yield "points", f"must be at least {fewest}"

    def chosen_points(self) -> Array:
        if self.points:
            return np.array(self.points) / EXTENT
        return scatter(self.shape, self.count, Random([self.seed, 3]))  # apart from all training

    def points_key(self) -> object:
        return self.points or (self.shape, self.count, self.seed)
