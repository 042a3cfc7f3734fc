"""The files that come with the package. In the browser, each is fetched when first asked for."""

from functools import cache
from pathlib import Path

import numpy as np

from .errors import MissingDataError

PACKAGE = Path(__file__).parent
ASSETS = PACKAGE / "assets"  # made by the build
DATA = ASSETS / "data"
WEIGHTS = PACKAGE / "weights"  # made by `python build.py train NAME`

ON_SITE: set[str] = set()  # in the browser, the files that can be fetched


def has_data(file: str) -> bool:
    return f"assets/data/{file}" in ON_SITE or (DATA / file).exists()


def locate(path: Path, if_missing: str) -> Path:
    if not path.exists():
        raise MissingDataError(path.relative_to(PACKAGE).as_posix(), if_missing)
    return path


def _read(path: Path, if_missing: str) -> dict[str, np.ndarray]:
    with np.load(locate(path, if_missing)) as arrays:
        return dict(arrays)


def read_data(file: str, title: str, sources: str) -> dict[str, np.ndarray]:
    """A file that the build prepares from a download. `sources` names what it is made from."""
    return _read(
        DATA / file,
        f"{title} is not in this copy of the lab. To add it, build again online, or with "
        f"GRAPH_LAB_DATA set to a folder that has {sources}.",
    )


@cache
def read_weights(name: str) -> dict[str, np.ndarray]:
    fix = f"Make them with: python build.py train {name}"
    return _read(WEIGHTS / f"{name}.npz", f"The {name} weights are missing. {fix}")
