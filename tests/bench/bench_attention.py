import subprocess
import sys
from pathlib import Path

from bench.kit import Row, time_changes
from graph_lab.files import DATA

SIXTEEN_TOKENS = "The old {} walked down to the river and sat there until the evening"


def measure(lab):
    script = Path(__file__).with_name("transformers_peer.py")
    error = float(subprocess.check_output([sys.executable, script], stderr=subprocess.DEVNULL))
    yield Row("Largest error in an attention weight", f"{error:.3f}", "`transformers`, same tokens")
    size = (DATA / "minilm.npz").stat().st_size / 1e6
    yield Row("Word model download", f"{size:.1f} MB", "Transformer Explainer: about 600 MB")
    with lab.panel("words", {"sentence": "Load the model."}) as panel:
        sentences = map(SIXTEEN_TOKENS.format, ["man", "cat", "king", "dog", "poet"])
        seconds = time_changes(panel, "[name=sentence]", sentences)
        assert panel.metrics()["tokens"] == 16
        yield Row("A 16-token sentence in the page", f"{seconds:.2f} s")
        yield Row(
            "A 256-token one", f"{time_changes(panel, '[name=sentence]', ['a b ' * 127]):.1f} s"
        )
