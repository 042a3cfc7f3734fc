"""Marks an answer to an exercise as the page would, so that a build can try each solution."""

import asyncio
import json
from collections.abc import Mapping

from ....errors import LabError
from ....kit.goal import conditions_met
from ....live import cell
from .course import Course
from .questions import Exercise, FunctionExercise, GoalExercise, NumberExercise
from .runs import finish


def _reaches(course: Course, goal: GoalExercise, settings: Mapping[str, object]) -> bool:
    panel = finish(course, course.set_up(goal.panel, {**goal.start, **settings}))
    try:
        return all(conditions_met(panel, [condition.check for condition in goal.conditions]))
    except (SyntaxError, AttributeError, TypeError) as error:
        raise LabError(f"a condition cannot be checked ({error}).") from error


def _fault(exercise: FunctionExercise, code: str) -> str:
    outcome = asyncio.run(cell.run(code, exercise.tests, "", lambda kind, content: None))
    return json.loads(outcome).get("message", "")


def verify(course: Course, exercise: Exercise) -> None:
    """The solution must pass. Every wrong answer must fail, and so must doing nothing."""
    fault, passed = "", []
    if isinstance(exercise, NumberExercise):
        answer = exercise.value
        passed = [abs(slip.value - answer) <= exercise.tolerance for slip in exercise.wrong]
    elif isinstance(exercise, GoalExercise):
        fault = "" if _reaches(course, exercise, exercise.solution) else "It misses a condition."
        passed = [_reaches(course, exercise, settings) for settings in [{}, *exercise.wrong]]
    elif isinstance(exercise, FunctionExercise):
        fault = _fault(exercise, exercise.solution)
        passed = [not _fault(exercise, code) for code in [exercise.start, *exercise.wrong]]
    if fault:
        raise LabError(f"the solution of “{exercise.title}” does not pass. {fault}")
    if any(passed):
        raise LabError(f"“{exercise.title}” is passed by its start, or by a wrong answer.")
