"""A panel of your own. Put {{panel coin}} in a chapter, or try: graph-lab run coin bias=0.8"""

import numpy as np

from graph_lab.kit import Action, Metric, PacedSettings, Panel, Preset, Work, charts, controls


class Settings(PacedSettings):
    bias = controls.Number(
        0.5, controls.evenly(0, 1, 0.05), "Bias", "The chance of heads.", main=True
    )
    flips = controls.Integer(
        200, controls.whole_decades(10, 2000), "Flips", "How often the coin is flipped.", main=True
    )
    seed = controls.seed("Chooses the flips.")


class Coin(Panel):
    title = "The share of heads settles"
    hint = "Change the bias, and flip again."
    declared = Settings
    measures = (Metric("flips", "Flips", "count"), Metric("heads", "Heads", "share"))
    actions = (Action("run", "Flip"), Action("reset", "Reset"), Action("reseed", "New seed"))
    presets = (
        Preset("A loaded coin", "Ten flips can hide a bias.", {"bias": "0.7", "flips": "10"}),
    )

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.random = np.random.RandomState(settings.seed)
        self.heads = 0
        self.shares: list[float] = []  # of heads, after each flip

    @property
    def finished(self) -> bool:
        return len(self.shares) == self.settings.flips

    def run(self) -> Work:
        while not self.finished:
            self.heads += int(self.random.rand() < self.settings.bias)
            self.shares.append(self.heads / (len(self.shares) + 1))
            yield 2 / self.settings.flips  # seconds to watch this flip; a pause can come here

    def metrics(self) -> dict[str, float]:
        return {"flips": len(self.shares), "heads": self.heads / max(len(self.shares), 1)}

    def summary(self) -> str:
        return f"{self.heads} of {len(self.shares)} flips were heads."

    def figure(self) -> list[charts.Chart]:
        flips, bias = self.settings.flips, self.settings.bias
        lines = [
            charts.Series("bias", np.full(flips, bias), "reference", dashed=True),
            charts.Series("heads", np.array(self.shares)),
        ]
        counts = [
            charts.Bar("heads", self.heads),
            charts.Bar("tails", len(self.shares) - self.heads, "baseline"),
        ]
        return [
            charts.Curves(
                np.arange(1, flips + 1),
                lines,
                x_label="flips",
                y_range=(0, 1),
                format="percent",
                caption="The share of heads so far",
                span=8,
            ),
            charts.Bars(counts, x_range=(0, flips), format="count", caption="The counts", span=4),
        ]
