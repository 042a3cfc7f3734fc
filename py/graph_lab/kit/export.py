"""A panel's results as files: numbers for a spreadsheet, and a script for the same run."""

import csv
import io
from collections.abc import Iterable

from ..uploads import Upload
from . import weights
from .panel import Panel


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
    for point in getattr(getattr(panel, "history", None), "rows", []):
        rows += [(name, point["epoch"], value) for name, value in point.items() if name != "epoch"]
    return spreadsheet(rows).encode("utf-8-sig")


def script(name: str, panel: Panel) -> bytes:
    settings = {key: text for key, text in panel.settings.changed_texts().items() if key != "speed"}
    files = [file.name for file in panel.settings.files]
    lines = [
        f"# This will not repeat the run that you saw, since {panel.detour_taken}."
        if panel.detour_taken
        else "# Repeats a run of Graph Learning Lab.",
        *["# Put the data files beside this script."] * bool(files),
        "import json",
        "",
        "from graph_lab.tools.headless import run",
        "",
        f"print(json.dumps(run({name!r}, {settings!r}, data={files!r})))",
    ]
    return "\n".join([*lines, ""]).encode()


def exported(what: str, name: str, panel: Panel) -> Upload:
    if what == "weights":
        return Upload(f"{name}.npz", weights.saved(name, panel))
    if what == "script":
        return Upload(f"run-{name}.py", script(name, panel))
    return Upload(f"{name}.csv", results(panel))
