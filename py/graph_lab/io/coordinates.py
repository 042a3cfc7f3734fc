"""A table of points."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..uploads import Preview, Upload, chosen_roles
from .supervised import is_identifier
from .table import Table, simple

_ACROSS, _UP = ("x", "longitude", "lon", "lng", "long"), ("y", "latitude", "lat")


class Coordinates(NamedTuple):
    points: Array
    on_earth: bool  # they are longitudes and latitudes
    preview: Preview


@lru_cache(maxsize=2)
def read_coordinates(file: Upload, roles: str, fewest: int, most: int) -> Coordinates:
    table, chosen = Table(file), chosen_roles(roles)
    preview = table.preview("x", "y", "ignored")
    numeric = [column for column in table.columns if column.is_numeric]
    counts_rows = len(numeric) > 2 and (
        is_identifier(numeric[0]) or (np.diff(numeric[0].numbers) == 1).all()
    )
    pair = [table.find(*_ACROSS), table.find(*_UP)]
    found = [column for column in pair if column] if all(pair) else numeric[int(counts_rows) :][:2]
    guesses = {
        c: (role, "") for c, role in zip(found, "xy", strict=False) if role not in chosen.values()
    }
    by_role = table.assign(guesses, chosen, preview)
    x, y = table.one(by_role, "x"), table.one(by_role, "y")
    whole = x.present & y.present
    preview.count(int((~whole).sum()), "Rows dropped because a coordinate is missing")
    if not fewest <= whole.sum() <= most:
        raise file.error(
            f"it has {whole.sum():,} points, and this panel takes {fewest} to {most:,}"
        )
    on_earth = simple(x.name) in _ACROSS[1:] and simple(y.name) in _UP[1:]
    return Coordinates(np.stack([x.numbers, y.numbers], 1)[whole], on_earth, preview)
