"""Delimited text, as people and spreadsheets save it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np

from ..arrays import Array
from ..errors import LabError
from ..uploads import MOST_BYTES, MOST_ROWS, Preview, Upload

MOST_COLUMNS = 5000
_MISSING = {"", "na", "n/a", "nan", "null", "?", "-", "#n/a"}
_TOTALS = ("total", "totals", "grand total")
_NUMBER = re.compile(r"[-+−]?(\d[\d.,' \u00a0\u202f]*|[.,]\d+)(e[-+]?\d+)?%?", re.IGNORECASE)
_THOUSANDS = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ",."}
_TIDY = str.maketrans("−", "-", "' \u00a0\u202f%")
csv.field_size_limit(MOST_BYTES)


def simple(name: str) -> str:
    """A name as it is compared: whatever its case, and its spaces or underscores."""
    return re.sub(r"[\s_]+", " ", name.casefold()).strip()


@dataclass(eq=False)
class Column:
    name: str
    cells: list[str]
    table: "Table"

    @cached_property
    def distinct(self) -> list[str]:
        return [cell for cell in dict.fromkeys(self.cells) if cell.lower() not in _MISSING]

    @cached_property
    def present(self) -> Array:
        known = set(self.distinct)
        return np.array([cell in known for cell in self.cells], bool)

    @cached_property
    def is_numeric(self) -> bool:
        """A few strays do not make a column text. They are reported when it is read."""
        sample = [
            cell for cell in self.cells[:2000] if cell.lower() not in _MISSING
        ] or self.distinct
        return sum(bool(_NUMBER.fullmatch(cell)) for cell in sample) > 0.9 * len(sample)

    def fault(self, cell: str, cause: str) -> LabError:
        line = self.table.lines[self.cells.index(cell)]
        return self.table.file.error(f"“{cell[:40]}” in column {self.name[:40]} {cause}", line)

    def as_ids(self, noun: str) -> dict[str, int]:
        """Each id's row. An empty or repeated one is refused."""
        rows: dict[str, int] = {}
        for line, name in zip(self.table.lines, self.cells, strict=True):
            if name in rows or not name:
                cause = f"each {noun} needs an id of its own, but this is “{name[:40]}”"
                raise self.table.file.error(cause, line)
            rows[name] = len(rows)
        return rows

    def _decimal_mark(self) -> str:
        for column in [self, *self.table.columns]:  # its own cells know best
            if mark := column.evident_mark:
                return mark
        if doubtful := next((cell for cell in self.distinct if "," in cell), None):
            if self.table.delimiter != ";":
                raise self.fault(
                    doubtful,
                    "may have a decimal comma or a thousands one; save it without the comma",
                )
            return ","
        return "."

    @cached_property
    def evident_mark(self) -> str:
        """The decimal mark, if some cell can be read in only one way."""
        for cell in self.distinct if self.is_numeric else []:
            marks, bare = re.findall("[.,]", cell), cell.translate(_TIDY)
            if len(marks) > 1 and len(set(marks)) == 1:
                return "," if marks[0] == "." else "."
            if marks and not _THOUSANDS[marks[-1]].fullmatch(bare):
                return marks[-1]
        return ""

    @cached_property
    def numbers(self) -> Array:
        """NaN where a cell is missing."""
        decimal = self._decimal_mark()
        grouping = "," if decimal == "." else "."
        values = {}
        for cell in self.distinct:
            whole, point, fraction = cell.translate(_TIDY).partition(decimal)
            if _THOUSANDS[grouping].fullmatch(whole):
                whole = whole.replace(grouping, "")
            try:
                values[cell] = float(whole + "." * bool(point) + fraction)
            except ValueError:
                raise self.fault(cell, "is not a number") from None
            if not abs(values[cell]) < 1e100:
                raise self.fault(cell, "is too large")
        return np.array([values.get(cell, np.nan) for cell in self.cells])

    @cached_property
    def categories(self) -> tuple[list[str], Array]:
        """The kinds in sorted order, and each row's, or −1. Letter case makes no new kind."""
        spelled = {cell.casefold(): cell for cell in reversed(self.distinct)}
        kinds = sorted(spelled, key=lambda kind: (len(kind) * self.is_numeric, kind))
        code = {kind: index for index, kind in enumerate(kinds)}
        return [spelled[kind] for kind in kinds], np.array(
            [code.get(c.casefold(), -1) for c in self.cells]
        )


class Table:
    def __init__(
        self, file: Upload, headings: Collection[str] | None = None, most_rows: int = MOST_ROWS
    ) -> None:
        """A first row of words is the header. With `headings`, it must also hold one of those."""
        self.file, text = file, file.text()
        self.delimiter = _delimiter(text)
        try:
            rows = list(islice(_rows(text, self.delimiter), most_rows + 60))
        except csv.Error as error:
            raise file.error(f"it is not a table ({error})") from error
        if not rows:
            raise file.error("it is empty")
        start, width = _start([cells for _, cells in rows[:60]])
        headed = (
            at
            for at, (_, cells) in enumerate(rows[:10])
            if len(set(map(simple, cells)) & set(headings or ())) > 1
        )
        start = next(headed, start)  # a title with a comma in it looks like an edge
        first = rows[start][1][:width]
        has_words = any(cell and not _NUMBER.fullmatch(cell) for cell in first)
        if headings is None:
            self.has_header = (
                has_words and sum(bool(_NUMBER.fullmatch(c)) for c in first) <= width // 2
            )
        else:
            below = [cells[0] for _, cells in rows[start + 1 : start + 20]]
            over_numbers = not _NUMBER.fullmatch(first[0]) and all(
                map(_NUMBER.fullmatch, below or ["x"])
            )
            self.has_header = any(simple(cell) in headings for cell in first) or over_numbers
        self.titles, body = start, rows[start + self.has_header :]
        if len(body) > most_rows or width > MOST_COLUMNS:
            raise file.error(
                f"it is over the limit of {most_rows:,} rows or {MOST_COLUMNS:,} columns"
            )
        self.has_totals = bool(body) and simple(body[-1][1][0]).rstrip(":") in _TOTALS
        body = body[: len(body) - self.has_totals]
        if not body:
            raise file.error("it has a header, but no rows")
        for line, cells in body:
            if any(cells[width:]):
                raise file.error(
                    f"it has {len(cells)} cells, but the table has {width} columns", line
                )
        self.lines, self.short_rows = (
            [line for line, _ in body],
            sum(len(cells) < width for _, cells in body),
        )
        filled = zip(*((cells + [""] * width)[:width] for _, cells in body), strict=True)
        self.columns: list[Column] = []
        for index, column_cells in enumerate(filled):
            name = (first[index : index + 1] or [""])[0] if self.has_header else ""
            if name or any(column_cells):
                name = name or f"column {index + 1}"
                self.columns.append(
                    Column(
                        f"{name} ({index + 1})" if self.find(name) else name,
                        list(column_cells),
                        self,
                    )
                )

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, *names: str) -> Column | None:
        by_name = {simple(column.name): column for column in self.columns}
        return next((by_name[simple(name)] for name in names if simple(name) in by_name), None)

    def named(self, name: str) -> Column:
        if not (column := self.find(name)):
            known = ", ".join(column.name for column in self.columns[:20])
            raise self.file.error(f"it has no column “{name[:40]}”. Its columns are {known}")
        return column

    def preview(self, *roles: str) -> Preview:
        preview = Preview(
            [f"{self.file.name}: {len(self):,} rows, {len(self.columns):,} columns."], roles
        )
        preview.count(self.has_totals, "Rows of totals skipped")
        preview.count(self.titles, "Lines skipped above the table")
        preview.count(self.short_rows, "Rows that end early, whose other cells count as missing")
        return preview

    def assign(
        self, guesses: Mapping[Column, tuple[str, str]], chosen: Mapping[str, str], preview: Preview
    ) -> dict[str, list[Column]]:
        """The columns of each role: as guessed, with a reason, except where the reader chose."""
        decided = dict(guesses)
        for name, role in chosen.items():
            if role not in preview.roles:
                raise LabError(
                    f"A role must be one of {', '.join(preview.roles)}, not “{role[:40]}”."
                )
            decided[self.named(name)] = role, "your choice"
        by_role: dict[str, list[Column]] = {role: [] for role in preview.roles}
        for column in self.columns:
            role, why = decided.get(column, ("ignored", ""))
            by_role[role].append(column)
            examples = [cell[:30] for cell in column.cells[:3]]
            preview.columns.append(
                {"name": column.name, "role": role, "why": why, "examples": examples}
            )
        return by_role

    def one(self, by_role: Mapping[str, list[Column]], role: str) -> Column:
        """The column with a role that only one can have."""
        if len(by_role[role]) != 1:
            raise self.file.error(
                f"one column must have the role {role}, but {len(by_role[role])} have"
            )
        return by_role[role][0]


@lru_cache(maxsize=2)
def read_rows(file: Upload) -> tuple[list[str], list[tuple[str, ...]], Preview]:
    """The header, and every row as text, in which a missing value is empty."""
    table = Table(file)
    columns = (
        [cell * known for cell, known in zip(column.cells, column.present.tolist(), strict=True)]
        for column in table.columns
    )
    return [c.name for c in table.columns], list(zip(*columns, strict=True)), table.preview()


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds something, with its line. Comments count only above the table."""
    source = io.StringIO(text.replace("\t", " ") if delimiter == " " else text, newline=None)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    at_top = True
    for row in reader:
        cells = [cell.strip() for cell in row if cell or delimiter != " "]
        is_comment = at_top and re.match(
            r"[#%]( |$)|sep=", " ".join(cells) if delimiter == " " else row[0] if row else ""
        )
        if any(cells) and not is_comment and not cells[0].startswith("```"):  # pasted from a chat
            at_top = False
            yield reader.line_num, cells


def _start(rows: list[list[str]]) -> tuple[int, int]:
    """The table's first row, below any titles, and its width."""
    width = Counter(map(len, reversed(rows))).most_common(1)[0][0]
    filled = [sum(map(bool, cells)) for cells in rows]
    usual = sorted(filled)[len(filled) // 2]
    start = next(
        i
        for i, n in enumerate(filled)
        if n >= min(usual, max(2, usual / 2)) and len(rows[i]) >= min(width, usual)
    )
    return start, max(width, len(rows[start]) if filled[start] == len(rows[start]) else 0)


def _delimiter(text: str) -> str:
    """The one that cuts most rows into the same number of cells. Of equals, the rarer in prose."""

    def agreement(delimiter: str) -> float:
        try:
            widths = [len(cells) for _, cells in islice(_rows(text[:200_000], delimiter), 60)]
        except csv.Error:
            return 0
        width, count = Counter(widths or [0]).most_common(1)[0]
        return (count / len(widths) if width > 1 else 0) * (0.6 if delimiter == " " else 1)

    best = max("\t;,| ", key=agreement)
    return best if agreement(best) > 0.3 else ","
