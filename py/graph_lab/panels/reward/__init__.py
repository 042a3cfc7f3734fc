"""Five experiments with one loss: −log σ(r⁺ − r⁻)."""

from typing import Self

from .declaration import Reward, Settings
from .fitting import HiddenTaste, OwnTaste, RealPreferences
from .policies import Policies
from .recommending import Recommending

_EXPERIMENTS = {
    "taste": HiddenTaste,
    "recommender": Recommending,
    "you": OwnTaste,
    "policy": Policies,
    "real": RealPreferences,
}


class AnyExperiment(Reward):
    def __new__(cls, settings: Settings) -> Self:
        return _EXPERIMENTS["real" if settings.files else settings.experiment](settings)  # type: ignore[return-value]


PANEL = AnyExperiment
