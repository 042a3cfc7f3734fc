"""The two NumPy types that all the lab uses."""

from typing import TypeAlias

import numpy as np
from numpy.random.mtrand import RandomState

Array: TypeAlias = np.ndarray
# RandomState, unlike Generator, gives the same numbers in every NumPy version.
Random: TypeAlias = RandomState
