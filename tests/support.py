"""What the unit tests, the browser tests and the benchmarks share."""

from pathlib import Path

import pytest

from graph_lab.files import DATA
from graph_lab.tools.headless import finished_panel

ROOT = Path(__file__).resolve().parent.parent
PUBLIC = ROOT.parent / "shared" / "data"

needs_public_data = pytest.mark.skipif(
    not PUBLIC.is_dir(), reason="the public test files are not in ../shared/data"
)


def needs(file):
    return pytest.mark.skipif(not (DATA / file).exists(), reason=f"the build could not make {file}")


def finish(panel, **settings):
    return finished_panel(panel, {name: str(value) for name, value in settings.items()})


def run(panel, **settings):
    return finish(panel, **settings).metrics()
