"""The panels. Each module here declares one, as `PANEL`."""

from importlib import import_module

from ..kit.host import Host
from ..kit.panel import Panel


def load(name: str) -> type[Panel]:
    """The panel called `name`. Only its own module is imported, which keeps the start quick."""
    panel: type[Panel] = import_module(f"{__name__}.{name.replace('-', '_')}").PANEL
    return panel


def host(name: str) -> Host:
    return Host(name, load(name))


def names() -> list[str]:
    from pkgutil import iter_modules

    return [found.name.replace("_", "-") for found in iter_modules(__path__)]
