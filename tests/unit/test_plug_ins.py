"""A course's own panels."""

import json
import re

import numpy as np
import pytest

from graph_lab.errors import LabError
from graph_lab.tools.cli import main
from graph_lab.tools.site.course.course import Course
from graph_lab.tools.site.course.runs import measure
from support import ROOT

COIN = (ROOT / "site/starter/coin.py").read_text(encoding="utf-8")


def course_with(folder, source, name="coin.py"):
    (folder / "panels").mkdir(exist_ok=True)
    (folder / "panels" / name).write_text(source, encoding="utf-8")
    (folder / "course.toml").write_text('chapters = ["next-steps"]')
    return folder


def test_the_sample_runs_from_its_folder_and_from_elsewhere(tmp_path, monkeypatch, capsys):
    expected = {"flips": 50, "heads": (np.random.RandomState(0).rand(50) < 0.8).mean()}
    assert (
        main(["run", "coin", "bias=0.8", "flips=50", "--course", str(course_with(tmp_path, COIN))])
        == 0
    )
    assert json.loads(capsys.readouterr().out) == expected
    monkeypatch.chdir(tmp_path)
    assert main(["run", "coin", "bias=0.8", "flips=50"]) == main(["settings", "coin"]) == 0
    assert "| `bias` | `0.5` |" in capsys.readouterr().out
    assert main(["run", "coins"]) == 2
    assert "Did you mean coin?" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new", "blamed", "words"),
    [
        ("self.heads = 0", "self.heads = = 0", "= = 0", "SyntaxError"),
        ("self.heads = 0", "self.heads = zero", "= zero", "NameError"),
        ("self.random.rand()", "self.random.rnad()", "rnad", "AttributeError"),
        ("import numpy as np", "import numpy as np, scipy", "scipy", "browser has no scipy"),
        ('"baseline")', '"gray")', '"gray"', "no colour 'gray'"),
        ("np.arange(1, flips + 1)", "np.arange(3)", "charts.Curves(", "more values than x"),
        ("def figure(", "def figur(", "class Coin", "must define `figure`"),
        ('{"flips": len', '{"flops": len', "def metrics", "“flops” is not among"),
        ("self.heads / max(len(self.shares), 1)", "np.nan", "def metrics", "is nan"),
        ("yield 2 /", "2 /", "def run", "must `yield`"),
        ("    @property\n", "", "def finished", "must be a @property"),
        ('"bias": "0.7"', '"bias": "7"', "presets =", "bias must be a number"),
        ('Action("reset"', 'Action("undo"', "actions =", "no method `undo`"),
        ("    seed = ", "    values = seed = ", "declared =", "cannot be called `values`"),
        ("        return [\n", "        return [{},\n", "def figure", "a list of charts"),
        ("class Coin(Panel)", "class Coin", '"""A panel', "no subclass of Panel"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(tmp_path, old, new, blamed, words):
    assert old in COIN
    source = COIN.replace(old, new)
    line = source[: source.index(blamed)].count("\n") + 1
    with pytest.raises(LabError, match=rf"panels/coin.py, line {line}: .*{re.escape(words)}"):
        course = Course(course_with(tmp_path, source))
        measure(course, course.opening("coin", {}))


def test_a_name_is_made_from_the_file_and_may_not_be_the_labs(tmp_path):
    course_with(tmp_path, "a draft (", "_draft.py")
    assert list(Course(course_with(tmp_path, COIN, "My Coin_2.py")).plug_ins) == ["my-coin-2"]
    with pytest.raises(LabError, match="Rename the file"):
        Course(course_with(tmp_path, COIN, "gcn.py"))


def test_the_examples_in_the_docs_are_panels(tmp_path):
    manual = (ROOT / "docs/own-panels.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", manual, re.S)
    course = Course(course_with(tmp_path, example, "degrees.py"))
    assert measure(course, course.opening("degrees", {"node": 33})).metrics == {"degree": 17}
