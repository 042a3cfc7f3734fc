"""Panels without a page."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from .. import panels
from ..errors import LabError, MissingDataError
from ..panels.kit.panel import Panel
from ..panels.kit.settings import no_such
from ..uploads import MOST_BYTES, Upload


def find_panel(name: str) -> type[Panel]:
    if name not in panels.names():
        raise LabError(f"there is no panel {no_such(name, panels.names())}")
    return panels.load(name)


def finished_panel(name: str, texts: Mapping[str, str], files: Sequence[Upload] = ()) -> Panel:
    """The panel after its main action. Unlike a link, a script gets no default for a bad value."""
    kind = find_panel(name)
    if files and not kind.takes:
        raise LabError(f"the {name} panel takes no --data")
    settings = kind.declared(texts, files)
    if settings.faults:
        raise LabError(" ".join(settings.faults.values()))
    with np.errstate(all="ignore"):  # divergence is reported by the panel
        panel = kind(settings)
        panel.complete()
    return panel


def _upload(path: Path) -> Upload:
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise LabError(f"{path} is larger than the limit of {MOST_BYTES // 10**6} MB")
    return Upload(path.name, content)


def run_panel(
    name: str, assignments: Sequence[str], paths: Sequence[Path] = ()
) -> Mapping[str, float | str]:
    texts, files = {}, [_upload(path) for path in paths]
    for assignment in assignments:
        setting, equals, text = assignment.partition("=")
        if not equals:
            raise LabError(f"write each setting as NAME=VALUE, not {assignment!r}")
        texts[setting] = text
    while True:
        try:
            return finished_panel(name, texts, files).metrics()
        except MissingDataError as missing:
            from .downloads import DOWNLOADS, obtain

            if (file := Path(missing.file).name) not in DOWNLOADS:
                raise
            obtain(file)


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
    lines = [f"## `{name}`", "", f"{kind.title}.", ""]
    lines += ["| Setting | Default | Values | Meaning |", "|---|---|---|---|"]
    for setting, parameter in kind.declared.parameters().items():
        default = f"`{defaults[setting]}`" if defaults[setting] else "none"
        when = parameter.traits.get("when")
        meaning = parameter.help + (f" Only with {_condition(when)}." if when else "")
        lines.append(f"| `{setting}` | {default} | {parameter.expects} | {meaning} |")
    lines.append("")
    for recipe in kind.declared.recipes:
        changed = ", ".join(f"`{setting}`" for setting in recipe.defaults)
        values = ", ".join(
            f"`{setting}={kind.declared.parameters()[setting].format(value)}`"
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
    return " and ".join(f"`{name}` = {', '.join(values)}" for name, values in when.items())
