"""Panels without a page."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from .. import panels
from ..errors import LabError, MissingDataError
from ..kit.panel import Panel, explaining_failures
from ..kit.settings import no_such
from ..kit.weights import set_up
from ..uploads import MOST_BYTES, Upload


def find_panel(name: str) -> type[Panel]:
    if name not in panels.names():
        raise LabError(f"there is no panel {no_such(name, panels.names())}")
    return panels.load(name)


def finished_panel(name: str, texts: Mapping[str, str], files: Sequence[Upload] = ()) -> Panel:
    """The panel after its main action. Unlike a link, a script gets no default for a bad value."""
    with explaining_failures():
        panel, has_weights = set_up(name, find_panel(name), dict(texts), list(files))
        if not (has_weights and getattr(panel, "is_training", False)):
            panel.complete()
    return panel


def read_upload(path: Path) -> Upload:
    with path.open("rb") as file:
        return Upload(path.name, file.read(MOST_BYTES + 1))


def run(
    name: str, settings: Mapping[str, object], data: Sequence[str | Path] = ()
) -> Mapping[str, float | str]:
    """A panel's metrics after its main action. What it understood of `data` goes to stderr."""
    texts, files = (
        {key: str(value) for key, value in settings.items()},
        [read_upload(Path(path)) for path in data],
    )
    while True:
        try:
            panel = finished_panel(name, texts, files)
        except MissingDataError as missing:
            from .converters.downloads import DOWNLOADS, obtain

            if (file := Path(missing.file).name) not in DOWNLOADS:
                raise
            obtain(file)
        else:
            for fact in panel.understood.facts if panel.understood else []:
                print(fact, file=sys.stderr)
            return panel.metrics()


def reference() -> str:
    """Every panel's settings and metrics, which is `docs/panels.md`."""
    opening = (
        "# Panel reference\n\n`graph-lab settings` writes this page from the panels' declarations. "
        "A setting is `NAME=VALUE` on the command line, and `?PANEL.NAME=VALUE` in a link."
    )
    return "\n\n".join([opening, *map(describe, panels.names())])


def describe(name: str) -> str:
    """A panel's reference, in Markdown."""
    kind = find_panel(name)
    defaults = kind.declared({}).texts()
    lines = [f"## `{name}`", "", kind.title + "." * (kind.title[-1] != "?"), ""]
    lines += ["| Setting | Default | Values | Meaning |", "|---|---|---|---|"]
    for setting, control in kind.declared.by_name().items():
        default = f"`{defaults[setting]}`" if defaults[setting] else "none"
        default = default if len(default) < 100 else "built in"
        when = control.traits.get("when")
        meaning = control.help + (f" Only with {_condition(when)}." if when else "")
        lines.append(f"| `{setting}` | {default} | {control.expects} | {meaning} |")
    lines.append("")
    for recipe in kind.declared.recipes:
        changed = ", ".join(f"`{setting}`" for setting in recipe.defaults)
        values = ", ".join(
            f"`{setting}={kind.declared.by_name()[setting].format(value)}`"
            for setting, value in recipe.defaults.items()
        )
        what = (
            f"the defaults are {values}" if len(values) < 120 else f"{changed} has its own default"
        )
        lines.append(f"- With {_condition(recipe.when)}, {what}.")
    if kind.takes:
        lines.append(f"- `--data` takes {kind.takes}.")
    lines.append("- Metrics: " + ", ".join(f"`{metric.name}`" for metric in kind.measures) + ".")
    return "\n".join(lines)


def _condition(when: Mapping[str, Sequence[str]]) -> str:
    circumstances = {
        ("source", "file"): "your own data",
        ("source", "lab"): "the built-in data",
        ("public_split", "missing"): "a build that could not download Cora's public split",
    }
    return " and ".join(
        circumstances.get((name, values[0]), f"`{name}` = {', '.join(values)}")
        for name, values in when.items()
    )
