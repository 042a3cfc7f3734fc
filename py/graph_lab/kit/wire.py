"""Frames as bytes: the length of a JSON header, the header, then the arrays that it points to."""

import json

import numpy as np

# What each kind of array travels as. Bytes stay bytes.
_TYPES = {"f": "float32", "i": "int32", "u": "int32", "b": "uint8"}


def encode(message: object) -> bytes:
    body = bytearray()

    def place(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"a frame cannot hold {type(value).__name__}")
        kind = "uint8" if value.dtype == np.uint8 else _TYPES[value.dtype.kind]
        pointer = {"$array": [kind, len(body), value.size]}
        body.extend(value.astype(kind, copy=False).tobytes())
        body.extend(bytes(-len(body) % 4))  # typed arrays must start on a multiple of four
        return pointer

    header = json.dumps(message, default=place, separators=(",", ":"), allow_nan=False).encode()
    header += b" " * (-len(header) % 4)
    return len(header).to_bytes(4, "little") + header + body


def shades(values: np.ndarray, low: float = 0, high: float = 1) -> np.ndarray:
    """Values that only choose a colour need no more than a byte each."""
    return ((values - low) * (255 / (high - low)) + 0.5).clip(0, 255).astype(np.uint8)
