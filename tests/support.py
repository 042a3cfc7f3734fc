"""What the unit tests, the browser tests and the benchmarks share."""

import shutil
from pathlib import Path

import pytest

from graph_lab.files import DATA
from graph_lab.tools.headless import finished_panel
from graph_lab.tools.site.build import build_site
from graph_lab.tools.site.course.course import Course

ROOT = Path(__file__).resolve().parent.parent
PUBLIC = ROOT.parent / "shared" / "data"
FORMATS = ROOT / "tests" / "formats"

needs_public_data = pytest.mark.skipif(
    not PUBLIC.is_dir(), reason="the public test files are not in ../shared/data"
)


def program(name):
    """From the system, or from where `.ci/run` installs it."""
    return shutil.which(name) or shutil.which(name, path=ROOT / ".cache" / "tools" / "bin")


def needs(file):
    return pytest.mark.skipif(not (DATA / file).exists(), reason=f"the build could not make {file}")


def finish(panel, **settings):
    return finished_panel(panel, {name: str(value) for name, value in settings.items()})


def run(panel, **settings):
    return finish(panel, **settings).metrics()


def build_course(folder, toml, out=None):
    """The site of a course that has only this course.toml."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "course.toml").write_text(toml, encoding="utf-8")
    build_site(out := out or folder / "dist", Course(folder))
    return out
