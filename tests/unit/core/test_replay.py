"""The cache is keyed on the whole request, so a replay proves that the prompts are byte-identical.

These run natively and inside Pyodide, whose Python and NumPy are other versions.
"""

import pytest

from graph_lab import panels
from graph_lab.llm.desk import DESK


@pytest.mark.parametrize("name", ["avatar", "collab"])
def test_every_preset_replays_from_the_shipped_replies(name, monkeypatch):
    monkeypatch.setattr(DESK, "stored", "[]")
    kind = panels.load(name)
    for preset in kind.presets:
        panel = kind(kind.declared(preset.settings))
        panel.complete()
        assert panel.finished
    assert DESK.client.server is None
