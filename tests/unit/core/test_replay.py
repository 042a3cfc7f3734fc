"""The cache is keyed on the whole request, so a replay proves that the prompts are byte-identical.

These run natively and inside Pyodide, whose Python and NumPy are other versions.
"""

import pytest

from graph_lab import panels


@pytest.mark.parametrize("name", ["avatar", "collab"])
def test_every_preset_replays_from_the_shipped_replies(name):
    kind = panels.load(name)
    for preset in kind.presets:
        panel = kind(kind.declared(preset.settings))
        panel.complete()
        assert panel.finished
        assert panel.client.server is None
