"""A table beside the graph that its shared values make."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ..datasets import players
from ..errors import LabError
from ..graphs.layout import force_layout
from ..kit import controls as p
from ..kit import settings as kit
from ..kit.panel import Action, Frame, Metric, Panel, Preset, Work
from ..tabular.linking import count_components, link
from ..uploads import unquote

ROWS_SHOWN = 60


class Settings(kit.Settings):
    projection = p.Flag(
        False, "Link rows directly", "Join rows that share a value, with no node for it.", main=True
    )
    columns = p.Text(
        "",
        2000,
        "Columns",
        "Those whose values become nodes, separated by commas, or none. If empty, the lab "
        "picks two.",
        by_view=True,
    )
    label = p.Text(
        "",
        200,
        "Label",
        "The column that gcn is to predict. If empty, the lab picks one.",
        by_view=True,
    )
    cells = p.Table(
        players.TABLE, ROWS_SHOWN + 1, "Table", "Its rows, the header first.", by_view=True
    )


def _as_csv(rows: Iterable[Sequence[object]]) -> str:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


class TableGraph(Panel):
    title = "From a table to a graph"
    hint = (
        "The players are as in the 2022–23 season. Edit a cell, or change which "
        "columns become nodes."
    )
    declared = Settings
    core = ("tabular.linking:link",)
    settings: Settings
    takes = "a table, as CSV or TSV, whose first column names the rows"
    measures = (
        Metric("rows", "Rows", "count"),
        Metric("nodes", "Nodes", "count"),
        Metric("edges", "Edges", "count"),
        Metric("components", "Separate pieces", "count"),
    )
    actions = (
        Action("run", "Build"),
        Action("to_passing", "Send to message passing"),
        Action("to_gcn", "Send to the GCN"),
    )
    gestures = ("to_passing", "to_gcn")
    presets = (
        Preset("Clubs and countries", "Two columns are enough to join everyone.", {}),
        Preset(
            "Clubs alone",
            "With one column, the graph falls into a piece for each value.",
            {"columns": "club"},
        ),
        Preset(
            "Player to player",
            "Each shared value becomes a clique, and the reason for a link is lost.",
            {"projection": "true"},
        ),
    )
    finished = True  # the graph is built as soon as anything changes

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.header, *self.rows = settings.cells
        if settings.files:
            from ..io.table import read_rows

            header, rows, self.understood = read_rows(self.only_file())
            if settings.cells == players.TABLE:  # until the reader edits it
                self.header, self.rows = tuple(header), rows
        shared = [
            c
            for c in range(1, len(self.header))
            if len({row[c] for row in self.rows}) < len(self.rows)
        ]
        asked = [] if settings.columns.strip().lower() == "none" else settings.columns.split(",")
        self.columns = (
            sorted(set(map(self._place, asked))) if settings.columns.strip() else shared[:2]
        )
        # A column that is in the graph would give its own answer away.
        free = [c for c in shared if c not in self.columns]
        self.label_choices = [c for c in free if 2 <= len({row[c] for row in self.rows}) <= 50]
        self.label = self._place(settings.label) if settings.label else None
        if self.label not in self.label_choices:
            self.label = min(
                self.label_choices, key=lambda c: len({row[c] for row in self.rows}), default=None
            )
        self.linked = link(self.rows, self.columns, settings.projection)

    def _place(self, name: str) -> int:
        names = [heading.casefold() for heading in self.header]
        if (wanted := unquote(name).strip().casefold()) not in names:
            raise LabError(f"The table has no column {kit.no_such(wanted, self.header)}")
        return names.index(wanted)

    def run(self) -> Work:
        yield 0

    def _files(self) -> Iterator[tuple[str, str]]:
        yield (
            "edges.csv",
            _as_csv([("source", "target"), *self.linked.graph.edge_index.undirected.tolist()]),
        )
        labels = [row[self.label] for row in self.rows] if self.label else []
        labels += [""] * (self.linked.graph.num_nodes - len(labels))
        rows = zip(range(len(labels)), self.linked.names, labels, strict=True)
        yield "nodes.csv", _as_csv([("id", "name", "label"), *rows])

    def to_passing(self) -> None:
        self.outbox["handover"] = {"panel": "message-passing", "files": list(self._files())}

    def to_gcn(self) -> None:
        self.outbox["handover"] = {"panel": "gcn", "files": list(self._files())}

    @cached_property
    def pieces(self) -> int:
        return count_components(self.linked.graph)

    def metrics(self) -> dict[str, float]:
        graph = self.linked.graph
        return {
            "rows": len(self.rows),
            "nodes": graph.num_nodes,
            "edges": len(graph.edge_index.undirected),
            "components": self.pieces,
        }

    def summary(self) -> str:
        through = " and ".join(self.header[column] for column in self.columns) or "nothing"
        pieces = self.pieces
        return (
            f"Linked through {through}, the {len(self.rows):,} rows form "
            f"{'one piece' if pieces == 1 else f'{pieces:,} pieces'}."
        )

    def scene(self) -> Frame:
        graph = self.linked.graph
        return {
            "positions": force_layout(graph),
            "edges": graph.edge_index.undirected,
            "names": self.linked.names[: 3 * ROWS_SHOWN],
            "origins": self.linked.columns,
            "header": self.header,
            "rows": self.rows[:ROWS_SHOWN],
            "is_whole": len(self.rows) <= ROWS_SHOWN,
            "columns": self.columns,
            "label": self.label,
            "label_choices": self.label_choices,
        }

    def frame(self) -> Frame:
        return {}


PANEL = TableGraph
