"""One simulated fleet posed as three supervised tasks, or a table of the reader's own."""

from collections.abc import Iterator

import numpy as np

from .. import nn
from ..arrays import Random
from ..kit import controls as p
from ..kit import own_data, training
from ..kit.panel import Frame, Metric, Preset
from ..tabular import fleet
from ..tabular.learner import Learner
from ..training import cosine_rate

MOST_DOTS = 500


class Settings(training.PacedSettings):
    question = p.Choice(
        {
            "failure": "Will it fail soon?",
            "life": "How long has it left?",
            "forecast": "What will it read next?",
        },
        "Question",
        "Classification, regression or forecasting, on the same simulated machines.",
        main=True,
        when=own_data.BUILT_IN,
    )
    target = own_data.column("Target", "The column to predict.")
    roles = own_data.roles()
    learning_rate = training.learning_rate(0.01, highest=1)
    epochs = training.epochs(60, 1000)
    seed = p.seed("Chooses the first weights and the batches.")
    data_seed = p.seed("Chooses the fleet, and what is held out.", "Data seed")


class Tasks(training.TrainingPanel):
    title = "Three questions about a simulated fleet"
    hint = (
        "Train on each question, and compare the honest score with the one from splitting by row."
    )
    declared = Settings
    core = ("tabular.task:Task.split", "tabular.learner:Learner.losses")
    settings: Settings
    takes = "a table, as CSV or TSV"
    epochs_a_second = 32
    measures = (
        Metric("epoch", "Epoch", "count"),
        Metric("rows", "Rows", "count"),
        Metric("test_accuracy", "Test accuracy", "share"),
        Metric("baseline_accuracy", "Trivial guess", "share"),
        Metric("row_split_accuracy", "If split by row", "share"),
        Metric("test_error", "Test error (RMS)"),
        Metric("baseline_error", "Trivial guess"),
        Metric("row_split_error", "If split by row"),
    )
    presets = (
        Preset(
            "Classification", "Most days are safe, so always saying so already scores well.", {}
        ),
        Preset(
            "Regression",
            "Split by row, the network recognises each machine and recalls its fate.",
            {"question": "life"},
        ),
        Preset(
            "Forecasting",
            "“The same as today” is hard to beat, and there is little to memorise.",
            {"question": "forecast"},
        ),
    )

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        if settings.files:
            from ..io.supervised import read_task

            task, self.understood = read_task(self.only_file(), settings.target, settings.roles)
        else:
            task = fleet.pose(fleet.simulate(Random(settings.data_seed)), settings.question)
        self.task, self.unit = task, "accuracy" if task.class_names else "error"
        splits = {"test": True, "row_split": False} if task.groups is not None else {"test": False}
        self.learners = {
            name: Learner(
                task,
                task.split(by_group, Random([settings.data_seed, 2])),
                Random([settings.seed, 1]),
            )
            for name, by_group in splits.items()
        }
        self.honest = self.learners["test"]
        self.model = self.honest.network
        self.record()

    def networks(self) -> dict[str, nn.Module]:
        return {name: learner.network for name, learner in self.learners.items()}

    def train_epoch(self) -> Iterator[float]:
        for learner in self.learners.values():
            yield from learner.trainer.train_epoch(
                cosine_rate(self.settings.learning_rate, self.progress, warm_up=1e-4)
            )

    def record(self) -> None:
        self.scores = {
            name: each.score(each.predict(each.test)) for name, each in self.learners.items()
        }
        self.scores["baseline"] = self.honest.score(self.honest.trivial(self.honest.test))
        self.curves.add(self.epoch, self.scores)

    def metrics(self) -> dict[str, float]:
        named = {f"{name}_{self.unit}": score for name, score in self.scores.items()}
        return {"epoch": self.epoch, "rows": len(self.task.targets), **named}

    def summary(self) -> str:
        said = {
            name: f"{s:.1%}" if self.task.class_names else f"{s:.3g}"
            for name, s in self.scores.items()
        }
        unseen = "rows" if self.task.groups is None else "groups" if self.understood else "machines"
        summary = (
            f"On unseen {unseen}, the {self.unit} is {said['test']}, and a trivial "
            f"guess has {said['baseline']}."
        )
        if "row_split" in said:
            summary += (
                f" Splitting by row puts the same {unseen} on both sides, and "
                f"reports {said['row_split']}."
            )
        return summary

    def frame(self) -> Frame:
        task, honest = self.task, self.honest
        truth, predicted = task.targets[honest.test], honest.predict(honest.test)
        frame: Frame = {
            "target": task.target_name,
            "class_names": task.class_names,
            "curves": self.curves.frame(),
        }
        if classes := len(task.class_names):
            frame["confusion"] = np.bincount(truth * classes + predicted, minlength=classes**2)
        else:
            pairs = np.stack([truth, predicted], 1)[:: 1 + len(truth) // MOST_DOTS]
            low, high = pairs.min(), pairs.max()
            frame |= {"dots": (pairs - low) / (high - low or 1), "range": (low, high)}
        if task.groups is not None and not self.understood:
            first = task.groups[honest.test] == task.groups[honest.test[0]]
            sensors = {
                feature.name: feature.values[honest.test][first] for feature in task.features[:3]
            }
            frame["machine"] = {
                "truth": truth[first],
                "predicted": predicted[first],
                "sensors": sensors,
            }
        return frame


PANEL = Tasks
