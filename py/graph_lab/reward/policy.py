"""Two routes from comparisons to a policy: through a reward model (RLHF), and directly (DPO).

A policy is a distribution over a fixed pool of replies. The reference policy is uniform.
"""

import numpy as np

from .. import nn
from ..arrays import Array, Random
from ..autograd import Tensor
from ..optim import Adam
from ..training import Trainer
from .preferences import FEATURES, LinearReward, Pairs, first_is_chosen, preference_loss

REPLIES = 200
VERBOSITY = FEATURES.index("verbosity")


def reply_pool(random: Random) -> Array:
    """[reply, feature]. A reply can be only so correct, but there is no end to how long."""
    pool = random.uniform(-1, 1, (REPLIES, len(FEATURES)))
    ranks = (np.arange(REPLIES) + 0.5) / REPLIES
    pool[:, VERBOSITY] = 0.3 * (ranks / (1 - ranks)) ** 0.55  # a long tail, the same for every seed
    return pool - pool.mean(0)


def compare(liking: Array, count: int, noise: float, random: Random) -> tuple[Array, Array]:
    """The chosen and the rejected replies, of random pairs from the reference policy."""
    first, second = random.randint(REPLIES, size=(2, count))
    wins = first_is_chosen(liking[first] - liking[second], noise, random)
    return np.where(wins, first, second), np.where(wins, second, first)


def fit_reward(pool: Array, chosen: Array, rejected: Array) -> Array:
    """Each reply's learned reward."""
    model, pairs = LinearReward(pool.shape[1]), Pairs(pool[chosen], pool[rejected])
    Trainer(model, lambda: [pairs.loss(model.weights)], Adam(model.parameters(), 0.1)).fit(250)
    return pool @ model.weights.numpy()[:, 0]


def log_ratio(logits: Tensor) -> Tensor:
    """log π / π_ref"""
    return logits - logits.logsumexp(0) + np.log(REPLIES)


class Policy(nn.Module):
    def __init__(self, pool: Array, beta: float) -> None:
        self.pool, self.beta = pool, beta
        self.weights = nn.Parameter(np.zeros((pool.shape[1], 1)))

    def log_ratio(self) -> Tensor:
        # Dividing by β keeps the best weights the same size whatever β is.
        return log_ratio((Tensor(self.pool) @ self.weights).reshape(-1) * (1 / self.beta))

    def probabilities(self) -> Array:
        return np.exp(self.log_ratio().numpy()) / REPLIES

    def rlhf_loss(self, rewards: Array) -> Tensor:
        """−(mean reward − β KL). The pool is small, so the mean is exact and not sampled."""
        ratio = self.log_ratio()
        return (ratio.exp() * (self.beta * ratio - rewards)).mean()

    def dpo_loss(self, chosen: Array, rejected: Array) -> Tensor:
        """The reward model's loss, with β log π / π_ref in the reward's place."""
        implied = self.beta * self.log_ratio()
        return preference_loss(implied[chosen], implied[rejected])


def best_policies(rewards: Array, betas: Array) -> Array:
    """[β, reply]: the exact optimum, π ∝ π_ref exp(r / β)."""
    return Tensor(rewards / betas[:, None]).softmax(1).numpy()
