"""Python runs this as its image is made. It puts off imports that the panels do not need.

Pyodide and NumPy import the modules below at once, and they would make the image much larger.
"""

import gc
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import PathFinder
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

# Beside each module are the functions that others take from it by name.
DEFERRED: dict[str, Sequence[str]] = {
    "asyncio": ("get_event_loop", "ensure_future", "iscoroutine"),
    "ctypes": (),
    "pickle": (),
    "platform": (),
    "tempfile": ("NamedTemporaryFile",),
    "numpy.linalg": ("eigvals", "inv", "lstsq", "matrix_power"),
    "numpy.random": (),  # the lab needs only its submodule `mtrand`
}


class _Deferrer:
    """Imports the modules above as empty shells, which run their code when first used."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in DEFERRED else None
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

        members.update({name: stand_in(name) for name in DEFERRED[module.__name__]})
        members["__getattr__"] = load


def finish_starting() -> None:
    sys.meta_path.remove(_deferrer)
    gc.freeze()
    gc.enable()


gc.disable()  # nothing that an import makes is garbage, so looking for some is wasted
sys.meta_path.insert(0, _deferrer := _Deferrer())
# Panels are generators, so they need no event loop.
sys.modules["pyodide.webloop"] = _no_loop = ModuleType("pyodide.webloop")
vars(_no_loop)["_initialize_event_loop"] = lambda: None
