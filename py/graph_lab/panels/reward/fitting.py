"""A linear reward, fitted to simulated labellers, to the reader, or to real people."""

import numpy as np

from ... import nn
from ...arrays import Array, Random
from ...autograd import Tensor
from ...datasets.pandalm import pandalm
from ...kit.panel import Frame, Work
from ...reward import preferences, replies, text
from ...reward.preferences import FEATURES, LinearReward, Pairs
from .declaration import Reward, Settings

TEST_PAIRS = 5000


class Weights(nn.Module):
    """One linear reward for each fold."""

    def __init__(self, features: int, folds: int = 1) -> None:
        self.folds = nn.ModuleList(LinearReward(features) for _ in range(folds))

    @property
    def mean(self) -> Array:
        return np.mean([fold.weights.numpy()[:, 0] for fold in self.folds], axis=0)


class HiddenTaste(Reward):
    model: Weights

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.taste = np.array(settings.taste)
        self.known, self.unseen = (
            preferences.simulate(self.taste, count, settings.noise, Random([settings.seed, stream]))
            for stream, count in enumerate([settings.pairs, TEST_PAIRS])
        )
        self.ceiling = float(self.unseen.credit(self.taste).mean())
        self.begin(Weights(len(FEATURES)))

    def loss(self) -> Tensor:
        return self.known.loss(self.model.folds[0].weights)

    def measure(self) -> dict[str, float]:
        learned, taste = self.model.mean, self.taste
        return {
            "cosine": float(
                learned @ taste / (np.sqrt((learned @ learned) * (taste @ taste)) or 1)
            ),
            "test_accuracy": float(self.unseen.credit(learned).mean()),
            "ceiling": self.ceiling,
        }

    def summary(self) -> str:
        return (
            f"From {self.settings.pairs:,} comparisons, the learned reward predicts "
            f"{self.measure()['test_accuracy']:.1%} of {TEST_PAIRS:,} new ones. The hidden taste "
            f"itself predicts {self.ceiling:.1%}, because the labellers are noisy."
        )

    def frame(self) -> Frame:
        return {"features": FEATURES, "weights": self.model.mean, "curves": self.curves.frame()}


class OwnTaste(Reward):
    model: Weights

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.count = len(settings.choices)
        first, second = replies.candidates()[: self.count].swapaxes(0, 1)
        self.known = preferences.ordered(first, second, np.array(settings.choices) == 1)
        self.begin(Weights(len(FEATURES)))

    def loss(self) -> Tensor:
        # A few consistent choices would send the weights to infinity, so a prior holds them.
        weights = self.model.folds[0].weights
        prior = 0.125 / max(self.count, 1) * (weights * weights).sum()
        return self.known.loss(weights) + prior if self.count else prior

    def preview(self) -> Work:
        self.complete()
        yield 0

    def measure(self) -> dict[str, float]:
        return {"pairs": self.count}

    def summary(self) -> str:
        if not self.count:
            return "Choose the reply that you prefer. After about ten pairs, a taste shows."
        agreed = int((self.known.credit(self.model.mean) == 1).sum())
        return f"These weights explain {agreed} of your {self.count} choices."

    def frame(self) -> Frame:
        question, options = replies.write_out(self.count)
        return {
            "features": FEATURES,
            "weights": self.model.mean,
            "question": question,
            "replies": options if self.count < replies.MOST_PAIRS else [],
        }


class RealPreferences(Reward):
    model: Weights

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        if settings.files:
            from ...io.pairs import read_pairs

            judgements, self.understood = read_pairs(self.only_file(), settings.roles)
        else:
            judgements = pandalm()
        self.study = text.Study(judgements, Random(settings.seed))
        self.splits: list[tuple[Pairs, Pairs]] = list(map(self.study.split, range(text.FOLDS)))
        self.longer = self.study.in_fold_order(self.study.longer_wins)
        self.begin(Weights(len(text.FEATURES), text.FOLDS), weight_decay=0.01)

    def loss(self) -> Tensor:
        folds = zip(self.splits, self.model.folds, strict=True)
        first, *others = (train.loss(fold.weights) for (train, _), fold in folds)
        return sum(others, first)

    def _credit(self) -> Array:
        folds = zip(self.splits, self.model.folds, strict=True)
        return np.concatenate([test.credit(fold.weights.numpy()) for (_, test), fold in folds])

    def measure(self) -> dict[str, float]:
        accuracy = float(self._credit().mean())
        return {"test_accuracy": accuracy, "longer_accuracy": float(self.longer.mean())}

    def metrics(self) -> dict[str, float]:
        low, high = self.study.interval(self._credit() - self.longer)
        counted = {"pairs": len(self.longer), "advantage_low": low, "advantage_high": high}
        return super().metrics() | counted

    def summary(self) -> str:
        metrics = self.metrics()
        low, high = 100 * metrics["advantage_low"], 100 * metrics["advantage_high"]
        verdict = "beats" if low > 0 else "loses to" if high < 0 else "cannot be told apart from"
        return (
            f"On prompts that it never saw, the model {verdict} “the longer reply wins”: the 95% "
            f"interval of the difference is {low:+.1f} to {high:+.1f} points, from resampling the "
            f"{self.study.prompts.max() + 1} prompts."
        )

    def frame(self) -> Frame:
        return {
            "features": text.FEATURES,
            "weights": self.model.mean,
            "curves": self.curves.frame(),
        }
