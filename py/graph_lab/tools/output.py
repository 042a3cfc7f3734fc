"""Writes a site to a folder, without harming anything else that is there."""

import json
from collections.abc import Mapping
from pathlib import Path

from ..errors import LabError

MANIFEST = ".graph-lab-files.json"


def write_output(out: Path, contents: Mapping[str, bytes]) -> None:
    """Only files that an earlier build listed in the manifest are replaced or removed."""
    manifest = out / MANIFEST
    earlier = set(json.loads(manifest.read_bytes())["files"]) if manifest.exists() else set()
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
