"""Quizzes, predictions and the three kinds of exercise, as a chapter declares them."""

import hashlib
import math
from dataclasses import dataclass, field
from typing import ClassVar

from ....errors import LabError


@dataclass(kw_only=True)
class Question:
    kind: ClassVar[str]  # its fence's name in a chapter
    question: str
    id: str = ""  # progress is kept under it

    def __post_init__(self) -> None:
        self.id = self.id or hashlib.sha256(self.question.encode()).hexdigest()[:8]


@dataclass
class Option:
    text: str
    why: str
    right: bool = False


@dataclass(kw_only=True)
class Quiz(Question):
    kind = "quiz"
    options: list[Option]

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.options) < 2 or sum(option.right for option in self.options) != 1:
            raise LabError(
                f"“{self.question}” needs two or more options, and one with right = true."
            )


@dataclass(kw_only=True)
class Prediction(Question):
    """It is not marked. The reader commits to a guess, and only then sees what happens."""

    kind = "predict"
    options: list[str]
    reveal: str


@dataclass(kw_only=True)
class Exercise(Question):
    title: str
    hints: list[str] = field(default_factory=list)
    explanation: str = ""  # shown with the solution


@dataclass
class Slip:
    working: str
    why: str

    @property
    def value(self) -> float:
        return calculate(self.working)


@dataclass(kw_only=True)
class NumberExercise(Exercise):
    kind = "number"
    solution: str  # a Python expression, with the names of `math`
    tolerance: float = 0.005
    wrong: list[Slip] = field(default_factory=list)

    @property
    def value(self) -> float:
        return calculate(self.solution)


@dataclass
class Condition:
    text: str
    check: str


@dataclass(kw_only=True)
class GoalExercise(Exercise):
    kind = "goal"
    panel: str
    conditions: list[Condition]
    solution: dict[str, object]  # settings, on top of `start`
    start: dict[str, object] = field(default_factory=dict)
    wrong: list[dict[str, object]] = field(default_factory=list)


@dataclass(kw_only=True)
class FunctionExercise(Exercise):
    kind = "function"
    start: str
    tests: str
    solution: str
    wrong: list[str] = field(default_factory=list)


KINDS = {
    kind.kind: kind for kind in (Quiz, Prediction, NumberExercise, GoalExercise, FunctionExercise)
}


def calculate(working: str) -> float:
    try:
        return float(eval(working, dict(vars(math))))
    except Exception as error:
        raise LabError(f"“{working}” does not work out to a number ({error}).") from error
