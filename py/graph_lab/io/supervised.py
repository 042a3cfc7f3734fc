"""A table as a supervised task: a target, and features that do not give it away."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..tabular.task import Feature, Task
from ..uploads import Preview, Upload, chosen_roles
from .table import Column, Table, simple

ROLES = ("target", "number", "category", "group", "ignored")
MOST_CLASSES, FEWEST_ROWS = 50, 10
_TARGETS = (
    "target",
    "label",
    "class",
    "outcome",
    "species",
    "machine failure",
    "failure",
    "position",
)
_IDENTIFIER = re.compile(r"(^| )(id|uid|uuid|udi|index|serial)$")


class Understood(NamedTuple):
    task: Task
    preview: Preview


def is_identifier(column: Column) -> bool:
    if _IDENTIFIER.search(simple(column.name)):
        return True
    if len(column.distinct) <= max(0.9 * len(column.cells), 10):
        return False
    return not column.is_numeric or (
        all(map(str.isdigit, column.cells)) and bool((np.diff(column.numbers) == 1).all())
    )


def _is_classes(column: Column) -> bool:
    return not column.is_numeric or (
        len(column.distinct) <= 10 and not np.nansum(column.numbers % 1)
    )


def _leak(column: Column, target: Column) -> str:
    """Why a column looks like a consequence of the target, and not a clue to it."""
    both = column.present & target.present
    if both.sum() < 20:
        return ""
    if not _is_classes(target):
        values = (
            np.stack([column.numbers[both], target.numbers[both]]) if column.is_numeric else None
        )
        copies = (
            values is not None and values.std(1).all() and abs(np.corrcoef(values)[0, 1]) > 0.9999
        )
        return "it is the target in other units" if copies else ""
    if len(column.distinct) > MOST_CLASSES:
        return ""
    (names, classes), (kinds, codes) = target.categories, column.categories
    counts = np.zeros((len(kinds), len(names)))
    np.add.at(counts, (codes[both], classes[both]), 1)
    if ((counts > 0).sum(1) <= 1).all() and len(kinds) <= len(names):
        return "it is the target under other names"
    rare = counts.sum(0) < 0.15 * both.sum()
    decisive = (counts.max(1) >= 10) & (counts.max(1) == counts.sum(1)) & rare[counts.argmax(1)]
    if len(kinds) == 2 and decisive.any():
        kind = decisive.argmax()
        return (
            f"whenever it is {kinds[kind]}, the target has its rare value "
            f"{names[counts[kind].argmax()]}"
        )
    return ""


def _guesses(table: Table, target: Column) -> dict[Column, tuple[str, str]]:
    guesses = {}
    for column in table.columns:
        if column is target:
            guesses[column] = "target", ""
        elif is_identifier(column):
            guesses[column] = "ignored", "an identifier"
        elif len(column.distinct) < 2:
            guesses[column] = "ignored", "it never varies"
        elif cause := _leak(column, target):
            guesses[column] = "ignored", f"a likely label leak: {cause}"
        else:
            guesses[column] = "number" if column.is_numeric else "category", ""
    # Flags of one family are usually recorded together, after the event.
    for before, last, column in zip(
        table.columns, table.columns[1:], table.columns[2:], strict=False
    ):
        follows_leaks = all("leak" in guesses[other][1] for other in (before, last))
        if (
            follows_leaks
            and guesses[column][1] == ""
            and column is not target
            and set(column.distinct) == set(last.distinct)
        ):
            guesses[column] = (
                "ignored",
                "a likely label leak: it is one of a row of flags that leak",
            )
    return guesses


@lru_cache(maxsize=2)
def _table(file: Upload) -> Table:
    return Table(file)


@lru_cache(maxsize=2)
def read_task(file: Upload, target_name: str, roles: str) -> Understood:
    table, chosen = _table(file), chosen_roles(roles)
    preview = table.preview(*ROLES)
    picked = next((name for name, role in chosen.items() if role == "target"), target_name)
    usable = [column for column in table.columns if not is_identifier(column)] or table.columns
    target = table.named(picked) if picked else table.find(*_TARGETS) or usable[-1]
    if _is_classes(target) and not 2 <= len(target.distinct) <= MOST_CLASSES:
        kinds = f"{len(target.distinct):,} different values"
        raise file.error(
            f"the target {target.name} has {kinds}; choose one with 2 to {MOST_CLASSES}, "
            "or with numbers"
        )
    by_role = table.assign(_guesses(table, target), chosen, preview)
    target = table.one(by_role, "target")
    kept = target.present
    preview.facts.append(f"The target is {target.name}.")
    preview.count(int((~kept).sum()), "Rows dropped because they have no target")
    preview.facts += [
        f"{c['name']} is left out: {c['why']}."
        for c in preview.columns
        if c["role"] == "ignored" and c["why"]
    ]
    features = [Feature(column.name, column.numbers[kept]) for column in by_role["number"]]
    features += [Feature(column.name, column.categories[1][kept]) for column in by_role["category"]]
    if not features or kept.sum() < FEWEST_ROWS:
        raise file.error(
            f"it needs at least {FEWEST_ROWS} rows with a target, and one column to learn from"
        )
    used = by_role["number"] + by_role["category"]
    preview.count(
        sum(int((~column.present[kept]).sum()) for column in used),
        "Missing values, filled from the training rows",
    )
    groups: Array | None = None
    if by_role["group"]:
        groups = table.one(by_role, "group").categories[1][kept] + 1
        if len(set(groups.tolist())) < 2:
            raise file.error("the group column needs at least two groups")
    names, values = target.categories if _is_classes(target) else ([], target.numbers)
    return Understood(Task(target.name, features, values[kept], tuple(names), groups), preview)
