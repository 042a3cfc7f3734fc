"""A long training run that can be interrupted, and goes on from its last checkpoint."""

import pickle
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ... import nn
from ...arrays import Random
from ...autograd import Tensor
from ...files import WEIGHTS
from ...training import Trainer, cosine_rate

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
    loss: Callable[[Random], Tensor],
    validate: Callable[[], str],
    steps: int,
    rate: float,
) -> None:
    """Train with Adam on a cosine schedule, then write the package's weights called `name`."""
    # A stream for each step, so that a resumed run sees the same batches.
    trainer: Trainer = Trainer(model, lambda: [loss(Random([trainer.epoch, 1]))])
    moments = trainer.optimizer.state.values()
    if saved := restore(name):
        state, trainer.epoch, earlier = saved
        model.load_state_dict(state)
        for own, found in zip(moments, earlier, strict=True):
            own.update(found)
    started = time.process_time()
    while trainer.epoch < steps:
        list(trainer.train_epoch(cosine_rate(rate, trainer.epoch / steps)))
        if trainer.epoch % (steps // _REPORTS) == 0:
            save(name, (model.state_dict(), trainer.epoch, list(moments)))
            minutes = (time.process_time() - started) / 60
            with trainer.evaluating():
                print(
                    f"step {trainer.epoch} of {steps}, {minutes:.1f} min: {validate()}", flush=True
                )
    WEIGHTS.mkdir(exist_ok=True)
    halved: dict[str, Any] = {
        k: x.numpy().astype(np.float16) for k, x in model.state_dict().items()
    }
    np.savez_compressed(WEIGHTS / f"{name}.npz", **halved)
    (CHECKPOINTS / name).unlink()
    print(f"Wrote {sum(x.size for x in halved.values()):,} weights to {WEIGHTS / name}.npz")
