"""The reward model's loss, called once more, trains a recommender."""

from ...arrays import Random
from ...autograd import Tensor
from ...kit.panel import Frame
from ...kit.wire import shades
from ...reward.recommender import HELD_OUT, SIZE, Recommender
from .declaration import Reward, Settings


class Recommending(Reward):
    model: Recommender

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        model = Recommender(Random(settings.seed))
        self.by_popularity = model.accuracy(model.popularity())
        self.begin(model)

    def loss(self) -> Tensor:
        return self.model.loss()

    def measure(self) -> dict[str, float]:
        accuracy = self.model.accuracy(self.model.scores().numpy())
        return {"test_accuracy": accuracy, "popularity_accuracy": self.by_popularity}

    def summary(self) -> str:
        return (
            f"Each of {SIZE} generated users has {HELD_OUT} likes held out. The model ranks "
            "such an item above one that they do not like "
            f"{self.measure()['test_accuracy']:.0%} of the time."
        )

    def frame(self) -> Frame:
        scores = shades(self.model.scores().numpy(), -4, 4)
        return {"likes": self.model.is_known, "scores": scores, "curves": self.curves.frame()}
