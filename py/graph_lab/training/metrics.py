"""How good predictions are. Each takes tensors or arrays, and gives a plain number."""

from typing import Any

import numpy as np

from ..autograd.values import unwrap


def accuracy(scores: Any, labels: Any) -> float:
    """The share of rows whose top score is their label. A tie earns its fair share."""
    scores, labels = unwrap(scores), unwrap(labels)
    rows, predicted = np.arange(len(labels)), scores.argmax(1)
    best = scores == scores[rows, predicted, None]
    if np.count_nonzero(best) == len(labels):
        return int(np.count_nonzero(predicted == labels)) / len(labels)
    return float((best[rows, labels] / np.maximum(best.sum(1), 1)).mean())


def macro_f1(scores: Any, labels: Any) -> float:
    """The mean over classes of 2 · precision · recall / (precision + recall)."""
    scores, labels = unwrap(scores), unwrap(labels)
    predicted, classes = scores.argmax(1), scores.shape[1]
    right = np.bincount(labels[predicted == labels], minlength=classes)
    either = np.bincount(labels, minlength=classes) + np.bincount(predicted, minlength=classes)
    return float((2 * right[either > 0] / either[either > 0]).mean())


def rmse(predictions: Any, targets: Any) -> float:
    """The root of the mean squared error."""
    return float(np.sqrt(((unwrap(predictions).ravel() - unwrap(targets).ravel()) ** 2).mean()))
