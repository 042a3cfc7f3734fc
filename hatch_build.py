"""Compiles the assets before a wheel is built, so that an installed copy needs no Node."""

import os
import subprocess
import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# pip sets these to hide its build from other packages, which would hide the checkout's .venv too.
_ISOLATION = ("PYTHONPATH", "PYTHONNOUSERSITE", "PIP_BUILD_TRACKER")


class CompileAssets(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            plain = {name: value for name, value in os.environ.items() if name not in _ISOLATION}
            command = [sys.executable, "build.py", "assets"]
            subprocess.run(command, cwd=self.root, env=plain, check=True)
