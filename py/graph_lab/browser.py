"""The worker's first import: makes a trimmed Python start quickly, yet behave like a whole one."""

import gc
import importlib
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

# The build keeps the modules that importing the lab imports, and these, which load in ordinary use.
IMPORTED_LATE = ("difflib", "encodings.cp437", "numpy.linalg", "numpy.random", "pickle", "zipfile")

# NumPy imports these, but the lab seldom uses them, and they cost a third of NumPy's start.
# Beside each are the functions that NumPy takes from it by name.
_DEFERRED: dict[str, Sequence[str]] = {
    "ctypes": (),
    "pickle": (),
    "platform": (),
    "numpy.linalg": ("eigvals", "inv", "lstsq", "matrix_power"),
    "numpy.random": (),  # the lab needs only its submodule `mtrand`
}


class _Deferrer:
    """Imports the modules above as empty shells, which run their code when first used."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _DEFERRED else None
        if spec and spec.loader:
            spec.loader = _Shell(spec.loader)  # type: ignore[assignment]
        return spec


class _Shell:
    def __init__(self, loader: Any) -> None:
        self.loader = loader

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        members = vars(module)

        def load(name: str) -> Any:
            if members.get("__getattr__") is load:
                del members["__getattr__"]
                self.loader.exec_module(module)
            return getattr(module, name)

        def stand_in(name: str) -> Callable[..., Any]:
            return lambda *arguments, **options: load(name)(*arguments, **options)

        members.update({name: stand_in(name) for name in _DEFERRED[module.__name__]})
        members["__getattr__"] = load


class _RestOfLibrary:
    """Comes last among the import system's finders, so it hears only of modules not yet here."""

    def __init__(self, modules: set[str], fetch: Callable[[], None]) -> None:
        self.modules, self.fetch = modules, fetch

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if name not in self.modules:
            return None
        self.fetch()
        self.modules = set()
        importlib.invalidate_caches()
        return PathFinder.find_spec(name, path)


def fetch_on_demand(modules: str, fetch: Callable[[], None]) -> None:
    """Call `fetch` the first time that one of the space-separated `modules` is imported."""
    sys.meta_path.append(_RestOfLibrary(set(modules.split()), fetch))


def import_core() -> None:
    gc.disable()  # nothing that an import makes is garbage, so looking for some is wasted
    sys.meta_path.insert(0, deferrer := _Deferrer())
    importlib.import_module("graph_lab.panels.kit.host")
    importlib.import_module("graph_lab.nn")
    sys.meta_path.remove(deferrer)
    gc.freeze()
    gc.enable()
