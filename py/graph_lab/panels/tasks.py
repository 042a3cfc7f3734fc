"""One simulated fleet posed as three supervised tasks, or a table of the reader's own."""

from collections.abc import Iterator

import numpy as np

from .. import nn
from ..arrays import Array, Random
from ..kit import charts as c
from ..kit import controls as p
from ..kit import own_data, training
from ..kit.panel import Metric, Preset
from ..kit.training import Line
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
        self.history.add(self.epoch, self.scores)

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

    def figure(self) -> list[c.Chart]:
        task, honest = self.task, self.honest
        truth, predicted = task.targets[honest.test], honest.predict(honest.test)
        classes = len(task.class_names)
        learning = self.curves(
            "Test accuracy" if classes else "Test error (root mean square)",
            Line("baseline", "trivial guess", "baseline", dashed=True),
            Line("row_split", "split by row", "wrong"),
            Line("test", "network"),
            y_range=[1 if classes else 0],
            format="percent" if classes else "number",
            height=230,
            span=7,
        )
        tested: c.Chart
        if classes:
            counts = np.bincount(truth * classes + predicted, minlength=classes**2)
            names = [name[:16] for name in task.class_names]
            caption = "Test rows: the true class down, the predicted across"
            tested = c.Matrix(
                counts.reshape(classes, -1), names, names, largest_cell=70, caption=caption, span=5
            )
        else:
            dots = np.stack([truth, predicted], 1)[:: 1 + len(truth) // MOST_DOTS]
            tested = c.Points(
                dots,
                "true",
                "predicted",
                diagonal=True,
                colours=["model"],
                aspect=0.55,
                caption="Test rows",
                span=5,
            )
        return [*self._one_machine(truth, predicted), learning, tested]

    def _one_machine(self, truth: Array, predicted: Array) -> list[c.Chart]:
        task, test = self.task, self.honest.test
        if task.groups is None or self.understood:
            return []
        first = task.groups[test] == task.groups[test[0]]
        days = range(first.sum())
        today = [x for x in task.features[:3] if not set(x.name) & set("123456789")]
        readings = [
            c.Series(sensor.name.split()[0], sensor.values[test][first], colour)
            for sensor, colour in zip(today, ("ink", "class-0", "class-3"), strict=False)
        ]
        answers = [
            c.Series("true", truth[first], "reference", dashed=True),
            c.Series("predicted", predicted[first]),
        ]
        caption = "One unseen machine's readings, until it fails"
        return [
            c.Curves(days, readings, "day", caption=caption, span=6),
            c.Curves(days, answers, "day", caption=f"Its target: {task.target_name}", span=6),
        ]


PANEL = Tasks
