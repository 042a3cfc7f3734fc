"""What conversations earn: their final quality, less a cost for each word that the person reads."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array


def multiturn_reward(quality: Array, words: Array, word_cost: float) -> Array:
    """r = final quality − λ · words read. A reply earns the mean of this over its rollouts."""
    return quality - word_cost * words


class Outcomes(NamedTuple):
    """Arrays [request, policy, future]. Policy 0 answers now, and policy 1 asks first."""

    quality: Array
    words: Array

    def rewards(self, word_cost: float) -> Array:
        return multiturn_reward(self.quality, self.words, word_cost)

    def flip(self) -> float | None:
        """The word cost at which the two policies earn the same, if there is one."""
        quality, words = (float(np.diff(values.mean((0, 2)))[0]) for values in self)
        return quality / words if words and quality / words > 0 else None

    def choosing(self, word_cost: float) -> float:
        """What choosing a policy for each request earns. Each future is judged by a choice made
        from the others, or the choice would simply collect their luck."""
        rewards = self.rewards(word_cost)
        chosen = (rewards.sum(2, keepdims=True) - rewards).round(9).argmax(1, keepdims=True)
        return float(np.take_along_axis(rewards, chosen, 1).mean())
