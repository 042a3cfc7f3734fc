"""Entities and relations, with optional queries and answers."""

import re
from collections import Counter
from functools import lru_cache

from ..arrays import Random
from ..errors import LabError
from ..retrieval.collection import MOST_TOOLS, Collection, tools_for
from ..retrieval.knowledge import Entity, KnowledgeBase, Query
from ..uploads import MOST_EDGES, MOST_NODES, Preview, Upload
from .table import Column, Table

SPLITS = ("train", "validation", "test")
_NEEDED = {
    "queries": (("query", "question"), ("answers", "answer", "answer ids")),
    "relations": (
        ("source", "head", "subject", "from"),
        ("relation", "predicate", "type"),
        ("target", "tail", "object", "to"),
    ),
    "entities": (("id",), ("type", "kind")),
}
_GENERATED = 150
_MOST_SCORES = 5_000_000  # queries × tools × items in one split, which bounds the memory


def _sorted_out(
    files: tuple[Upload, ...], preview: Preview
) -> dict[str, tuple[Table, list[Column]]]:
    tables = {}
    for table in (Table(file, most_rows=MOST_EDGES) for file in files):
        found = {
            kind: [c for names in needed if (c := table.find(*names))]
            for kind, needed in _NEEDED.items()
        }
        kind = next((kind for kind in found if len(found[kind]) == len(_NEEDED[kind])), None)
        if not kind:
            raise table.file.error(
                "it needs the columns id and type, or source, relation and target, or "
                "query and answers"
            )
        if kind in tables:
            raise table.file.error(f"it is a second file of {kind}")
        tables[kind] = table, found[kind]
        preview.facts.append(f"{table.file.name}: {len(table):,} {kind}.")
    if missing := {"entities", "relations"} - set(tables):
        raise LabError(
            f"The file of {min(missing)} is missing. Give entities and relations together."
        )
    return tables


def _generated(base: KnowledgeBase, random: Random) -> list[Query]:
    """Two words of an item's text, and the name of something that it is linked to."""
    queries, first_hops = [], [path for path in base.paths() if len(path) == 1]
    for place in random.permutation(len(base.items))[:_GENERATED].tolist():
        words = sorted(set(re.findall(r"\w{5,}", base.item(place).text.lower())))
        linked = [walk[-1] for path in first_hops for walk in base.walks(base.items[place], path)]
        parts = [words[i] for i in random.permutation(len(words))[:2]]
        parts += [base.entities[linked[random.randint(len(linked))]].name] if linked else []
        queries += [Query(", ".join(parts), (place,))] * bool(parts)
    return queries


def _given(table: Table, columns: list[Column], places: dict[str, int]) -> list[Query]:
    queries = []
    for line, text, cell in zip(table.lines, columns[0].cells, columns[1].cells, strict=True):
        answers = (
            [cell] if cell in places else [answer.strip() for answer in re.split(r"[;|,]", cell)]
        )
        if unknown := [answer for answer in answers if answer not in places]:
            raise table.file.error(f"the answer “{unknown[0][:40]}” is not the id of an item", line)
        queries.append(Query(text, tuple(sorted({places[answer] for answer in answers}))))
    return queries


def _split(queries: list[Query], column: Column | None, random: Random) -> dict[str, list[Query]]:
    if not column:  # one query asked twice must not be on both sides
        texts = list(dict.fromkeys(query.text for query in queries))
        part = dict(zip(texts, random.permutation(len(texts)) % 3, strict=True))
        return {
            name: [q for q in queries if part[q.text] == index] for index, name in enumerate(SPLITS)
        }
    for cell in dict.fromkeys(column.cells):
        if cell.lower()[:3] not in ("tra", "val", "tes"):
            raise column.fault(cell, "is not train, validation or test")
    pairs = list(zip(queries, column.cells, strict=True))
    return {
        name: [query for query, cell in pairs if cell.lower()[:3] == name[:3]] for name in SPLITS
    }


@lru_cache(maxsize=2)
def read_collection(
    files: tuple[Upload, ...], item_type: str, seed: int
) -> tuple[Collection, Preview]:
    preview, random = Preview(), Random([seed, 8])
    tables = _sorted_out(files, preview)
    table, (ids, types) = tables["entities"]
    if len(table) > MOST_NODES:
        raise table.file.error(f"it is over the limit of {MOST_NODES:,} entities")
    index = ids.as_ids("entity")
    names, texts = table.find("name", "title") or ids, table.find("text", "description")
    cells = zip(types.cells, names.cells, texts.cells if texts else names.cells, strict=True)
    entities = [Entity(kind.casefold(), name, text) for kind, name, text in cells]
    triples = list(zip(*(column.cells for column in tables["relations"][1]), strict=True))
    relations = [
        (index[a], kind, index[b]) for a, kind, b in triples if a in index and b in index and kind
    ]
    preview.count(
        len(triples) - len(relations), "Relations dropped because they name an unknown entity"
    )
    kinds = Counter(entity.type for entity in entities if entity.text) or Counter(
        e.type for e in entities
    )
    base = KnowledgeBase(
        entities, relations, item_type := item_type.casefold() or kinds.most_common(1)[0][0]
    )
    if len(base.items) < 3:
        raise table.file.error(f"it has fewer than three entities of the type “{item_type[:40]}”")
    tools = tools_for(base)
    preview.facts.append(
        f"The search returns the {len(base.items):,} entities of the type {item_type}."
    )
    preview.count(max(len(tools) - MOST_TOOLS, 0), "Longer paths that get no tool")
    if "queries" in tables:
        places = {ids.cells[entity]: place for place, entity in enumerate(base.items)}
        splits = _split(
            _given(*tables["queries"], places), tables["queries"][0].find("split"), random
        )
    else:
        splits = _split(_generated(base, random), None, random)
        preview.facts.append(
            "No queries were given, so some were generated from the items' own words and links."
        )
    if not all(splits.values()):
        raise LabError("Training, validation and test each need at least one query.")
    most = max(_MOST_SCORES // (len(tools[:MOST_TOOLS]) * len(base.items)), 10)
    preview.count(
        sum(len(part[most:]) for part in splits.values()), "Queries left out to bound the memory"
    )
    return Collection(
        base, tools[:MOST_TOOLS], {name: part[:most] for name, part in splits.items()}
    ), preview
