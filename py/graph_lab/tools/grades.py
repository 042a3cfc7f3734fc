"""Students' exported progress as one table. `site/course/progress-file.ts` has the format."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import LabError
from ..kit.export import spreadsheet
from .headless import read_upload

_ABOUT = ("name", "file", "course", "exported")
_TOTALS = ("done", "out_of", "quizzes_done", "exercises_done", "first_try", "solutions_seen")


class Answer(NamedTuple):
    kind: str
    done: bool
    tries: int
    saw_solution: bool


class Student(NamedTuple):
    about: tuple[str, ...]
    items: list[str]
    answers: dict[str, Answer]

    def totals(self) -> list[int]:
        marked = [self.answers[item] for item in self.items if item in self.answers]
        done = [answer for answer in marked if answer.done]
        quizzes = sum(answer.kind == "quiz" for answer in done)
        first_try = sum(answer.tries == 1 for answer in done)
        peeked = sum(answer.saw_solution for answer in marked)
        return [len(done), len(self.items), quizzes, len(done) - quizzes, first_try, peeked]

    def mark(self, item: str) -> int | str:
        answer = self.answers.get(item)
        return int(answer.done) if answer and answer.tries else ""


def read_progress(path: Path) -> Student:
    upload = read_upload(path)
    try:
        file = json.loads(upload.content)
        if file["format"] != "graph-lab-progress":
            raise ValueError
        if file["version"] == 1:
            answers = {
                item: Answer(a["kind"], a["done"] is True, int(a["tries"]), "sawSolution" in a)
                for item, a in file["answers"].items()
            }
            about = (file["name"], path.as_posix(), file["course"], file["exported"])
            items = list(dict.fromkeys(map(str, file["items"])))
            return Student(tuple(map(str, about)), items, answers)
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        raise upload.error("it is not exported progress, or it is damaged") from None
    raise upload.error("it needs a newer release of the lab")


def write_grades(paths: Sequence[Path], out: Path | None) -> None:
    """One row for each file. If any cannot be read, all such are named, and nothing is written."""
    files = [file for p in paths for file in (sorted(p.rglob("*.json")) if p.is_dir() else [p])]
    students, faults = [], []
    for file in dict.fromkeys(files):
        try:
            students.append(read_progress(file))
        except LabError as error:
            faults.append(str(error))
    if faults or not students:
        raise LabError(" ".join(faults) or "there are no .json files there")
    items = list(dict.fromkeys(item for student in students for item in student.items))
    rows = ([*s.about, *s.totals(), *map(s.mark, items)] for s in students)
    table = spreadsheet([[*_ABOUT, *_TOTALS, *items], *rows])
    if out is None:
        sys.stdout.buffer.write(table.encode(errors="replace"))
    elif out.exists():
        raise LabError(f"{out} is there already; move it, or choose another name")
    else:
        out.write_bytes(table.encode("utf-8-sig", "replace"))
