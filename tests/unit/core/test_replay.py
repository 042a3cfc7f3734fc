"""The cache is keyed on the whole request, so a replay proves that the prompts are byte-identical.

These run natively and inside Pyodide, whose Python and NumPy are other versions.
"""

import pytest

from graph_lab import panels
from graph_lab.llm.session import SESSION


@pytest.mark.parametrize("name", ["avatar", "collab"])
def test_every_preset_replays_from_the_shipped_replies(name, monkeypatch):
    monkeypatch.setattr(SESSION, "stored", "[]")
    kind = panels.load(name)
    for preset in kind.presets:
        panel = kind(kind.declared(preset.settings))
        panel.complete()
        assert panel.finished
    assert SESSION.client.server is None
