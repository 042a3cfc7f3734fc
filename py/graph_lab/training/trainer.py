"""The one training loop, which can be paused after any batch."""

import math
from collections.abc import Callable, Iterable, Iterator

from ..arrays import Random
from ..autograd import Tensor, drawing_from, generator, no_grad
from ..nn import Module
from ..optim import Adam, Optimizer


def cosine_rate(highest: float, progress: float, warm_up: float = 0.02) -> float:
    """A learning rate that rises quickly, then eases to zero as `progress` goes from 0 to 1."""
    return highest * min(1, (progress + 1e-4) / warm_up) * (1 + math.cos(math.pi * progress)) / 2


class Trainer:
    """Trains a model on `losses`, a function that yields the loss of each batch of an epoch.

    With a `patience`, `validate` stops training after that many epochs without a lower loss.
    """

    def __init__(
        self,
        model: Module,
        losses: Callable[[], Iterable[Tensor]],
        optimizer: Optimizer | None = None,
        *,
        patience: int = 0,
        random: Random | None = None,
    ) -> None:
        self.model, self.losses, self.patience = model, losses, patience
        self.optimizer = optimizer or Adam(model.parameters())
        self.random = random or generator()  # for dropout and shuffling
        self._modules = list(model.modules())  # finding them costs a small model much of an epoch
        self.restart()

    def _set_mode(self, training: bool) -> None:
        for module in self._modules:
            module.training = training

    def evaluating(self) -> no_grad:
        """`with trainer.evaluating():` there is no dropout and no history."""
        self._set_mode(False)
        return no_grad()

    def restart(self, epoch: int = 0) -> None:
        """Count from this epoch, and forget which was best."""
        self.epoch = self.best_epoch = epoch
        self.best_loss, self.stopped = math.inf, False
        self._best: dict[str, Tensor] | None = None
        self._latest: dict[str, Tensor] | None = None

    def train_epoch(self, lr: float | None = None) -> Iterator[float]:
        """Take a step on each batch, and yield its loss. Once stopped, it does nothing."""
        if self.stopped:
            return
        if self._latest:
            self.model.load_state_dict(self._latest)
            self._latest = None
        for group in self.optimizer.param_groups if lr is not None else ():
            group["lr"] = lr
        losses, own_numbers = None, drawing_from(self.random)
        while True:
            if not self.model.training:
                self._set_mode(True)
            with own_numbers:
                losses = losses or iter(self.losses())
                if (loss := next(losses, None)) is None:
                    break
            self.optimizer.zero_grad()
            loss.backward()
            self.optimizer.step()
            yield loss.item()
        self.epoch += 1

    def validate(self, loss: float) -> None:
        """Note the validation loss of the weights as they are."""
        if loss < self.best_loss:
            self.best_loss, self.best_epoch, self._best = loss, self.epoch, self.model.state_dict()
        self.stopped = 0 < self.patience <= self.epoch - self.best_epoch

    def keep_best(self) -> None:
        """Put the best weights in the model. Any further epoch goes on from the latest."""
        if self._best:
            self._latest = self._latest or self.model.state_dict()
            self.model.load_state_dict(self._best)

    @property
    def holds_best(self) -> bool:
        return self._latest is not None

    def fit(self, epochs: int, validation_loss: Callable[[], Tensor] | None = None) -> list[float]:
        """Train, and leave the model ready to predict. Returns each epoch's mean loss."""
        history: list[float] = []
        while len(history) < epochs and not self.stopped:
            losses = list(self.train_epoch())
            history.append(sum(losses) / len(losses))
            if validation_loss:
                with self.evaluating():
                    self.validate(float(validation_loss()))
        self.keep_best()
        self._set_mode(False)
        return history
