"""Loads a course's own panel from the text of `panels/NAME.py`."""

import sys
from types import ModuleType

from ..errors import LabError
from .failures import PLUG_INS, explaining_failures
from .panel import Panel


def load_plug_in(file: str, source: str) -> type[Panel]:
    path = PLUG_INS + file
    module = ModuleType(f"course_panel_{file.removesuffix('.py')}")
    sys.modules[module.__name__] = module  # dataclasses look for it there
    try:
        code = compile(source, path, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise LabError(f"{path}, line {error.lineno}: SyntaxError: {error.msg}") from error
    with explaining_failures():
        exec(code, vars(module))
    defined = [
        found
        for found in vars(module).values()
        if isinstance(found, type)
        and issubclass(found, Panel)
        and found.__module__ == module.__name__
    ]
    if not defined:
        raise LabError(f"{path}, line 1: it defines no subclass of Panel.")
    chosen = getattr(module, "PANEL", None)
    return chosen if chosen in defined else defined[-1]
