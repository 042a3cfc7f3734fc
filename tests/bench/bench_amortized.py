from bench.kit import Row
from support import run


def measure(lab):
    for space in ("circle", "sphere"):
        seconds, metrics = lab.time_runs("amortized", space=space, problems=0)
        closed, plain = (
            metrics["gap_closed"],
            run("amortized", space=space, problems=0, network="mlp"),
        )
        yield Row(
            f"`gap_closed` with fresh problems, {space}, in the page",
            f"{closed:.3f} in {seconds:.1f} s",
            f"plain MLP: {plain['gap_closed']:.3f}",
        )
