"""A long training run that can be interrupted, and goes on from its last checkpoint."""

import pickle
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ... import nn
from ...files import WEIGHTS

CHECKPOINTS = Path(".cache", "training")
_REPORTS = 40


def save(name: str, value: object) -> None:
    CHECKPOINTS.mkdir(parents=True, exist_ok=True)
    unfinished = CHECKPOINTS / f"{name}.unfinished"
    unfinished.write_bytes(pickle.dumps(value))
    unfinished.replace(CHECKPOINTS / name)


def restore(name: str) -> Any:
    path = CHECKPOINTS / name
    return pickle.loads(path.read_bytes()) if path.exists() else None


def fit(
    name: str,
    model: nn.Module,
    loss: Callable[[nn.Random], nn.Tensor],
    validate: Callable[[], str],
    steps: int,
    rate: float,
) -> None:
    """Train with Adam on a cosine schedule, then write the package's weights called `name`."""
    optimiser = nn.Adam(model.parameters(), rate)
    if saved := restore(name):
        state, optimiser.steps, optimiser.mean, optimiser.mean_square = saved
        model.load(state)
    started = time.process_time()
    while optimiser.steps < steps:
        optimiser.rate = nn.cosine_rate(rate, optimiser.steps / steps)
        # A stream for each step, so that a resumed run sees the same batches.
        optimiser.minimise(loss(nn.Random([optimiser.steps, 1])))
        if optimiser.steps % (steps // _REPORTS) == 0:
            save(name, (model.state(), optimiser.steps, optimiser.mean, optimiser.mean_square))
            minutes = (time.process_time() - started) / 60
            print(f"step {optimiser.steps} of {steps}, {minutes:.1f} min: {validate()}", flush=True)
    WEIGHTS.mkdir(exist_ok=True)
    halved: dict[str, Any] = {key: value.astype(np.float16) for key, value in model.state().items()}
    np.savez_compressed(WEIGHTS / f"{name}.npz", **halved)
    (CHECKPOINTS / name).unlink()
    print(f"Wrote {model.size:,} weights to {WEIGHTS / name}.npz")
