"""Readable features of real replies, and honest scoring of a model of them."""

import math
import re
from collections.abc import Sequence

import numpy as np

from ..arrays import Array, Random
from ..datasets.pandalm import Judgement
from .preferences import Pairs

FEATURES = (
    "length (log words)",
    "is empty",
    "variety of words",
    "words new to the prompt",
    "covers the prompt",
    "copies the prompt",
    "ends a sentence",
    "lines (log)",
    "word length",
)
FOLDS, RESAMPLES = 5, 1000


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def describe(prompt: str, reply: str) -> list[float]:
    words, asked, reply = _words(reply), set(_words(prompt)), reply.strip()
    distinct = set(words)
    return [
        math.log1p(len(words)),
        not words,
        len(distinct) / len(words) if words else 1,
        len(distinct - asked) / max(len(distinct), 1),
        len(distinct & asked) / max(len(asked), 1),
        len(words) > 2 and reply.lower() in prompt.lower(),
        reply.endswith((".", "!", "?")),
        math.log1p(reply.count("\n")),
        min(sum(map(len, words)) / max(len(words), 1), 12),
    ]


class Study:
    """Judgements in folds by prompt: each is tested by a model that never saw its prompt."""

    def __init__(self, judgements: Sequence[Judgement], random: Random) -> None:
        numbers: dict[str, int] = {}
        self.prompts = np.array([numbers.setdefault(j.prompt, len(numbers)) for j in judgements])
        self.folds = (random.permutation(len(numbers)) % FOLDS)[self.prompts]
        self.pairs = Pairs(
            np.array([describe(j.prompt, j.chosen) for j in judgements]),
            np.array([describe(j.prompt, j.rejected) for j in judgements]),
        )
        longer = np.sign([len(j.chosen) - len(j.rejected) for j in judgements])
        self.longer_wins = (1 + longer) / 2
        self._draws = random.randint(len(numbers), size=(RESAMPLES, min(len(numbers), 2000)))

    def split(self, fold: int) -> tuple[Pairs, Pairs]:
        """Training and test pairs, scaled by the spread of the training ones alone."""
        train, test = self.pairs.take(self.folds != fold), self.pairs.take(self.folds == fold)
        spread = np.concatenate(train).std(0) + 1e-9
        return Pairs(*(side / spread for side in train)), Pairs(*(side / spread for side in test))

    def in_fold_order(self, values: Array) -> Array:
        return values[np.argsort(self.folds, kind="stable")]

    def interval(self, values: Array) -> tuple[float, float]:
        """A 95% interval for the mean of values in fold order. Pairs of one prompt are alike, so
        the bootstrap draws whole prompts."""
        prompts = self.in_fold_order(self.prompts)
        totals, counts = np.bincount(prompts, values), np.bincount(prompts)
        means = np.sort(totals[self._draws].sum(1) / counts[self._draws].sum(1))
        # Of very many prompts only some are drawn, which widens the spread by a known factor.
        narrowing = math.sqrt(self._draws.shape[1] / len(counts))
        ends = means[[RESAMPLES // 40, -1 - RESAMPLES // 40]]
        low, high = values.mean() + (ends - values.mean()) * narrowing
        return float(low), float(high)
