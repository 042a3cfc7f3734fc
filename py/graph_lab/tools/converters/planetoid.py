"""Reads Cora from the Python 2 pickles of the Planetoid repository (MIT licence)."""

import pickle
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Array
from .sources import Folder

_URL = (
    "https://raw.githubusercontent.com/kimiyoung/planetoid/"
    "af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/"
)
_HASHES = {
    "ind.cora.allx": "9419ba2f26f5c35243db64aba110e0f35a04851609e0dc5433450676ca6b8543",
    "ind.cora.ally": "2b998f5cc7fedc86e7f97ca2498f47a1ffc1462c29e2d578b23bf3f62b6e7d71",
    "ind.cora.graph": "58f13302f39dde8852dad6fe6d15b89b077b6d7f837626bce671ef80344b383d",
    "ind.cora.test.index": "297ce89af2b51a6a194181c7dbe1796c6a1cf9cd9349a88383b1b1e227867875",
    "ind.cora.tx": "b9afbaa4a400df991f6f02ef677e1e44da55ffc04801fd02f9e673987829226a",
    "ind.cora.ty": "41f5ac76596a1699cc33f53084a2419e92961c42bb75f36fc38e616d348532ad",
    "ind.cora.x": "23cfa55d91c6f624233f5eb7b6e3f141f1bd2b2ae39608a63cf5d084bb27baab",
    "ind.cora.y": "94465c14eb53e04ca262198dcbb2521ee8af60fb3f3d546cd6ca24a511b0e7d1",
}
SOURCE = Folder(_URL, _HASHES)


class _Compressed:
    """Stands in for SciPy's csr_matrix, whose pickle is only these arrays."""

    indptr: Array
    indices: Array


class _ArraysOnly(pickle.Unpickler):
    """A pickle can call anything that it can name, so it may name only these."""

    def find_class(self, module: str, name: str) -> Any:
        allowed = {
            "numpy.core.multiarray._reconstruct": np.empty(0).__reduce__()[0],
            "numpy.ndarray": np.ndarray,
            "numpy.dtype": np.dtype,
            "scipy.sparse.csr.csr_matrix": _Compressed,
            "collections.defaultdict": defaultdict,
            "__builtin__.list": list,
        }
        if f"{module}.{name}" not in allowed:
            raise pickle.UnpicklingError(f"{module}.{name} has no place in a data file")
        return allowed[f"{module}.{name}"]


def unpickle(path: Path) -> Any:
    with path.open("rb") as file:
        return _ArraysOnly(file, encoding="latin1").load()


def read(sources: Mapping[str, Path]) -> tuple[list[tuple[int, ...]], Array, Array]:
    """Each paper's words and label, and the citations."""
    part = {
        name: unpickle(sources[f"ind.cora.{name}"])
        for name in ("allx", "ally", "tx", "ty", "graph")
    }
    # The test papers are stored apart, in the order of their index file.
    test = np.loadtxt(sources["ind.cora.test.index"], dtype=int)
    row_of_paper = np.argsort(np.concatenate([np.arange(len(part["ally"])), test]))
    labels = np.concatenate([part["ally"], part["ty"]]).argmax(1)
    words = [
        tuple(sorted(row.tolist()))
        for matrix in (part["allx"], part["tx"])
        for row in np.split(matrix.indices, matrix.indptr[1:-1])
    ]
    citations = [(paper, cited) for paper, others in part["graph"].items() for cited in others]
    return [words[row] for row in row_of_paper], labels[row_of_paper], np.array(citations)
