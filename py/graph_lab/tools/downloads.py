"""Public data files: fetched once, pinned by hash, and converted to what the lab reads."""

import inspect
import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pooch

from ..attention import encoder, examples
from ..data import cora, pandalm
from ..errors import LabError
from ..files import DATA
from ..retrieval import dense
from . import minilm, planetoid
from . import pandalm as pandalm_source

_TIMEOUT_SECONDS = 5


@dataclass(frozen=True)
class Download:
    title: str
    base_url: str
    hashes: Mapping[str, str]  # SHA-256, by file name
    convert: Callable[[Mapping[str, Path], Path], None]  # the sources by name, and where to write

    def code(self) -> list[Path]:
        """The file that converts it. When that changes, the data is converted again."""
        return [Path(inspect.getfile(self.convert))]

    def write(self, file: str) -> None:
        pooch.get_logger().setLevel("WARNING")
        try:
            sources = {name: self._fetch(name) for name in self.hashes}
        except LabError as error:
            raise LabError(
                f"{self.title} is not available: {error}. To add it, try again online, or set "
                f"GRAPH_LAB_DATA to a folder with {', '.join(self.hashes)}."
            ) from error
        _write_whole(file, partial(self.convert, sources))

    def _fetch(self, name: str) -> Path:
        if (folder := os.environ.get("GRAPH_LAB_DATA")) and (path := Path(folder, name)).is_file():
            if pooch.file_hash(str(path)) != self.hashes[name]:
                raise LabError(f"{path} is not the published file (its SHA-256 differs)")
            return path
        try:
            downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
            cache = pooch.os_cache("graph-learning-lab")
            url = self.base_url + name
            return Path(pooch.retrieve(url, self.hashes[name], path=cache, downloader=downloader))
        except OSError as error:
            raise LabError(f"{self.base_url}{name} is out of reach") from error
        except ValueError as error:
            raise LabError(f"the download of {name} has the wrong SHA-256") from error


@dataclass(frozen=True)
class Derived:
    """A file that the lab computes from one of the downloads."""

    title: str
    source: str
    compute: Callable[[Path], None]

    def code(self) -> list[Path]:
        return [
            *Path(inspect.getfile(self.compute)).parent.glob("*.py"),
            *DOWNLOADS[self.source].code(),
        ]

    def write(self, file: str) -> None:
        if not (DATA / self.source).exists():
            raise LabError(f"{self.title} cannot be made without {self.source}.")
        _write_whole(file, self.compute)


def _write_whole(file: str, write: Callable[[Path], None]) -> None:
    DATA.mkdir(parents=True, exist_ok=True)
    write(unfinished := DATA / f"unfinished-{file}")
    unfinished.replace(DATA / file)


DOWNLOADS: dict[str, Download | Derived] = {
    cora.FILE: Download("Cora", planetoid.URL, planetoid.HASHES, planetoid.convert),
    encoder.FILE: Download("MiniLM", minilm.URL, minilm.HASHES, minilm.convert),
    examples.FILE: Derived("MiniLM's readings of the examples", encoder.FILE, examples.write),
    dense.FILE: Derived("MiniLM's vectors of the stores", encoder.FILE, dense.write),
    pandalm.FILE: Download(
        "PandaLM", pandalm_source.URL, pandalm_source.HASHES, pandalm_source.convert
    ),
}


def obtain(file: str) -> None:
    """Make a data file, and first the one that it comes from."""
    wanted = DOWNLOADS[file]
    if isinstance(wanted, Derived) and not (DATA / wanted.source).exists():
        obtain(wanted.source)
    wanted.write(file)


def prepare_missing() -> None:
    """For an installed copy whose own build could not reach some data."""
    for file in DOWNLOADS:
        if not (DATA / file).exists():
            prepare(file)


def prepare(file: str) -> bool:
    """Make a data file for the build, which goes on without it if its sources cannot be had."""
    try:
        DOWNLOADS[file].write(file)
    except (LabError, PermissionError) as error:
        print(f"{error} The build goes on without it.", file=sys.stderr)
        return False
    return True
