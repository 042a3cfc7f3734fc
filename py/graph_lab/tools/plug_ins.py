"""Finds a course's own panels, and checks each, so that a mistake is told with its line."""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, NoReturn

from .. import panels
from ..errors import LabError
from ..kit import Action, Metric, Panel, Preset, Settings
from ..kit.charts import Chart
from ..kit.failures import PLUG_INS, explaining_failures
from ..kit.plug_in import load_plug_in
from ..kit.report import picture
from ..kit.wire import Encoder

_IN_THE_BROWSER = {"numpy", "networkx", "graph_lab", *sys.stdlib_module_names}


def plug_in_files(course: Path) -> dict[str, Path]:
    """By panel name. A file whose name begins with `_` or `.` is passed over."""
    paths = sorted((course / PLUG_INS).glob("[!_.]*.py"))
    return {re.sub(r"[\W_]+", "-", path.stem.lower()): path for path in paths}


class PlugIn(NamedTuple):
    file: str
    source: str
    kind: type[Panel]

    def refuse(self, part: str, problem: str) -> NoReturn:
        """At the line that defines `part` of the panel's class, or else at the class."""
        nodes = ast.walk(ast.parse(self.source))
        panel = next(x for x in nodes if getattr(x, "name", "") == self.kind.__name__)
        lines = [
            x.lineno
            for x in ast.iter_child_nodes(panel)
            if isinstance(x, ast.stmt) and re.match(rf"(@.*\n)*(def )?{part}\b", ast.unparse(x))
        ]
        line = lines[0] if lines else getattr(panel, "lineno", 1)
        raise LabError(f"{PLUG_INS}{self.file}, line {line}: {problem}.")

    def check_run(self, panel: Panel) -> None:
        """Of what a page needs from a panel as it is now."""
        for part, problem in _run_problems(panel):
            self.refuse(part, problem)


def read_plug_in(name: str, path: Path) -> PlugIn:
    if name in panels.names():
        raise LabError(f"{PLUG_INS}{path.name}: the lab has a panel of that name. Rename the file.")
    source = path.read_text(encoding="utf-8-sig", errors="replace")
    plug_in = PlugIn(path.name, source, load_plug_in(path.name, source))
    for line, module in _imports(source):
        if module.split(".")[0] not in _IN_THE_BROWSER or module.startswith("graph_lab.tools"):
            raise LabError(
                f"{PLUG_INS}{path.name}, line {line}: the browser has no {module}. A panel can "
                "import the standard library, NumPy, networkx and graph_lab."
            )
    for part, problem in _declaration_problems(plug_in.kind):
        plug_in.refuse(part, problem)
    with explaining_failures():
        plug_in.check_run(plug_in.kind(plug_in.kind.declared({})))
    return plug_in


def _imports(source: str) -> Iterator[tuple[int, str]]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.lineno, "." * node.level + (node.module or "")


def _declaration_problems(kind: type[Panel]) -> Iterator[tuple[str, str]]:
    for part in ("title", "finished", "run", "summary", "figure"):
        if getattr(kind, part, None) is getattr(Panel, part, None):
            yield part, f"{kind.__name__} must define `{part}`"
    if not (isinstance(kind.declared, type) and issubclass(kind.declared, Settings)):
        yield "declared", "`declared` must be a subclass of Settings"
    for name in kind.declared.by_name().keys() & {*dir(Settings({}))}:
        yield "declared", f"a setting cannot be called `{name}`, which Settings itself uses"
    for part, item in (("measures", Metric), ("actions", Action), ("presets", Preset)):
        if not all(isinstance(found, item) for found in getattr(kind, part)):
            yield part, f"`{part}` must be a list of {item.__name__}"
    if [action.name for action in kind.actions[:1]] != ["run"]:
        yield "actions", "the first action must be `run`"
    for name in (x.name for x in kind.actions if x.name not in ("reset", "reseed")):
        if not callable(getattr(kind, name, None)):
            yield "actions", f"there is no method `{name}`"
    if "reseed" in dict(kind.actions) and "seed" not in kind.declared.by_name():
        yield "actions", "`reseed` needs a setting called `seed`"
    for preset in kind.presets:
        for error in kind.declared({n: str(x) for n, x in preset.settings.items()}).errors.values():
            yield "presets", f"in “{preset.label}”, {error.removesuffix('.')}"


def _run_problems(panel: Panel) -> Iterator[tuple[str, str]]:
    if not hasattr(panel, "settings"):
        yield "__init__", "`__init__` must call `super().__init__(settings)`"
    if callable(panel.finished):
        yield "finished", "`finished` must be a @property"
    if not isinstance(panel.run(), Iterator):
        yield "run", "`run` must `yield` after each step"
    if not isinstance(panel.summary(), str):
        yield "summary", "`summary` must return text"
    if not isinstance(metrics := panel.metrics(), dict):
        yield "metrics", "`metrics` must return a dict"
    for name, value in metrics.items():
        if name not in [metric.name for metric in panel.measures]:
            yield "metrics", f"the metric “{name}” is not among `measures`"
        if str(value) in ("nan", "inf", "-inf", "None") and not isinstance(value, str):
            yield "metrics", f"the metric “{name}” is {value}, and must be a number or text"
    figure = panel.figure()
    if not isinstance(figure, list | tuple) or not all(isinstance(x, Chart) for x in figure):
        yield "figure", "`figure` must return a list of charts"
    try:
        Encoder()(picture(panel))
    except (TypeError, ValueError) as error:
        yield "figure", str(error)
