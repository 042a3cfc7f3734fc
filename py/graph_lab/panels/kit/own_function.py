"""A function of the reader's own, in the place of one of a panel's."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...errors import LabError
from ...nn import Array


@dataclass(frozen=True)
class OwnFunction:
    name: str
    function: Callable[..., object]
    explain: Callable[[Exception], LabError]

    def __call__(self, shape: tuple[int, ...], *arguments: Array) -> Array:
        """Its answer, which must be finite numbers of this shape. It gets copies to work on."""
        try:
            answer = self.function(*(argument.copy() for argument in arguments))
            values = np.asarray(answer, float)
        except Exception as error:
            raise self.explain(error) from error
        if answer is None:
            raise LabError(f"Your {self.name} gave back None. Does it end with `return`?")
        if values.shape != shape:
            raise LabError(
                f"Your {self.name} gave back an array of shape {values.shape}, and the figure "
                f"needs one of shape {shape}."
            )
        if not (np.abs(values) < 1e100).all():
            raise LabError(f"Your {self.name} gave back nan, or a number too large to work with.")
        return values
