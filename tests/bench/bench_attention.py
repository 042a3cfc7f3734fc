import subprocess
import sys
from pathlib import Path
from statistics import mean

from bench.kit import Row, pytorch_epoch_seconds, time_changes
from graph_lab.files import DATA
from support import run

SIXTEEN_TOKENS = "The old {} walked down to the river and sat there until the evening"


def measure(lab):
    seconds, metrics = lab.time_runs("gcn", dataset="cora", model="gat", epochs=200)
    ours, peer = 1000 * seconds / metrics["epoch"], 1000 * pytorch_epoch_seconds("gat")
    yield Row(
        "A GAT epoch on Cora in the page, with validation and drawing",
        f"{ours:.0f} ms, {peer / ours:.1f}× faster",
        f"PyTorch Geometric: {peer:.0f} ms",
        "≥ 2×",
        peer >= 2 * ours,
    )
    runs = [run("gcn", dataset="cora", model="gat", seed=seed) for seed in range(5)]
    accuracy = mean(result["test_accuracy"] for result in runs)
    yield Row(
        "Cora test accuracy, GAT, seeds 0 to 4",
        f"{accuracy:.1%}",
        "paper: 83.0%",
        "≥ 82%",
        accuracy >= 0.82,
    )

    script = Path(__file__).with_name("transformers_peer.py")
    error = float(subprocess.check_output([sys.executable, script], stderr=subprocess.DEVNULL))
    yield Row(
        "Largest error in an attention weight",
        f"{error:.3f}",
        "`transformers`, same tokens",
        "≤ 0.05",
        error <= 0.05,
    )
    size = (DATA / "minilm.npz").stat().st_size / 1e6
    yield Row(
        "Word model download",
        f"{size:.1f} MB",
        "Transformer Explainer: about 600 MB",
        "≤ 26 MB",
        size <= 26,
    )
    with lab.panel("words", {"sentence": "Load the model."}) as panel:
        sentences = map(SIXTEEN_TOKENS.format, ["man", "cat", "king", "dog", "poet"])
        seconds = time_changes(panel, "[name=sentence]", sentences)
        assert panel.metrics()["tokens"] == 16
        yield Row(
            "A 16-token sentence in the page", f"{seconds:.2f} s", "", "≤ 0.3 s", seconds <= 0.3
        )
        yield Row(
            "A 256-token one", f"{time_changes(panel, '[name=sentence]', ['a b ' * 127]):.1f} s"
        )
