"""Runs inside Pyodide at build time, and files the docstrings that NumPy's bytecode leaves out."""

import gzip
import inspect
import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import numpy.fft

from graph_lab.live.helping import key_of

_OWNERS = (
    np,
    np.linalg,
    np.random,
    np.fft,
    np.ndarray,
    np.ufunc,
    np.random.Generator,
    np.random.RandomState,
)


def _text(thing: object) -> str:
    text, name = inspect.getdoc(thing) or "", getattr(thing, "__name__", "")
    with suppress(TypeError, ValueError):
        if not text.startswith(f"{name}("):
            return f"{name}{inspect.signature(thing)}\n\n{text}"  # type: ignore[arg-type]
    return text


def write(out: str) -> None:
    members = [x for owner in _OWNERS for name, x in vars(owner).items() if name[0] != "_"]
    things = [*_OWNERS, *(x for x in members if hasattr(x, "__name__"))]
    texts = {key_of(thing): _text(thing) for thing in things}
    Path(out).write_bytes(gzip.compress(json.dumps(texts).encode(), mtime=0))
