"""Runs a cell of the reader's code. Each run starts with no variables."""

import ast
import builtins
import inspect
import json
import linecache
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from ..errors import LabError, MissingDataError
from ..kit.own_function import OwnFunction
from ..panels import Lab, load
from . import plots
from .helping import help
from .output import Output, Show
from .tracebacks import YOUR_CODE, CellError, explain


def _no_input(prompt: object = "") -> str:
    raise EOFError("a cell has no keyboard; put the value in a variable")


def _remember(code: str) -> None:
    """Tracebacks quote their lines from this cache."""
    linecache.cache[YOUR_CODE] = (len(code), None, code.splitlines(keepends=True), YOUR_CODE)


async def _execute(code: str, names: dict[str, Any]) -> None:
    """As in a notebook, `await` works anywhere, and a last expression's value is shown."""
    _remember(code)
    body = ast.parse(code, YOUR_CODE).body
    last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
    parts: list[tuple[ast.Module | ast.Expression, str]] = [(ast.Module(body, []), "exec")]
    if isinstance(last, ast.Expr):
        parts.append((ast.Expression(last.value), "eval"))
    for tree, mode in parts:
        compiled = compile(tree, YOUR_CODE, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        value = eval(compiled, names)
        if compiled.co_flags & inspect.CO_COROUTINE:
            value = await value
        if value is not None:
            print(repr(value))


def _test(tests: str, names: dict[str, Any]) -> CellError | None:
    try:
        exec(compile(tests, "<tests>", "exec"), dict(names))
    except Exception as error:
        fault = explain(error)
        if fault.line:
            return fault
        if isinstance(error, AssertionError):
            return CellError(f"Not yet. {error}".strip())
        return CellError(f"The tests could not use what your function gave back. {fault.message}")
    return None


def _own_function(panel: str, code: str, names: dict[str, Any]) -> OwnFunction:
    kind = load(panel)
    if not callable(function := names.get(kind.own_name)):
        raise NameError(f"define {kind.own_name}, which is what the figure calls")

    def fail(error: Exception) -> LabError:
        _remember(code)  # another cell may have run since
        return LabError(explain(error).message)

    return OwnFunction(kind.own_name, function, fail)


async def run(code: str, tests: str, drives: str, show: Show, lab: Lab | None = None) -> str:
    """JSON: a fault's `message` and `line`, or a `wanted` file to fetch first, or neither.

    The function for the panel that the cell `drives` is lent to `lab`.
    """
    output, outcome = Output(show), {}
    names = {
        "__name__": "__main__",
        "__builtins__": {**vars(builtins), "input": _no_input, "help": help},
    }
    plots.show = output.plot
    with redirect_stdout(output), redirect_stderr(output):
        try:
            await _execute(code, names)
            if drives and lab:
                lab.lent[drives] = _own_function(drives, code, names)
            if fault := _test(tests, names):
                outcome = fault._asdict()
        except BaseException as error:  # SystemExit too, which would end the interpreter
            outcome = explain(error)._asdict()
            if isinstance(error, MissingDataError):
                outcome["wanted"] = error.file
    output.flush()
    return json.dumps(outcome)
