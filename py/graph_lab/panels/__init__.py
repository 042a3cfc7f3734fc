"""The panels. Each module here declares one, as `PANEL`, unless its name begins with `_`."""

from importlib import import_module

from ..kit.experiment import Experiment
from ..kit.host import Host
from ..kit.own_function import OwnFunction
from ..kit.panel import Panel
from ..kit.plug_in import load_plug_in
from ..kit.settings import Context
from ..llm.session import Session


def load(name: str) -> type[Panel]:
    """The panel called `name`. Only its own module is imported, which keeps the start quick."""
    panel: type[Panel] = import_module(f"{__name__}.{name.replace('-', '_')}").PANEL
    return panel


def names() -> list[str]:
    from pkgutil import iter_modules

    return [x.name.replace("_", "-") for x in iter_modules(__path__) if not x.name.startswith("_")]


class Lab:
    """What the panels in one worker share. The worker holds it."""

    def __init__(self) -> None:
        self.session = Session()
        self.lent: dict[str, OwnFunction] = {}  # the reader's functions, by panel

    def host(self, name: str, file: str = "", source: str = "") -> Host:
        """A course's own panel comes with its `file` and `source`."""
        kind = load_plug_in(file, source) if file else load(name)
        return Host(Experiment(name, kind, Context(self.session, self.lent.get(name))))
