"""Activations and other functions of a tensor, each beside its derivative."""

from collections.abc import Sequence

import numpy as np

from .tensor import Array, Derivative, Random, Tensor


def relu(x: Tensor) -> Tensor:
    off = x.data <= 0  # in WebAssembly, `where` is five times as fast as `maximum`
    return Tensor(np.where(off, 0, x.data), (x, lambda g: np.where(off, 0, g)))


def leaky_relu(x: Tensor, slope: float = 0.2) -> Tensor:
    off = x.data <= 0
    return Tensor(np.where(off, slope * x.data, x.data), (x, lambda g: np.where(off, slope * g, g)))


def elu(x: Tensor) -> Tensor:
    """x above zero, eˣ − 1 below."""
    off = x.data <= 0
    slope = np.exp(np.where(off, x.data, 0))
    return Tensor(np.where(off, slope - 1, x.data), (x, lambda g: g * slope))


def tanh(x: Tensor) -> Tensor:
    y = np.tanh(x.data)
    return Tensor(y, (x, lambda g: g - g * y * y))


def sigmoid(x: Tensor) -> Tensor:
    y = 0.5 + 0.5 * np.tanh(0.5 * x.data)  # 1 / (1 + e⁻ˣ), in a form that cannot overflow
    return Tensor(y, (x, lambda g: g * y * (1 - y)))


def softplus(x: Tensor) -> Tensor:
    """log(1 + eˣ), a smooth ReLU. Its derivative is the sigmoid."""
    return Tensor(np.logaddexp(0, x.data), (x, lambda g: g * sigmoid(Tensor(x.data)).data))


def exp(x: Tensor) -> Tensor:
    y = np.exp(x.data)
    return Tensor(y, (x, lambda g: g * y))


def log(x: Tensor) -> Tensor:
    return Tensor(np.log(x.data), (x, lambda g: g / x.data))


def softmax(x: Tensor, axis: int = -1) -> Tensor:
    y = np.exp(x.data - x.data.max(axis, keepdims=True))
    y /= y.sum(axis, keepdims=True)
    return Tensor(y, (x, lambda g: y * (g - (g * y).sum(axis, keepdims=True))))


def logsumexp(x: Tensor, axis: int = -1) -> Tensor:
    """log Σ eˣ, a smooth maximum. Its derivative is the softmax."""
    top = x.data.max(axis, keepdims=True)
    powers = np.exp(x.data - top)
    total = powers.sum(axis, keepdims=True)
    return Tensor(
        (top + np.log(total)).squeeze(axis),
        (x, lambda g: g.reshape(total.shape) / total * powers),
    )


def standardise(x: Tensor, epsilon: float = 1e-5) -> Tensor:
    """Give each row mean 0 and variance 1: the core of layer normalisation."""
    centred = x.data - x.data.mean(-1, keepdims=True)
    scale = 1 / np.sqrt((centred * centred).mean(-1, keepdims=True) + epsilon)
    y = centred * scale

    def derivative(g: Array) -> Array:
        return scale * (g - g.mean(-1, keepdims=True) - y * (g * y).mean(-1, keepdims=True))

    return Tensor(y, (x, derivative))


def concatenate(parts: Sequence[Tensor]) -> Tensor:
    """Join tensors along their last axis."""

    def columns(start: int, stop: int) -> Derivative:
        return lambda g: g[..., start:stop]

    stops = np.cumsum([part.shape[-1] for part in parts]).tolist()
    return Tensor(
        np.concatenate([part.data for part in parts], axis=-1),
        *zip(parts, map(columns, [0, *stops], stops), strict=True),
    )


def dropout_mask(like: Array, rate: float, random: Random) -> Array:
    """0 with probability `rate`, else 1 / (1 − rate), so that the mean stays 1."""
    draws = np.frombuffer(random.bytes(2 * like.size), "<u2")  # a third of the cost of floats
    dropped = draws.reshape(like.shape) < round(rate * 2**16)
    return np.where(dropped, 0, like.dtype.type(1 / (1 - rate)))


def dropout(x: Tensor, rate: float, random: Random | None) -> Tensor:
    """Silence a random share of x while training. Without `random`, x passes unchanged."""
    if random is None or rate == 0:
        return x
    return x * dropout_mask(x.data, rate, random)
