"""Sparse matrices, whose products cost as much as their entries and not as their size."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from .functions import dropout_mask
from .tensor import Array, Random, Tensor

_BLOCK_ENTRIES = 4096  # keeps what a block gathers in the processor's cache


def gather(array: Array, places: Array) -> Array:
    """array[places], for places that are known to be valid. Checking each doubles the cost."""
    return array.take(places, 0, mode="clip")


class _Block(NamedTuple):
    """Rows of about one length, padded to a rectangle so that one matmul does them all."""

    rows: Array  # [row]
    entries: Array  # [row, place]: which entry stands there, or one past the last for padding
    columns: Array  # [row, place]


class Pattern:
    """Where a matrix has entries: entry e is at (rows[e], columns[e]). Also an edge list."""

    def __init__(self, rows: Array, columns: Array, shape: tuple[int, int]) -> None:
        self.rows, self.columns, self.shape = rows, columns, shape

    @cached_property
    def transposed(self) -> Pattern:
        return Pattern(self.columns, self.rows, (self.shape[1], self.shape[0]))

    @cached_property
    def row_lengths(self) -> Array:
        return np.bincount(self.rows, minlength=self.shape[0])

    @cached_property
    def _blocks(self) -> list[_Block]:
        lengths = self.row_lengths
        by_row = np.argsort(self.rows, kind="stable")
        starts = np.cumsum(lengths) - lengths
        # Round lengths up to a few significant bits. The smaller the matrix, the more its time
        # goes on the number of blocks, and the less on their padding.
        bits = 1 if len(by_row) < 4000 else 2 if len(by_row) < 40_000 else 3
        unit = 1 << np.maximum(np.frexp(lengths)[1] - bits, 0)
        padded = -(-lengths // unit) * unit
        blocks = []
        for width in sorted(set(padded.tolist()) - {0}):
            alike, places = np.flatnonzero(padded == width), np.arange(width)
            height = max(1, _BLOCK_ENTRIES // width)
            for first in range(0, len(alike), height):
                rows = alike[first : first + height]
                last = lengths[rows, None] - 1
                entries = by_row[starts[rows, None] + np.minimum(places, last)]
                columns = self.columns[entries]
                blocks.append(_Block(rows, np.where(places > last, len(by_row), entries), columns))
        return blocks

    def multiply(self, values: Array, dense: Array) -> Array:
        """out[i] = Σ values[e] · dense[j] over the entries e = (i, j)."""
        if len(dense) != self.shape[1]:
            raise ValueError(f"a matrix of shape {self.shape} cannot multiply {dense.shape}")
        values = np.concatenate([values, np.zeros(1, values.dtype)])
        out = np.zeros((self.shape[0], dense.shape[1]), dense.dtype)
        for rows, entries, columns in self._blocks:
            out[rows] = (values[entries][:, None] @ gather(dense, columns))[:, 0]
        return out

    def row_max(self, values: Array) -> Array:
        """The largest of each row's values[entry, ...], or −∞ in an empty row."""
        values = np.concatenate([values, np.full((1, *values.shape[1:]), -np.inf, values.dtype)])
        out = np.full((self.shape[0], *values.shape[1:]), -np.inf, values.dtype)
        for rows, entries, _ in self._blocks:
            out[rows] = gather(values, entries.T).max(0)
        return out


class Sparse:
    """A constant sparse matrix, such as a graph's adjacency or a bag of words."""

    def __init__(self, pattern: Pattern, values: Array) -> None:
        self.pattern, self.values = pattern, values

    @classmethod
    def from_dense(cls, dense: Array) -> Sparse:
        rows, columns = np.nonzero(dense)
        return cls(Pattern(rows, columns, dense.shape), dense[rows, columns])

    @property
    def shape(self) -> tuple[int, int]:
        return self.pattern.shape

    def __matmul__(self, x: Tensor) -> Tensor:
        return Tensor(
            self.pattern.multiply(self.values, x.data),
            (x, lambda g: self.pattern.transposed.multiply(self.values, g)),
        )

    def dropout(self, rate: float, random: Random | None) -> Sparse:
        """The same as dense dropout, since dropping a zero changes nothing."""
        if random is None or rate == 0:
            return self
        return Sparse(self.pattern, self.values * dropout_mask(self.values, rate, random))

    def take_rows(self, wanted: Array) -> Sparse:
        """The given distinct rows, in the given order."""
        new_row = np.full(self.shape[0], -1)
        new_row[wanted] = np.arange(len(wanted))
        rows = new_row[self.pattern.rows]
        kept = rows >= 0
        shape = (len(wanted), self.shape[1])
        return Sparse(Pattern(rows[kept], self.pattern.columns[kept], shape), self.values[kept])

    def normalise_rows(self) -> Sparse:
        rows = self.pattern.rows
        return Sparse(self.pattern, self.values / np.bincount(rows, self.values)[rows])

    def to_dense(self) -> Array:
        dense = np.zeros(self.shape, self.values.dtype)
        np.add.at(dense, (self.pattern.rows, self.pattern.columns), self.values)
        return dense
