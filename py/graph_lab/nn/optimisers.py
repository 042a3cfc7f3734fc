"""Rules that turn gradients into changes of the parameters."""

import math
from abc import ABC, abstractmethod

import numpy as np

from .tensor import Array, Parameter, Tensor


class Optimiser(ABC):
    def __init__(self, parameters: list[Parameter], rate: float) -> None:
        self.parameters = parameters
        self.rate = rate
        self.steps = 0

    def minimise(self, loss: Tensor) -> None:
        """Take one step downhill."""
        for parameter in self.parameters:
            parameter.grad = None  # one that this loss does not use must not move
        loss.backward()
        self.steps += 1
        for index, parameter in enumerate(self.parameters):
            if parameter.grad is not None:
                # A new array, so whoever holds the old weights still has them.
                parameter.data = parameter.data - self.rate * self.direction(index, parameter.grad)

    @abstractmethod
    def direction(self, index: int, grad: Array) -> Array:
        """Which way is uphill for parameter `index`."""


class SGD(Optimiser):
    """Follow the gradient."""

    def direction(self, index: int, grad: Array) -> Array:
        return grad


class Momentum(Optimiser):
    """Follow a running sum of gradients, like a heavy ball."""

    def __init__(self, parameters: list[Parameter], rate: float, momentum: float = 0.9) -> None:
        super().__init__(parameters, rate)
        self.momentum = momentum
        self.velocity = [np.zeros_like(parameter.data) for parameter in parameters]

    def direction(self, index: int, grad: Array) -> Array:
        self.velocity[index] = self.momentum * self.velocity[index] + grad
        return self.velocity[index]


class Adam(Optimiser):
    """Follow each weight's mean gradient, divided by its usual size (Kingma & Ba 2015)."""

    BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8

    def __init__(self, parameters: list[Parameter], rate: float) -> None:
        super().__init__(parameters, rate)
        self.mean = [np.zeros_like(parameter.data) for parameter in parameters]
        self.mean_square = [np.zeros_like(parameter.data) for parameter in parameters]

    def direction(self, index: int, grad: Array) -> Array:
        m, v = self.mean[index], self.mean_square[index]
        m += (1 - self.BETA1) * (grad - m)
        v += (1 - self.BETA2) * (grad * grad - v)
        # Both averages start at zero, so early on they are too small by these factors.
        m_share, v_share = 1 - self.BETA1**self.steps, 1 - self.BETA2**self.steps
        return m / ((np.sqrt(v / v_share) + self.EPSILON) * m_share)


def cosine_rate(highest: float, progress: float, warm_up: float = 0.02) -> float:
    """A learning rate that rises quickly, then eases to zero as `progress` goes from 0 to 1."""
    return highest * min(1, (progress + 1e-4) / warm_up) * (1 + math.cos(math.pi * progress)) / 2
