"""An exception in the reader's code, told in terms of the reader's lines."""

import sys
import traceback
from typing import NamedTuple

YOUR_CODE = "<your code>"
_LONGEST = 4_000
_PACKAGES = {"sklearn": "scikit-learn", "torch": "PyTorch", "scipy": "SciPy", "PIL": "Pillow"}


class CellError(NamedTuple):
    message: str
    line: int | None = None


def explain(error: BaseException) -> CellError:
    """Frames inside libraries are left out: the reader cannot change those."""
    report = traceback.TracebackException.from_exception(error)
    frames = [frame for frame in report.stack if frame.filename == YOUR_CODE]
    lines = [*traceback.StackSummary.from_list(frames).format(), *report.format_exception_only()]
    message = "Traceback (most recent call last):\n" * bool(frames) + "".join(lines).rstrip()
    if len(message) > _LONGEST:
        message = f"{message[: _LONGEST // 2]}\n…\n{message[-_LONGEST // 2 :]}"
    if isinstance(error, ModuleNotFoundError) and error.name:
        message += f"\n\n{_why_missing(error.name.partition('.')[0])}".rstrip()
    if isinstance(error, SyntaxError) and error.filename == YOUR_CODE:
        return CellError(message, error.lineno)
    return CellError(message, frames[-1].lineno if frames else None)


def _why_missing(module: str) -> str:
    if module in sys.modules:
        return ""  # the package is here, and the rest of the name is wrong
    elsewhere = "It runs in Jupyter or Colab: download this chapter as a notebook."
    if module in sys.stdlib_module_names:
        return f"{module} needs things that a browser does not give Python. {elsewhere}"
    package = _PACKAGES.get(module, module)
    return (
        f"This site does not carry {package}. Python runs in your browser here, with the standard "
        "library, NumPy, networkx and graph_lab. A package with compiled code, such as "
        f"scikit-learn, SciPy or PyTorch, needs a special build to run here. {elsewhere} "
        "A pure-Python package can be added while you are online:\n"
        'import micropip; await micropip.install("NAME")'
    )
