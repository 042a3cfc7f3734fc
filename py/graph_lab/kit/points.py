"""A set of points that is drawn at random until the reader edits it, and its map."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from ..arrays import Array, Random
from ..datasets.points import SHAPES, scatter
from . import charts as c
from . import controls as p
from . import own_data
from .training import PacedSettings, TrainingPanel

EXTENT = 100  # edited points are written from 0 to 100, which keeps links short


def count(default: int, stops: Sequence[int], noun: str) -> p.Integer:
    help = f"How many {noun.lower()} are drawn at random."
    return p.Integer(default, stops, noun, help, main=True, live=True, resets=("points",))


def edited(most: int) -> p.Points:
    help = "Your own points, in place of the random ones."
    return p.Points(
        (), (0, EXTENT), (0, most), "Points", help, by_view=True, live=True, of_data=True
    )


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


def roomiest_place(points: Array) -> Array:
    """Where in the unit square a new point would have most room, for readers who do not point."""
    places = (np.indices((5, 5)).reshape(2, -1).T + 0.5) / 5
    place: Array = places[((places[:, None] - points) ** 2).sum(2).min(1).argmax()]
    return place


class PointPanel(TrainingPanel):
    """Its map's points can be added, dragged and removed. Edits go to the `points` setting."""

    editable: ClassVar[range]  # how many points an edit may leave

    def unit_points(self) -> Array:
        """Those on show, across and up in the unit square."""
        raise NotImplementedError

    def _edited(self, points: Array) -> dict[str, object]:
        return {"points": (EXTENT * points).round(1).clip(0, EXTENT).tolist()}

    def _points_now(self) -> Array:
        edited = self.settings.points
        return np.array(edited) / EXTENT if edited else self.unit_points().copy()

    def move_point(self, point: int, x: float, y: float) -> dict[str, object]:
        points = self._points_now()
        points[point : point + 1] = x, 1 - y
        return self._edited(points)

    def add_point(self, x: float, y: float) -> dict[str, object]:
        return self._edited(np.vstack([self._points_now(), (x, 1 - y)]))

    def add_in_space(self) -> dict[str, object]:
        x, y = roomiest_place(self._points_now())
        return self.add_point(x, 1 - y)

    def remove_point(self, point: int) -> dict[str, object]:
        points = self._points_now()
        return self._edited(points[np.arange(len(points)) != point])

    def map(self, edges: Sequence[c.Edges], **look: Any) -> c.Graph:
        points = self.unit_points()
        count, fewest, most = len(points), self.editable[0], self.editable[-1]
        add = c.Tool("Add", on_space=self.add_point)
        remove = c.Tool("Remove", on_node=self.remove_point)
        if count >= most:
            add = c.Tool("Add", hint=f"No more than {most:,} can be placed by hand.")
        if count <= fewest:
            remove = c.Tool("Remove", hint=f"At least {fewest} must stay.")
        return c.Graph(
            points * (1, -1) + (0, 1),
            edges,
            texts=list(map(str, range(count))) if count <= 20 else (),
            tools=[add, remove] if count <= most else (),
            on_drag=self.move_point if count <= most else None,
            detailed=True,
            framed=True,
            radius=10 if count <= 20 else 4.5 if count <= 100 else 2.8,
            aspect=1,
            tallest=470,
            margin=20,
            span=7,
            below=[c.Buttons([c.Button("Add one", self.add_in_space, disabled=count >= most)])],
            **look,
        )
