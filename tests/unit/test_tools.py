"""The command line, and the build's handling of downloads and of its output folder."""

import json
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from graph_lab.errors import LabError
from graph_lab.tools import downloads
from graph_lab.tools.cli import main
from graph_lab.tools.output import write_output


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


@pytest.fixture
def unreachable(tmp_path, monkeypatch):
    """Cora, at a port of our own where nothing listens."""
    monkeypatch.setattr(downloads, "DATA", tmp_path / "data")
    monkeypatch.setattr(downloads.pooch, "os_cache", lambda name: tmp_path / "cache")
    monkeypatch.setenv("GRAPH_LAB_DATA", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/"
        moved = replace(downloads.DOWNLOADS["cora.npz"], base_url=url)
        monkeypatch.setitem(downloads.DOWNLOADS, "cora.npz", moved)
        yield tmp_path


def test_the_build_goes_on_without_unreachable_data(unreachable, capsys):
    assert not downloads.prepare("cora.npz")
    assert "out of reach" in capsys.readouterr().err
    assert not (unreachable / "data" / "cora.npz").exists()


def test_a_changed_data_file_is_refused(unreachable, capsys):
    (unreachable / "ind.cora.allx").write_bytes(b"not the published file")
    assert not downloads.prepare("cora.npz")
    assert "SHA-256 differs" in capsys.readouterr().err


def test_a_build_touches_only_its_own_files(tmp_path):
    (tmp_path / "CNAME").write_text("mine")
    write_output(tmp_path, {"old.html": b"1"})
    write_output(tmp_path, {"new.html": b"2"})
    assert not (tmp_path / "old.html").exists()
    with pytest.raises(LabError, match="not the lab's file"):
        write_output(tmp_path, {"CNAME": b"theirs"})
    assert (tmp_path / "CNAME").read_text() == "mine"
