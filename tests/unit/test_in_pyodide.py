import subprocess
from pathlib import Path

import pytest

from support import ROOT


def test_the_core_passes_its_tests_inside_pyodide():
    script = Path(__file__).with_name("in_pyodide.mjs")
    packages = Path(pytest.__file__).parent.parent  # pytest is pure Python, so it runs there too
    result = subprocess.run(["node", script, ROOT, packages], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-4000:] + result.stderr[-2000:]
    assert " passed" in result.stdout
