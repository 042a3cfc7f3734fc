"""Requests to an assistant, with what the person really wants and checks that code can make."""

import re
from typing import NamedTuple


class Constraint(NamedTuple):
    label: str
    pattern: str
    wanted: bool = True

    def holds(self, text: str) -> bool:
        return bool(re.search(self.pattern, text, re.IGNORECASE)) == self.wanted


class Task(NamedTuple):
    label: str
    request: str
    intent: str  # in the person's own voice; the assistant is never shown it
    constraints: tuple[Constraint, ...]
    is_vague: bool = True


def _clear(label: str, request: str, *constraints: Constraint) -> Task:
    return Task(label, request, f"I want only this: {request}", constraints, is_vague=False)


TASKS = {
    "poem": Task(
        "A poem",
        "Write me a short poem.",
        "I want a four-line birthday poem for my grandmother Rosa, who loves her garden.",
        (Constraint("names Rosa", r"\brosa\b"), Constraint("mentions a garden", "garden")),
    ),
    "recipe": Task(
        "A recipe",
        "Give me a quick recipe.",
        "I want a quick lentil soup, with no meat and no nuts.",
        (
            Constraint("uses lentils", "lentil"),
            Constraint("has no meat", r"chicken|beef|pork|bacon|sausage|turkey|\bham\b", False),
            Constraint("has no nuts", r"peanut|walnut|almond|cashew|pecan|pine nut", False),
        ),
    ),
    "post": Task(
        "A post",
        "Write a short post about my news.",
        "I want a two-sentence post saying that my bakery opens on Saturday.",
        (Constraint("mentions the bakery", "bakery"), Constraint("says Saturday", "saturday")),
    ),
    "explanation": Task(
        "An explanation",
        "Explain trees to me.",
        "I want a short explanation of the tree data structure in programming, "
        "with nodes and a root.",
        (Constraint("speaks of nodes", r"\bnodes?\b"), Constraint("names the root", r"\broot\b")),
    ),
    "spelling": _clear(
        "A spelling fix",
        "Fix the spelling: I recieved your mesage yesterday.",
        Constraint("has the right sentence", "received your message yesterday"),
    ),
    "capital": _clear(
        "A capital", "What is the capital of Portugal?", Constraint("says Lisbon", "lisbon")
    ),
    "translation": _clear(
        "A translation", 'Translate "thank you" into French.', Constraint("says merci", "merci")
    ),
    "sum": _clear(
        "A conversion",
        "How many minutes are there in three hours?",
        Constraint("says 180", r"\b180\b"),
    ),
}
