"""Weights in one byte each. Every block of 32 has its own scale, so one outlier spoils little."""

import numpy as np

from ..arrays import Array

BLOCK = 32


def quantise(matrix: Array) -> tuple[Array, Array]:
    """Levels [row, block, place] from −127 to 127, and scales [row, block, 1]."""
    blocks = matrix.reshape(len(matrix), -1, BLOCK)
    scales = (np.abs(blocks).max(2, keepdims=True) / 127).clip(1e-7).astype(np.float16)
    return (blocks / scales).round().clip(-127, 127).astype(np.int8), scales


def restore(levels: Array, scales: Array) -> Array:
    return (levels * scales.astype(np.float32)).reshape(len(levels), -1)
