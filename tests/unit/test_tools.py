"""The command line, and the build's handling of its output folder."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from graph_lab.errors import LabError
from graph_lab.tools.cli import main
from graph_lab.tools.headless import reference
from graph_lab.tools.site.output import write_output


def test_run_prints_one_json_object():
    command = [Path(sys.executable).with_name("graph-lab"), "run", "gcn", "epochs=30"]
    assert json.loads(subprocess.check_output(command))["epoch"] == 30


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run gnc", "Did you mean gcn?"),
        ("run gcn epoch=3", "Did you mean epochs?"),
        ("run gcn epochs=-1", "from 1 to 2000"),
        ("run gcn dropout=nan", "dropout must be"),
        ("run gcn cora", "NAME=VALUE"),
        ("run message-passing edges=1-1", "different nodes"),
        ("run", "required"),
        ("serve nowhere", "holds no site"),
    ],
)
def test_bad_input_is_one_line_and_status_2(arguments, words, capsys):
    assert main(arguments.split()) == 2
    out, error = capsys.readouterr()
    assert not out
    assert words in error
    assert error.count("\n") == 1


def test_settings_are_written_as_utf_8_whatever_the_code_page():
    command = [Path(sys.executable).with_name("graph-lab"), "settings"]
    written = subprocess.check_output(command, env={**os.environ, "PYTHONIOENCODING": "cp437"})
    assert written.decode().strip() == reference()


def test_a_build_touches_only_its_own_files(tmp_path):
    (tmp_path / "CNAME").write_text("mine")
    write_output(tmp_path, {"old.html": b"1"})
    write_output(tmp_path, {"new.html": b"2"})
    assert not (tmp_path / "old.html").exists()
    with pytest.raises(LabError, match="not the lab's file"):
        write_output(tmp_path, {"CNAME": b"theirs"})
    assert (tmp_path / "CNAME").read_text() == "mine"
