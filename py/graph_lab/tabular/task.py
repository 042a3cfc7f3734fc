"""Rows with features and a target, and how they become a network's inputs."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Random

MOST_KINDS = 20  # of a category; rarer ones share a place


class Feature(NamedTuple):
    name: str
    values: Array  # fractions with NaN for missing, or whole numbers for kinds with −1 for missing

    @property
    def is_category(self) -> bool:
        return self.values.dtype.kind == "i"

    def encode(self, train: Array) -> Array:
        """[row, input]. All that it needs to know is taken from the training rows."""
        if self.is_category:
            counts = np.bincount(self.values[train] + 1)
            common = np.argsort(-counts, kind="stable")[: min(MOST_KINDS, (counts > 0).sum())]
            return self.values[:, None] + 1 == common
        missing = np.isnan(self.values)
        known = self.values[train & ~missing]
        mean, spread = (known.mean(), known.std() or 1) if len(known) else (0, 1)
        scaled = np.where(missing, 0, (self.values - mean) / spread).clip(-8, 8)
        return np.stack([scaled, missing], 1) if missing.any() else scaled[:, None]


class Task(NamedTuple):
    target_name: str
    features: list[Feature]
    targets: Array
    class_names: tuple[str, ...] = ()  # none for a regression
    groups: Array | None = None  # rows of one group are alike, such as those of one machine
    last_reading: Array | None = None  # for a forecast, whose trivial guess is "no change"

    def inputs(self, train: Array) -> Array:
        return np.concatenate([feature.encode(train) for feature in self.features], 1, dtype=float)

    def split(self, by_group: bool, random: Random) -> Array:
        """Which rows train. About a quarter of the rows, or of the groups, are held out."""
        units = (
            self.groups if by_group and self.groups is not None else np.arange(len(self.targets))
        )
        present = random.permutation(np.flatnonzero(np.bincount(units)))
        if not by_group and self.class_names:
            present = present[np.argsort(self.targets[present], kind="stable")]
        held_out = np.zeros(units.max() + 1, bool)
        held_out[present[1::4]] = True
        return ~held_out[units]
