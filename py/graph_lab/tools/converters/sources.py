"""Where public files come from. Each is pinned by its SHA-256, and fetched once."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pooch

from ...errors import LabError

_TIMEOUT_SECONDS = 10
_PAUSES = (1, 3)  # seconds before each further attempt
_unreachable: set[str] = set()  # so that a firewall costs its time-outs once


def _cache() -> Path:
    return Path(pooch.os_cache("graph-learning-lab"))


@dataclass(frozen=True)
class Source:
    address: str
    hashes: Mapping[str, str]  # by file name

    def files(self) -> dict[str, Path]:
        return {name: self._file(name) for name in self.hashes}

    def _file(self, name: str) -> Path:
        folder = os.environ.get("GRAPH_LAB_DATA")
        is_given = folder and Path(folder, name).is_file()
        path = Path(folder or "", name) if is_given else self._download(name)
        if pooch.file_hash(str(path)) != self.hashes[name]:
            raise LabError(f"{path} is not the published file (its SHA-256 differs)")
        return path

    def _download(self, name: str) -> Path:
        raise NotImplementedError


class Folder(Source):
    """`address` is the URL of a folder, at one revision."""

    def _download(self, name: str) -> Path:
        pooch.get_logger().setLevel("WARNING")
        url, downloader = self.address + name, pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
        for pause in (0,) if self.address in _unreachable else (0, *_PAUSES):
            time.sleep(pause)
            try:
                return Path(
                    pooch.retrieve(url, self.hashes[name], None, _cache(), None, downloader)
                )
            except OSError:
                problem = f"{url} is out of reach"
            except ValueError:
                problem = f"the download of {name} has the wrong SHA-256"
        _unreachable.add(self.address)
        raise LabError(problem)


class Wheel(Source):
    """`address` is NAME==VERSION, wherever pip looks. pip retries, and nothing is installed."""

    def _download(self, name: str) -> Path:
        if not (path := _cache() / name).exists():
            options = ["--quiet", "--no-deps", "--only-binary=:all:", "--dest", str(_cache())]
            command = [sys.executable, "-m", "pip", "download", *options, self.address]
            if subprocess.run(command, capture_output=True).returncode:
                raise LabError(f"pip could not download {self.address}")
        return path
