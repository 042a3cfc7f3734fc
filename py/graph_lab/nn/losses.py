"""Losses and penalties: each turns a tensor into the one number that training makes smaller."""

import numpy as np

from .functions import softplus
from .tensor import Array, Tensor


def cross_entropy(logits: Tensor, labels: Array) -> Tensor:
    """The mean of −log softmax(logits)[label], for logits [example, class]."""
    count = len(labels)
    right = np.arange(count), labels
    shifted = logits.data - np.maximum.reduce(logits.data, 1)[:, None]
    powers = np.exp(shifted)
    total = np.add.reduce(powers, 1)

    def derivative(g: Array) -> Array:
        error = powers / total[:, None]
        error[right] -= 1  # the predicted probabilities minus the true ones
        return error * (float(g) / count)

    return Tensor(np.add.reduce(np.log(total) - shifted[right]) / count, (logits, derivative))


def binary_cross_entropy(logits: Tensor, labels: Array) -> Tensor:
    """The mean of −log σ(logit) where the label is true, and of −log σ(−logit) elsewhere."""
    return softplus(logits * np.where(labels, -1, 1)).mean()


def squared_error(predictions: Tensor, targets: Array) -> Tensor:
    """The mean of (prediction − target)²."""
    error = predictions.data - targets.reshape(predictions.shape)
    mean = (error * error).sum() / error.size
    return Tensor(mean, (predictions, lambda g: error * (2 * g / error.size)))


def l1_penalty(weights: Tensor, strength: float) -> Tensor:
    """strength · Σ |w|: a steady pull that takes small weights to zero."""
    w = weights.data
    return Tensor(strength * np.abs(w).sum(), (weights, lambda g: g * strength * np.sign(w)))


def l2_penalty(weights: Tensor, strength: float) -> Tensor:
    """strength · ½ Σ w²: a pull in proportion to each weight."""
    w = weights.data
    return Tensor(strength / 2 * (w * w).sum(), (weights, lambda g: g * strength * w))
