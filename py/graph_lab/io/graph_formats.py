"""GML, GraphML, Pajek and node-link JSON, through networkx."""

import csv
import io
import json
import re
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from ..uploads import MOST_EDGES, MOST_NODES, Upload

_DEEPEST = 40


def _gml(networkx: Any, text: str) -> Any:
    # networkx refuses a repeated edge unless it is told to expect some.
    told = re.sub(
        r"\bgraph\s*\[", "graph [ multigraph 1 ", re.sub(r"\bmultigraph\s+\d", "", text), count=1
    )
    return networkx.parse_gml(told, label=None)


def _graphml(networkx: Any, text: str) -> Any:
    return networkx.parse_graphml(re.sub(r"^\s*<\?xml[^>]*>", "", text), force_multigraph=True)


def _pajek(networkx: Any, text: str) -> Any:
    """networkx merges vertices that share a name, so it is given numbers, and the
    names come after."""
    lines = [line.strip() for line in text.splitlines() if line.strip() and line.strip()[0] != "%"]
    start = next(i for i, line in enumerate(lines) if line.lower().startswith("*vertices"))
    end = next((i for i in range(start + 1, len(lines)) if lines[i][0] == "*"), len(lines))
    size = min(int(lines[start].split()[1]), MOST_NODES + 1)
    names = {
        row[0]: row[1]
        for row in csv.reader(
            (" ".join(line.split()) for line in lines[start + 1 : end]), delimiter=" "
        )
        if row[1:]
    }
    numbered = [f"*vertices {size}", *(f"{n} {n}" for n in range(1, size + 1))]
    graph = networkx.MultiGraph(networkx.parse_pajek(numbered))
    for section in re.split(r"\n(?=\*)", "\n".join(lines[end:])) if lines[end:] else []:
        if not re.match(r"\*(edges|arcs)\b", section, re.IGNORECASE):
            raise ValueError(f"the section {section.split()[0][:20]} is not supported")
        graph.add_edges_from(networkx.parse_pajek("\n".join([*numbered, section])).edges())
    networkx.set_node_attributes(graph, names, "name")
    return graph


def _node_link(networkx: Any, text: str) -> Any:
    data = json.loads(text) | {"multigraph": True}
    return networkx.node_link_graph(data, edges="links" if "links" in data else "edges")


# How each begins, how to read it, and what marks a node or an edge.
_FORMATS: dict[str, tuple[str, Callable[[Any, str], Any], str]] = {
    "GraphML": (r"\A\s*<", _graphml, r"<(node|edge)\b"),
    "node-link JSON": (r"\A\s*\{", _node_link, r"\{"),
    "Pajek": (r"(?im)^\s*\*vertices\b", _pajek, r"\n"),
    "GML": (r"\bgraph\s*\[", _gml, r"\["),
}


def format_of(text: str) -> str | None:
    return next(
        (name for name, (start, *_) in _FORMATS.items() if re.search(start, text[:5000])), None
    )


def _check_before_parsing(file: Upload, text: str, kind: str) -> None:
    if "<!ENTITY" in text.upper():
        raise file.error("XML entity declarations are refused")
    if len(re.findall(_FORMATS[kind][2], text)) > 2 * (MOST_NODES + MOST_EDGES):
        raise file.error(f"it is over the limit of {MOST_NODES:,} nodes or {MOST_EDGES:,} edges")
    if kind == "GraphML":
        steps = (
            -1 if tag[1] == "/" else tag[-2] != "/" for tag in re.findall(r"<[^!?<>][^<>]*>", text)
        )
    else:
        steps = (
            1 if mark in "[{" else -1
            for mark in re.findall(r"[\[\]{}]", re.sub(r'"[^"\n]*"', "", text))
        )
    if max(accumulate(steps), default=0) > _DEEPEST:
        raise file.error(f"it is nested more than {_DEEPEST} deep")


def read_network(file: Upload, text: str, kind: str) -> tuple[Upload, list[tuple[str, str]], bool]:
    """The nodes as a table, the edges, and whether those are directed."""
    _check_before_parsing(file, text, kind)
    import networkx

    try:
        graph = _FORMATS[kind][1](networkx, text)
    except Exception as error:  # on a damaged file its parsers raise all kinds
        cause = " ".join(str(error).split())[:150] or "it ends too soon"
        raise file.error(f"it is not valid {kind} ({cause})") from error
    if not len(graph):
        raise file.error("it has no nodes")
    attributes = [
        {name: v for name, v in values.items() if not isinstance(v, dict | list)}
        for _, values in graph.nodes(data=True)
    ]
    table = io.StringIO()
    writer = csv.DictWriter(
        table,
        dict.fromkeys(["id", "", *(name for row in attributes for name in row)]),
        delimiter="\t",
    )
    writer.writeheader()
    writer.writerows(row | {"id": node} for node, row in zip(graph, attributes, strict=True))
    is_directed = graph.is_directed() or bool(re.search(r"(?im)^\*arcs\s+\d+\s+\d", text))
    return (
        Upload(file.name, table.getvalue().encode()),
        [(str(a), str(b)) for a, b in graph.edges()],
        is_directed,
    )
