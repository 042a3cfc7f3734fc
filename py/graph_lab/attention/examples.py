"""Sentences that the build reads ahead, so that showing them needs no model."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ..files import read_data
from . import encoder
from .encoder import Reading

FILE = "sentences.npz"
RIVER = "He sat on the bank of the river and fished."
MONEY = "She paid the money into her bank account."
STREAM = "A heron stood on the bank of the stream."
PRONOUN = "The dog chased the ball until it got tired."
PIECES = "Tokenizers cut unfamiliar words into pieces."
SENTENCES = (RIVER, MONEY, STREAM, PRONOUN, PIECES)
_PARTS = ("queries", "keys", "vectors")


def write(target: Path) -> None:
    arrays: dict[str, Any] = {}
    for index, reading in enumerate(map(encoder.read, SENTENCES)):
        arrays[f"{index}.tokens"] = np.array(reading.tokens)
        for part in _PARTS:
            arrays[f"{index}.{part}"] = getattr(reading, part).astype(np.float16)
    np.savez(target, **arrays)


@cache
def _saved() -> dict[str, np.ndarray]:
    return read_data(FILE, encoder.TITLE, encoder.SOURCES)


@lru_cache(maxsize=6)
def reading_of(sentence: str) -> Reading:
    if sentence not in SENTENCES:
        return encoder.read(sentence)
    index, saved = SENTENCES.index(sentence), _saved()
    parts = (saved[f"{index}.{part}"].astype(np.float32) for part in _PARTS)
    return Reading(saved[f"{index}.tokens"].tolist(), *parts)
