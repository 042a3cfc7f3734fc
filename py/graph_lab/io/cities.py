"""A map for the TSP panel, from a TSPLIB file or a table of coordinates."""

import re
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..arrays import Array
from ..datasets.points import distances_between
from ..graphs.layout import fit_keeping_shape
from ..tsp import MOST_CITIES
from ..tsp.pipeline import Instance
from ..uploads import Preview, Upload
from .coordinates import read_coordinates
from .tsplib import read_tsplib

_EARTH_RADIUS = 6371.0  # km


def classical_scaling(distances: Array) -> Array:
    """Points in the plane whose distances come close to the given ones."""
    squares = distances**2
    products = (squares.mean(0) + squares.mean(1)[:, None] - squares.mean() - squares) / 2
    values, vectors = np.linalg.eigh(products)
    return vectors[:, :-3:-1] * np.sqrt(values[:-3:-1].clip(0))


def _great_circles(points: Array) -> Array:
    east, north = np.radians(points).T
    haversines = [np.sin((angle[:, None] - angle) / 2) ** 2 for angle in (north, east)]
    chord = haversines[0] + np.outer(np.cos(north), np.cos(north)) * haversines[1]
    return 2 * _EARTH_RADIUS * np.arcsin(np.sqrt(chord.clip(0, 1)))


@lru_cache(maxsize=2)
def read_cities(file: Upload, roles: str) -> tuple[Instance, Preview]:
    text = file.text()
    if file.name.lower().endswith(".tsp") or re.search(r"(?im)^\s*\w+_SECTION", text):
        distances, places = read_tsplib(file.name, text)
        preview = Preview([f"{file.name}: {len(distances):,} cities, in its own TSPLIB metric."])
        if places is None:
            places = classical_scaling(distances)
            preview.facts.append("It has only distances, so the map is drawn by classical scaling.")
    else:
        places, on_earth, understood = read_coordinates(file, roles, 4, MOST_CITIES)
        distances = _great_circles(places) if on_earth else distances_between(places)
        unit = "kilometres along great circles" if on_earth else "straight lines, in its units"
        preview = replace(understood, facts=[*understood.facts, f"Lengths are {unit}."])
    return Instance(distances, fit_keeping_shape(places)), preview
