"""Writes a site to a folder or a zip file, without harming anything else that is there."""

import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path

from ...errors import LabError

MANIFEST = ".graph-lab-files.json"
_SIGNATURE = b"Written by graph-lab build --zip"
_READ_ME = """To start the lab, unpack this folder, open a terminal in it, and run:

    python start.py

On some machines the command is python3, or py. It needs Python 3.8 or newer, and no network.
With no Python, open index.html: the text reads, but the figures and code do not run.
"""


def write_zip(path: Path, contents: Mapping[str, bytes]) -> None:
    if path.exists() and not path.read_bytes().endswith(_SIGNATURE):
        raise LabError(f"{path} is not the lab's file; move it, or choose another name")
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _SIGNATURE
        for name, content in {"README.txt": _READ_ME.encode(), **contents}.items():
            archive.writestr(f"graph-lab/{name}", content)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(packed.getvalue())


def write_output(out: Path, contents: Mapping[str, bytes]) -> None:
    """Only files that an earlier build listed in the manifest are replaced or removed."""
    manifest = out / MANIFEST
    try:
        earlier = set(json.loads(manifest.read_bytes())["files"]) if manifest.exists() else set()
    except (ValueError, KeyError, TypeError) as error:
        raise LabError(f"{manifest} is damaged; build into another folder") from error
    for name, content in contents.items():
        if name not in earlier and (out / name).exists() and (out / name).read_bytes() != content:
            raise LabError(f"{out / name} is not the lab's file; move it, or choose another folder")

    def record(names: set[str]) -> None:
        manifest.write_text(json.dumps({"version": 1, "files": sorted(names)}, indent=1))

    out.mkdir(parents=True, exist_ok=True)
    record(earlier | set(contents))  # first, so that an interrupted build can be run again
    for name, content in contents.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(content)
    for name in earlier - set(contents):
        if (out / name).resolve().is_relative_to(out.resolve()):
            (out / name).unlink(missing_ok=True)
    record(set(contents))
