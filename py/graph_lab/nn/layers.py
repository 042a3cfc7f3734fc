"""Layers: functions that own parameters."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Self

import numpy as np

from .functions import dropout, relu
from .sparse import Sparse
from .tensor import Array, Parameter, Random, Tensor


class Module:
    """Finds the parameters in its attributes, and in the modules and lists among them."""

    def named_parameters(self) -> dict[str, Parameter]:
        return dict(_find_parameters(self, ()))

    def parameters(self) -> list[Parameter]:
        return list(self.named_parameters().values())

    def state(self) -> dict[str, Array]:
        return {name: found.data.copy() for name, found in self.named_parameters().items()}

    def load(self, state: Mapping[str, Array]) -> None:
        for name, parameter in self.named_parameters().items():
            parameter.data = state[name].reshape(parameter.shape).astype(parameter.data.dtype)

    def single_precision(self) -> Self:
        """Use 32-bit weights, which train about twice as fast outside the browser."""
        for parameter in self.parameters():
            parameter.data = parameter.data.astype(np.float32)
        return self

    def frozen(self) -> Self:
        """For a model that only predicts: it keeps no history, so it needs far less memory."""
        for parameter in self.parameters():
            parameter.needs_grad = False
        return self

    @property
    def size(self) -> int:
        return sum(parameter.data.size for parameter in self.parameters())


def _find_parameters(value: object, path: tuple[str, ...]) -> Iterator[tuple[str, Parameter]]:
    if isinstance(value, Parameter):
        yield ".".join(path), value
    elif isinstance(value, Module | list):
        members = vars(value).items() if isinstance(value, Module) else enumerate(value)
        for name, member in members:
            yield from _find_parameters(member, (*path, str(name)))


def glorot(inputs: int, outputs: int, random: Random) -> Parameter:
    """Random weights, sized so that signals neither grow nor fade from layer to layer."""
    limit = np.sqrt(6 / (inputs + outputs))
    return Parameter(random.uniform(-limit, limit, (inputs, outputs)))


class Linear(Module):
    """y = x W + b"""

    def __init__(self, inputs: int, outputs: int, random: Random) -> None:
        self.weight = glorot(inputs, outputs, random)
        self.bias = Parameter(np.zeros(outputs))

    def __call__(self, x: Tensor | Sparse) -> Tensor:
        if isinstance(x, Sparse):
            return x @ self.weight + self.bias
        # The same sum as one step, since a small network's time goes on bookkeeping.
        a, w = x.data, self.weight.data
        y = a @ w
        y += self.bias.data
        return Tensor(
            y,
            (x, lambda g: g @ w.T),
            (self.weight, lambda g: a.mT @ g),
            (self.bias, lambda g: np.add.reduce(g, 0)),
        )


class MLP(Module):
    """Linear layers of the given sizes, inputs first, with an activation between each two."""

    def __init__(
        self, sizes: Sequence[int], random: Random, activation: Callable[[Tensor], Tensor] = relu
    ) -> None:
        self.layers = [Linear(inputs, outputs, random) for inputs, outputs in pairwise(sizes)]
        self.activation = activation

    def activations(self, x: Tensor, rate: float = 0, random: Random | None = None) -> list[Tensor]:
        """What each layer puts out, with dropout at `rate` on the hidden ones."""
        hidden = []
        for layer in self.layers[:-1]:
            x = dropout(self.activation(layer(x)), rate, random)
            hidden.append(x)
        return [*hidden, self.layers[-1](x)]

    def __call__(self, x: Tensor, rate: float = 0, random: Random | None = None) -> Tensor:
        return self.activations(x, rate, random)[-1]
