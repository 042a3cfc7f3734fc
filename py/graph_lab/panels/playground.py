"""A small network learns points in the plane, with every neuron and weight on show."""

from collections.abc import Callable, Iterator

import numpy as np

from .. import nn
from ..errors import LabError
from ..neural import points as plane
from ..nn import Array, Random, Tensor
from .kit import own_data, training
from .kit import parameters as p
from .kit.panel import Frame, Metric, Preset
from .kit.wire import shades

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "tanh": nn.tanh,
    "relu": nn.relu,
    "leaky_relu": nn.leaky_relu,
    "sigmoid": nn.sigmoid,
    "linear": lambda x: x,
}
OPTIMISERS: dict[str, type[nn.Optimiser]] = {
    "adam": nn.Adam,
    "sgd": nn.SGD,
    "momentum": nn.Momentum,
}
GENERATED = {"dataset": list(plane.DATASETS)}
SURFACE_CELLS, MAP_CELLS = 60, 20  # a neuron's map takes every third cell of the surface
FEWEST_DRAWN = 4


def _drawn_points(name: str) -> p.Points:
    bounds = (-plane.EXTENT, plane.EXTENT)
    help = f"The {name} points of the drawn data set."
    return p.Points((), bounds, (0, 200), f"{name.title()} points", help, by_view=True)


class Settings(training.PacedSettings):
    dataset = p.Choice(
        {
            "moons": "Two moons",
            "rings": "Rings",
            "xor": "XOR",
            "spirals": "Spirals",
            "blobs": "Blobs",
            "three": "Three classes",
            "plane": "Regression: a slope",
            "hills": "Regression: hills",
            "drawn": "Draw your own",
        },
        "Data",
        "The points to learn.",
        main=True,
    )
    activation = p.Choice(
        {
            "tanh": "tanh",
            "relu": "ReLU",
            "leaky_relu": "Leaky ReLU",
            "sigmoid": "Sigmoid",
            "linear": "Linear",
        },
        "Activation",
        "The bend after each hidden layer.",
        main=True,
    )
    learning_rate = training.learning_rate(0.03, main=True)
    hidden = p.Integers(
        (8, 8), (1, 32), (0, 6), "Hidden layers", "The neurons in each, such as 4,2."
    )
    features = p.Subset(
        ("x", "y"),
        {
            "x": "x",
            "y": "y",
            "xx": "x²",
            "yy": "y²",
            "xy": "xy",
            "sin_x": "sin x",
            "sin_y": "sin y",
        },
        "Input features",
        "What the network is told about each point.",
    )
    optimiser = p.Choice(
        {"adam": "Adam", "sgd": "Gradient descent", "momentum": "Momentum"},
        "Optimiser",
        "The rule that turns gradients into steps.",
    )
    batch = p.Integer(
        50, p.whole_decades(1, 2000), "Batch size", "The points behind each step.", live=True
    )
    epochs = training.epochs(200, 10_000)
    l1 = p.Number(
        0, [0, *p.decades(0.0001, 1)], "L1 penalty", "Pulls small weights to zero.", live=True
    )
    l2 = p.Number(
        0, [0, *p.decades(0.0001, 1)], "L2 penalty", "Pulls large weights down.", live=True
    )
    dropout = p.Number(
        0,
        p.evenly(0, 0.9, 0.05),
        "Dropout",
        "The share of neurons silenced at each step.",
        live=True,
    )
    points = p.Integer(
        400, range(10, 2001, 10), "Points", "Training and test points together.", when=GENERATED
    )
    noise = p.Number(0.1, p.evenly(0, 1, 0.05), "Noise", "How far points stray.", when=GENERATED)
    test_share = p.Number(
        0.25, p.evenly(0.05, 0.95, 0.05), "Test share", "The share of points kept from training."
    )
    seed = p.seed("Chooses the first weights, the batches and the dropout.")
    data_seed = p.seed("Chooses the points, and which are held out.", "Data seed")
    show_test = p.Flag(True, "Show test points", "They are drawn with a ring.", live=True)
    discrete = p.Flag(False, "Hard boundary", "Shade by the answer, not its certainty.", live=True)
    blue = _drawn_points("blue")
    orange = _drawn_points("orange")
    green = _drawn_points("green")
    target = own_data.column("Target", "The column to predict.")
    roles = own_data.roles()
    replaced_by_file = ("dataset",)


class Playground(training.TrainingPanel):
    title = "A neural network, neuron by neuron"
    hint = "Press Train, then choose the spirals and add neurons until the network can follow them."
    declared = Settings
    core = ("nn.layers:MLP", "nn.optimisers:Optimiser.minimise", "nn.optimisers:Adam")
    takes = "a table with a target and two columns of numbers"
    settings: Settings
    model: nn.MLP
    measures = (
        Metric("epoch", "Epoch", "count"),
        Metric("train_loss", "Training loss"),
        Metric("test_loss", "Test loss"),
        Metric("train_accuracy", "Training accuracy", "share"),
        Metric("test_accuracy", "Test accuracy", "share"),
        Metric("dead_neurons", "Dead neurons", "count"),
    )
    gestures = ("set_weight",)
    presets = (
        Preset("Two moons", "Two tanh layers of 8, trained by Adam.", {}),
        Preset(
            "Plain descent",
            "One layer of 16, and every step uses all the points. It is slow, and it gets there.",
            {
                "hidden": "16",
                "optimiser": "sgd",
                "learning_rate": "0.5",
                "batch": "300",
                "epochs": "1000",
            },
        ),
        Preset(
            "Overfitting",
            "A large network memorises a few noisy points: training loss falls, test loss rises.",
            {
                "hidden": "16,16",
                "points": "120",
                "noise": "0.4",
                "test_share": "0.6",
                "epochs": "400",
            },
        ),
        Preset(
            "Dead ReLUs",
            "Large steps push neurons below zero for every point. No gradient reaches them again.",
            {"dataset": "rings", "activation": "relu", "learning_rate": "0.5", "batch": "10"},
        ),
        Preset(
            "Too high a rate",
            "Each step jumps across the valley, so the loss never settles. Lower the rate mid-run.",
            {"optimiser": "sgd", "learning_rate": "5", "batch": "10", "epochs": "500"},
        ),
        Preset(
            "Vanishing gradients",
            "Each sigmoid shrinks the gradient on its way back, so the first layers barely learn.",
            {
                "hidden": "4,4,4,4,4,4",
                "activation": "sigmoid",
                "optimiser": "sgd",
                "learning_rate": "0.5",
            },
        ),
    )

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        data_random = Random(settings.data_seed)
        if settings.files:
            from ..readers.plane import read_plane

            self.points, self.targets, self.understood = read_plane(
                self.only_file(), settings.target, settings.roles
            )
        else:
            self.points, self.targets = _points(settings, data_random)
        self.is_test = plane.split(self.targets, settings.test_share, data_random)
        self.is_regression = self.targets.dtype.kind == "f"
        self.loss = nn.squared_error if self.is_regression else nn.cross_entropy
        inputs = plane.features(self.points, settings.features)
        self.train_set = inputs[~self.is_test], self.targets[~self.is_test]
        self.test_set = inputs[self.is_test], self.targets[self.is_test]
        self.grid = plane.features(plane.grid(SURFACE_CELLS), settings.features)

        self.random = Random([settings.seed, 1])  # a stream apart from the data's
        outputs = 1 if self.is_regression else int(self.targets.max(initial=1)) + 1
        sizes = [len(settings.features), *settings.hidden, outputs]
        self.model = nn.MLP(sizes, self.random, ACTIVATIONS[settings.activation])
        self.optimiser = OPTIMISERS[settings.optimiser](self.model.parameters(), rate=0)
        self.has_data = len(self.points) >= FEWEST_DRAWN
        self.record()

    def train_epoch(self) -> Iterator[float]:
        if not self.has_data:
            raise LabError(f"Draw at least {FEWEST_DRAWN} points on the square, then train.")
        order = self.random.permutation(len(self.train_set[0]))
        inputs, targets = (part[order] for part in self.train_set)
        size = self.settings.batch
        for start in range(0, len(order), size):
            settings, batch = self.settings, slice(start, start + size)
            outputs = self.model(Tensor(inputs[batch]), settings.dropout, self.random)
            loss = self.loss(outputs, targets[batch])
            for layer in self.model.layers:
                if settings.l1:
                    loss = loss + nn.l1_penalty(layer.weight, settings.l1)
                if settings.l2:
                    loss = loss + nn.l2_penalty(layer.weight, settings.l2)
            self.optimiser.rate = settings.learning_rate
            self.optimiser.minimise(loss)
            yield float(loss.data)

    def set_weight(self, layer: int, source: int, target: int, value: float) -> None:
        """Source −1 is the bias. An edit earns a new run of epochs, to see the network recover."""
        linear = self.model.layers[layer]
        weights = linear.bias.data if source < 0 else linear.weight.data[source]
        weights[target] = min(max(value, -100), 100)
        self.counted_from = self.epoch

    def record(self) -> None:
        scores = self._scores() if self.has_data else {}
        self.curves.add(self.epoch, {name: scores[name] for name in scores if "loss" in name})

    def _scores(self) -> dict[str, float]:
        scores = {}
        for name, (inputs, targets) in {"train": self.train_set, "test": self.test_set}.items():
            outputs = self.model(Tensor(inputs))
            scores[f"{name}_loss"] = float(self.loss(outputs, targets).data)
            if not self.is_regression:
                scores[f"{name}_accuracy"] = float((outputs.data.argmax(1) == targets).mean())
        return scores

    def _dead(self) -> list[Array]:
        """In each hidden layer, the ReLUs that are silent for every training point."""
        if self.settings.activation != "relu" or not self.has_data:
            return []
        hidden = self.model.activations(Tensor(self.train_set[0]))[:-1]
        return [layer.data.max(0) == 0 for layer in hidden]

    def metrics(self) -> dict[str, float]:
        metrics = {"epoch": self.epoch, **(self._scores() if self.has_data else {})}
        if dead := self._dead():
            metrics["dead_neurons"] = int(np.concatenate(dead).sum())
        return metrics

    def summary(self) -> str:
        if not self.has_data:
            return "Choose a colour, and draw points on the square."
        inputs, targets = self.test_set
        outputs, seen = self.model(Tensor(inputs)), self.train_set[1]
        opening = f"After {self.epoch:,} epochs, on points that it never trained on, the network"
        if self.is_regression:
            error, guess = self.loss(outputs, targets).data, ((targets - seen.mean()) ** 2).mean()
            return (
                f"{opening} has a squared error of {error:.3f}. Guessing the mean has {guess:.3f}."
            )
        right = (outputs.data.argmax(1) == targets).sum()
        guessed = (targets == np.bincount(seen).argmax()).sum()
        return (
            f"{opening} gets {right} of {len(targets)} right. The commonest class gets {guessed}."
        )

    def scene(self) -> Frame:
        return {
            "points": self.points,
            "targets": self.targets.astype(float),
            "is_test": self.is_test,
            "is_regression": self.is_regression,
            "extent": plane.EXTENT,
            "sizes": [len(self.settings.features), *(len(x.bias.data) for x in self.model.layers)],
            "input_labels": [Settings.features.options[name] for name in self.settings.features],
            "surface_cells": SURFACE_CELLS,
            "map_cells": MAP_CELLS,
        }

    def frame(self) -> Frame:
        *hidden, outputs = self.model.activations(Tensor(self.grid))
        answers = (outputs.data + 1) / 2 if self.is_regression else nn.softmax(outputs).data
        layers = [self.grid, *(layer.data for layer in hidden), outputs.data]
        return {
            "surface": shades(answers),
            "maps": [_neuron_maps(layer) for layer in layers],
            "dead": self._dead(),
            "weights": [layer.weight.data for layer in self.model.layers],
            "biases": [layer.bias.data for layer in self.model.layers],
            "gradients": self._gradient_sizes(),
            "curves": self.curves.frame(),
        }

    def _gradient_sizes(self) -> list[float]:
        """Each layer's root-mean-square gradient, over the whole training set."""
        if not self.has_data:
            return []
        inputs, targets = self.train_set
        self.loss(self.model(Tensor(inputs)), targets).backward()
        grads = [layer.weight.grad for layer in self.model.layers]
        return [float(np.sqrt((grad * grad).mean())) for grad in grads if grad is not None]


def _points(settings: Settings, random: Random) -> tuple[Array, Array]:
    if settings.dataset != "drawn":
        return plane.sample(settings.dataset, settings.points, settings.noise, random)
    classes = settings.blue, settings.orange, settings.green
    points = np.array([point for drawn in classes for point in drawn]).reshape(-1, 2)
    return points, np.repeat(np.arange(3), [len(drawn) for drawn in classes])


def _neuron_maps(layer: Array) -> Array:
    """[neuron, row, column], with zero in the middle of the colour scale."""
    maps = layer.T.reshape(-1, SURFACE_CELLS, SURFACE_CELLS)[:, 1::3, 1::3]
    return shades(maps / np.abs(maps).max((1, 2), keepdims=True, initial=1), -1, 1)


PANEL = Playground
