"""`help` in a cell. NumPy's docstrings are large, so the browser fetches them when first asked."""

import gzip
import json
import pydoc
import sys
from functools import cache
from importlib import import_module

from ..files import PACKAGE, locate


def key_of(thing: object) -> str:
    """The name under which the build files a NumPy object's docstring."""
    if not hasattr(thing, "__name__"):
        thing = type(thing)
    return f"{getattr(thing, '__module__', None)} {getattr(thing, '__qualname__', thing.__name__)}"


@cache
def _numpy_docstrings() -> dict[str, str]:
    file = locate(PACKAGE / "numpy-help.bin", "NumPy's help could not be downloaded.")
    return json.loads(gzip.decompress(file.read_bytes()))


def _is_from_numpy(thing: object) -> bool:
    owners = thing, getattr(thing, "__self__", None), getattr(thing, "__objclass__", None)
    names = [getattr(thing, "__name__", ""), *(getattr(x, "__module__", "") for x in owners)]
    return any(
        str(name).startswith("numpy") for name in [*names, *(type(x).__module__ for x in owners)]
    )


def help(thing: object = "graph_lab") -> None:
    if isinstance(thing, str):
        thing = pydoc.locate(thing) or thing
    if sys.platform == "emscripten" and _is_from_numpy(thing):
        text = _numpy_docstrings().get(key_of(thing))
    else:  # the library's front page is its summary, and not its every class
        text = thing.__doc__ if thing is import_module("graph_lab") else None
    print(text or pydoc.plain(pydoc.render_doc(thing, "%s")))
