"""An array that remembers how it was computed, so that the chain rule can run backwards.

Each operation returns `Tensor(result, (input, derivative), ...)`. A derivative takes `g`, the
gradient of the loss with respect to the result, and returns the gradient for that input.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.random.mtrand import RandomState

Array: TypeAlias = np.ndarray
Derivative: TypeAlias = Callable[[Array], Array]
# RandomState, unlike Generator, gives the same numbers in every NumPy version.
Random: TypeAlias = RandomState


class Tensor:
    __slots__ = ("data", "grad", "inputs", "needs_grad")
    __array_ufunc__ = None  # `array * tensor` must come here, not be tried element by element

    def __init__(self, data: Array, *inputs: tuple[Tensor, Derivative]) -> None:
        self.data = data
        self.grad: Array | None = None
        self.inputs = [pair for pair in inputs if pair[0].needs_grad]
        self.needs_grad: bool = bool(self.inputs)

    def backward(self) -> None:
        """Set `grad` on every parameter that this number was computed from."""
        history: dict[Tensor, None] = {}
        self._trace(history)
        self.grad = np.array(1, self.data.dtype)
        for result in reversed(history):
            if result.grad is not None and result.inputs:
                for source, derivative in result.inputs:
                    grad = derivative(result.grad)
                    if grad.shape != source.data.shape:
                        grad = _unbroadcast(grad, source.data.shape)
                    source.grad = grad if source.grad is None else source.grad + grad
                result.grad = None  # only parameters keep theirs, which saves memory

    def _trace(self, history: dict[Tensor, None]) -> None:
        """List every tensor after the ones that it was computed from, and clear old gradients."""
        for source, _ in self.inputs:
            if not source.inputs:
                source.grad = None
            elif source not in history:
                source._trace(history)
        self.grad = None
        history[self] = None

    @property
    def shape(self) -> tuple[int, ...]:
        return self.data.shape

    def _wrap(self, other: Operand) -> Tensor:
        return other if isinstance(other, Tensor) else Tensor(np.asarray(other, self.data.dtype))

    def __add__(self, other: Operand) -> Tensor:
        other = self._wrap(other)
        return Tensor(self.data + other.data, (self, lambda g: g), (other, lambda g: g))

    def __sub__(self, other: Operand) -> Tensor:
        other = self._wrap(other)
        return Tensor(self.data - other.data, (self, lambda g: g), (other, lambda g: -g))

    def __mul__(self, other: Operand) -> Tensor:
        other = self._wrap(other)
        a, b = self.data, other.data
        return Tensor(a * b, (self, lambda g: g * b), (other, lambda g: g * a))

    def __truediv__(self, other: Operand) -> Tensor:
        other = self._wrap(other)
        a, b = self.data, other.data
        return Tensor(a / b, (self, lambda g: g / b), (other, lambda g: -g * a / (b * b)))

    def __pow__(self, power: float) -> Tensor:
        a = self.data
        return Tensor(a**power, (self, lambda g: g * power * a ** (power - 1)))

    def __neg__(self) -> Tensor:
        return Tensor(-self.data, (self, lambda g: -g))

    def __rsub__(self, other: Operand) -> Tensor:
        return self._wrap(other) - self

    __radd__ = __add__
    __rmul__ = __mul__

    def __matmul__(self, other: Operand) -> Tensor:
        """The product of two matrices, or of two stacks of matrices."""
        other = self._wrap(other)
        a, b = self.data, other.data
        return Tensor(a @ b, (self, lambda g: g @ b.mT), (other, lambda g: a.mT @ g))

    def sum(self, axis: int | None = None, keepdims: bool = False) -> Tensor:
        total = self.data.sum(axis, keepdims=True)
        return Tensor(
            total if keepdims else total.squeeze(axis),
            (self, lambda g: np.broadcast_to(g.reshape(total.shape), self.shape)),
        )

    def mean(self, axis: int | None = None, keepdims: bool = False) -> Tensor:
        count = self.data.size if axis is None else self.shape[axis]
        return self.sum(axis, keepdims) * (1 / count)

    def reshape(self, *shape: int) -> Tensor:
        return Tensor(self.data.reshape(shape), (self, lambda g: g.reshape(self.shape)))

    def swapaxes(self, first: int, second: int) -> Tensor:
        swapped = self.data.swapaxes(first, second)
        return Tensor(swapped, (self, lambda g: g.swapaxes(first, second)))

    def __getitem__(self, index: Any) -> Tensor:
        def derivative(g: Array) -> Array:
            grad = np.zeros_like(self.data)
            if isinstance(index, slice):
                grad[index] = g
            else:
                np.add.at(grad, index, g)  # an element picked twice gets both gradients
            return grad

        return Tensor(self.data[index], (self, derivative))


class Parameter(Tensor):
    """A tensor that training changes."""

    __slots__ = ()

    def __init__(self, data: Array) -> None:
        super().__init__(data)
        self.needs_grad = True


Operand: TypeAlias = "Tensor | Array | float"


def _unbroadcast(grad: Array, shape: tuple[int, ...]) -> Array:
    """Broadcasting copied an input along some axes, so its gradient is the sum along them."""
    while grad.ndim > len(shape):
        grad = np.add.reduce(grad, 0)
    for axis, length in enumerate(shape):
        if length != grad.shape[axis]:
            grad = grad.sum(axis, keepdims=True)
    return grad
