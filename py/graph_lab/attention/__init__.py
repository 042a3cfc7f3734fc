"""A real Transformer, all-MiniLM-L6-v2, in NumPy."""

from ..arrays import Array
from .encoder import read

__all__ = ["attend"]


def attend(sentence: str) -> tuple[list[str], Array]:
    """The sentence's tokens, and their attention weights [layer, head, query, key]."""
    reading = read(sentence)
    return reading.tokens, reading.attention()
