"""What every panel gets from its declaration, and the life of a run."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graph_lab import panels
from graph_lab.errors import MissingDataError
from graph_lab.kit.host import picture
from graph_lab.kit.wire import encode
from graph_lab.tools.headless import finished_panel, reference
from support import ROOT, run

PRESETS = [(name, preset) for name in panels.names() for preset in panels.load(name).presets]


@pytest.mark.parametrize(("name", "preset"), PRESETS, ids=[f"{n}: {p.label}" for n, p in PRESETS])
def test_every_preset_runs_and_can_be_sent(name, preset):
    try:
        panel = finished_panel(name, preset.settings)
    except MissingDataError as missing:
        pytest.skip(f"the build could not make {missing.file}")
    assert panel.finished
    assert set(panel.metrics()) <= {metric.name for metric in panel.measures}
    assert encode(picture(panel))


@pytest.mark.parametrize("name", panels.names())
@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(data=st.data())
def test_any_link_gives_valid_settings_that_a_link_can_restore(name, data):
    declared = panels.load(name).declared
    values = st.text(max_size=8) | st.from_regex(r"\A[0-9.,:e-]{1,7}\Z") | st.floats().map(str)
    read = declared(data.draw(st.dictionaries(st.sampled_from(list(declared.by_name())), values)))
    restored = declared(read.changed_texts())
    assert not restored.errors
    assert restored.values() == read.values()


def test_the_reference_in_the_docs_is_current():
    written = (ROOT / "docs" / "panels.md").read_text(encoding="utf-8")
    assert written.strip() == reference(), "run: graph-lab settings > docs/panels.md"


def opened(name="playground", **texts):
    host = panels.host(name)
    host.handle(json.dumps(["open", {"speed": "max", **texts}, None]))
    return host


def order(host, *command):
    host.handle(json.dumps(command))
    while host.advance(0.05) >= 0:
        pass
    return host.panel.metrics()


def test_pausing_changes_nothing():
    host = opened(epochs="5", batch="1")
    while host.state != "done":
        host.act("run")
        host.advance(0.001)
        host.pause()
    assert host.panel.metrics() == run("playground", epochs=5, batch=1)


def test_reset_returns_to_the_same_weights():
    host = opened()
    first = host.panel.metrics()
    assert order(host, "act", "step")["epoch"] == 1
    assert order(host, "act", "reset") == first


def test_a_new_learning_rate_applies_to_the_run_in_progress():
    host = opened()
    order(host, "act", "step")
    order(host, "configure", {"speed": "max", "learning_rate": "0.001"})
    assert order(host, "act", "step")["epoch"] == 2
    assert host.panel.trainer.optimizer.param_groups[0]["lr"] == 0.001


def test_a_bad_value_keeps_the_one_before():
    host = opened(hidden="3")
    order(host, "configure", {"hidden": "99"})
    assert host.settings.hidden == (3,)
    assert "hidden must be" in host.notes[0]
