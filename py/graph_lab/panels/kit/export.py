"""A panel's results as files: numbers for a spreadsheet, weights, and a script for the same run."""

import csv
import io
import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from ...errors import LabError
from ...uploads import MOST_BYTES, Upload
from .panel import Panel

WEIGHTS_VERSION = 1
_LARGEST_WEIGHTS = 200_000_000


def _as_text(value: object) -> object:
    """A spreadsheet would run a cell that begins like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip()[:1] in tuple("=+-@") else value


def spreadsheet(rows: Iterable[Iterable[object]]) -> str:
    csv.writer(text := io.StringIO()).writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def results(panel: Panel) -> bytes:
    """The metrics, then each value on the curves."""
    rows = [
        ("name", "epoch", "value"),
        *((name, "", value) for name, value in panel.metrics().items()),
    ]
    for point in getattr(getattr(panel, "curves", None), "rows", []):
        rows += [(name, point["epoch"], value) for name, value in point.items() if name != "epoch"]
    return spreadsheet(rows).encode("utf-8-sig")


def script(name: str, panel: Panel) -> bytes:
    settings = {key: text for key, text in panel.settings.changed_texts().items() if key != "speed"}
    files = [file.name for file in panel.settings.files]
    lines = [
        "# Repeats a run of Graph Learning Lab from its start, with its last settings.",
        *["# Put the data files beside this script."] * bool(files),
        "import json",
        "",
        "from graph_lab.tools.headless import run",
        "",
        f"print(json.dumps(run({name!r}, {settings!r}, data={files!r})))",
    ]
    return "\n".join([*lines, ""]).encode()


def weights(name: str, panel: Panel) -> bytes:
    about = {
        "version": WEIGHTS_VERSION,
        "panel": name,
        "settings": panel.settings.changed_texts(),
        "epoch": getattr(panel, "epoch", 0),
    }
    arrays: dict[str, Any] = {"about": np.array(json.dumps(about))}
    for owner, network in panel.networks().items():
        arrays |= {f"{owner}.{key}": value for key, value in network.state().items()}
    np.savez_compressed(content := io.BytesIO(), **arrays)
    return content.getvalue()


def is_weights(file: Upload) -> bool:
    return file.name.lower().endswith(".npz")


class SavedWeights:
    def __init__(self, file: Upload, panel_name: str) -> None:
        self.file = file
        try:
            with np.load(io.BytesIO(file.content)) as saved:
                if sum(entry.file_size for entry in saved.zip.infolist()) > _LARGEST_WEIGHTS:
                    raise ValueError
                self.arrays = dict(saved)
            about = json.loads(str(self.arrays.pop("about")))
            self.texts = {str(key): str(text) for key, text in about["settings"].items()}
            version, owner, self.epoch = (
                about["version"],
                str(about["panel"]),
                abs(int(about["epoch"])),
            )
        except Exception as error:  # a damaged archive fails in many ways
            raise file.error("it is not a file of weights from the lab") from error
        if version != WEIGHTS_VERSION:
            raise file.error("it needs a newer release of the lab")
        if owner != panel_name:
            raise file.error(f"its weights are for the {owner[:40]} panel")

    def put_into(self, panel: Panel) -> None:
        for owner, network in panel.networks().items():
            state = {key: self.arrays.get(f"{owner}.{key}", np.zeros(0)) for key in network.state()}
            for key, parameter in network.named_parameters().items():
                found = state[key]
                if (
                    found.shape != parameter.shape
                    or found.dtype.kind != "f"
                    or not np.isfinite(found).all()
                ):
                    raise self.file.error(
                        "its weights do not fit; load the data that they were trained on with them"
                    )
            network.load(state)
        panel.restored(self.epoch)


def set_up(
    name: str, kind: type[Panel], texts: dict[str, str], files: list[Upload]
) -> tuple[Panel, bool]:
    """A panel on the reader's files, and whether weights were among them."""
    data = [file for file in files if not is_weights(file)]
    saved = next((SavedWeights(file, name) for file in files if file not in data), None)
    if data and not kind.takes:
        raise LabError(f"The {name} panel takes no data files.")
    if any(len(file.content) > MOST_BYTES for file in files):
        raise LabError(f"A file may be at most {MOST_BYTES // 10**6} MB.")
    settings = kind.declared({**saved.texts, **texts} if saved else texts, data)
    if settings.faults:
        raise LabError(" ".join(settings.faults.values()))
    panel = kind(settings)
    if saved:
        saved.put_into(panel)
    return panel, bool(saved)
