"""A knowledge base with the tools that search it, and queries whose answers are known."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from .knowledge import KnowledgeBase, Path, Query


class Tool(NamedTuple):
    """`kind` is one of:

    text      how alike the item's text and the query are
    path      1 if `path` leads from the item to an entity that the query names
    limit     1 if the item's `number` is within the query's limit
    unwanted  1 if the query rules something out, and the item is free of it
    number    the item's `number`, from 0 to 1, whatever the query
    """

    name: str
    kind: str
    help: str
    path: Path = ()
    number: str = ""


MOST_TOOLS = 10
TEXT = Tool("text", "text", "how alike the item's text and the query are")


@dataclass(frozen=True, eq=False)
class Collection:
    base: KnowledgeBase
    tools: tuple[Tool, ...]
    queries: Mapping[str, list[Query]]  # "train", "validation" and "test"

    def documents(self) -> list[str]:
        return [self.base.entities[item].text for item in self.base.items]

    def texts(self) -> Iterator[str]:
        yield from self.documents()
        yield from (query.text for queries in self.queries.values() for query in queries)


def tools_for(base: KnowledgeBase) -> tuple[Tool, ...]:
    """The text tool, and one for each short path: enough to search any knowledge base."""
    paths = {" → ".join(path): path for path in sorted(base.paths(), key=len)}
    help = "the query names what it leads to"
    return (TEXT, *(Tool(name, "path", help, path) for name, path in paths.items()))
