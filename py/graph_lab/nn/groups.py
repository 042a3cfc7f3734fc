"""Moves values between items and the groups that own them, such as edges and their receivers."""

from functools import cached_property

import numpy as np

from .sparse import Pattern, gather
from .tensor import Array, Tensor


class Groups:
    """Item i belongs to group `owners[i]`. Spreading and summing are each other's derivative."""

    def __init__(self, owners: Array, count: int) -> None:
        self.owners, self.count = owners, count

    @cached_property
    def _members(self) -> Pattern:
        items = len(self.owners)
        return Pattern(self.owners, np.arange(items), (self.count, items))

    def _copies(self, values: Array) -> Array:
        return gather(values, self.owners)

    def _totals(self, values: Array) -> Array:
        flat = values.reshape(len(values), -1)
        totals = self._members.multiply(np.ones(len(flat), flat.dtype), flat)
        return totals.reshape(self.count, *values.shape[1:])

    def spread(self, x: Tensor) -> Tensor:
        """[group, ...] to [item, ...]: each item gets its group's value."""
        return Tensor(self._copies(x.data), (x, self._totals))

    def sum(self, x: Tensor) -> Tensor:
        """[item, ...] to [group, ...]: each group gets the sum of its items."""
        return Tensor(self._totals(x.data), (x, self._copies))

    def softmax(self, x: Tensor) -> Tensor:
        """Shares that add up to 1 within each group."""
        y = np.exp(x.data - self._copies(self._members.row_max(x.data)))
        y /= self._copies(self._totals(y))
        return Tensor(y, (x, lambda g: y * (g - self._copies(self._totals(g * y)))))
