"""Texts as vectors from the word model. The build prepares those of the default stores."""

from collections.abc import Iterable
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np

from ..arrays import Array
from ..attention import encoder
from ..attention.wordpiece import tokenize
from ..files import read_data
from . import stores

FILE = "store-vectors.npz"


def _encode(text: str) -> Array:
    model = encoder.encoder()
    *tokens, _ = islice(tokenize(text, model.vocabulary), encoder.MOST_TOKENS)
    return model([*tokens, "[SEP]"]).embedding().astype(np.float16)


def write(target: Path) -> None:
    texts = sorted(
        {text for store in (stores.classic(0), stores.hard(0)) for text in store.texts()}
    )
    joined = np.frombuffer("\n".join(texts).encode(), np.uint8)
    np.savez_compressed(target, texts=joined, vectors=np.stack([_encode(text) for text in texts]))


@cache
def _known() -> dict[str, Array]:
    saved = read_data(FILE, encoder.TITLE, encoder.SOURCES)
    return dict(zip(saved["texts"].tobytes().decode().split("\n"), saved["vectors"], strict=True))


def unread(texts: Iterable[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text not in _known()]


def vector(text: str) -> Array:
    if text not in _known():
        _known()[text] = _encode(text)
    return _known()[text].astype(float)
