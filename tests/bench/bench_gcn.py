from statistics import mean, median

from bench import tensorflow_peer
from bench.kit import REPEATS, Row, pytorch_epoch_seconds
from support import run


def measure(lab):
    seconds, _ = lab.time_runs("gcn", REPEATS, dataset="cora")
    peer, bare = (
        200 * pytorch_epoch_seconds("gcn", *flags) for flags in ([], ["no-input-dropout"])
    )
    yield Row(
        "200 Cora epochs in the page, with drawing and the baseline",
        f"{seconds:.2f} s, {peer / seconds:.1f}× faster",
        f"PyTorch Geometric: {peer:.1f} s",
        "≥ 5×, toward 10×",
        peer >= 5 * seconds,
    )
    dense, dense_bare = (200 * epoch for epoch in tensorflow_peer.epoch_seconds(lab))
    for other, name in [
        (bare, "PyTorch Geometric without input dropout"),
        (dense, "TensorFlow.js on WebAssembly"),
        (dense_bare, "TensorFlow.js without input dropout"),
    ]:
        yield Row("The same", f"{other / seconds:.1f}× as fast", f"{name}: {other:.1f} s")
    seconds, _ = lab.time_runs("gcn", 1, dataset="generated", nodes=10_000)
    yield Row("200 epochs on 10,000 generated nodes, in the page", f"{seconds:.1f} s")
    for model, paper, target in [("gcn", 0.815, 0.81), ("appnp", None, 0.825)]:
        runs = [run("gcn", dataset="cora", model=model, seed=seed) for seed in range(10)]
        accuracy = mean(result["test_accuracy"] for result in runs)
        what = f"Cora test accuracy, {model.upper()}, seeds 0 to 9"
        reference = f"paper: {paper:.1%}" if paper else ""
        yield Row(what, f"{accuracy:.1%}", reference, f"≥ {target:.1%}", accuracy >= target)
    right = [round(30 * run("gcn", seed=seed)["test_accuracy"]) for seed in range(21)]
    ours = f"{right[0]} and {median(right)} of 30"
    yield Row(
        "Karate, default and median seed", ours, "", "≥ 28", min(right[0], median(right)) >= 28
    )
