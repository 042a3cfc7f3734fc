"""A file of the reader's own, and the account that the lab gives of what it understood."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

from .errors import LabError

MOST_BYTES, MOST_ROWS, MOST_NODES, MOST_EDGES = 50_000_000, 200_000, 50_000, 500_000


class Upload(NamedTuple):
    name: str
    content: bytes

    @property
    def is_weights(self) -> bool:
        return self.name.lower().endswith(".npz")

    def text(self) -> str:
        from charset_normalizer import from_bytes

        # Among all encodings, a few accents fit too many, so these are the ones that are tried.
        found = from_bytes(
            self.content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
        ).best()
        if found is None:
            raise self.error("it is not text in UTF-8, UTF-16 or Windows-1252")
        return unicodedata.normalize("NFC", str(found)).removeprefix("\ufeff").replace("\0", "")

    def error(self, cause: str, line: int | None = None) -> LabError:
        return LabError(f"{self.name}{f', line {line}' if line else ''}: {cause}.")


class ColumnPreview(TypedDict):
    name: str
    role: str
    why: str
    examples: list[str]


@dataclass
class Preview:
    facts: list[str] = field(default_factory=list)
    roles: tuple[str, ...] = ()  # those that a column can be given
    columns: list[ColumnPreview] = field(default_factory=list)

    def count(self, number: int, fact: str) -> None:
        """Report a fact about some rows, nodes or edges, if there are any."""
        if number:
            self.facts.append(f"{fact}: {number:,}.")


def unquote(name: str) -> str:
    """A column's name in a list setting has its separators, and %, written as in a URL."""
    return re.sub("%(25|2C|3B)", lambda code: chr(int(code[1], 16)), name, flags=re.IGNORECASE)


def chosen_roles(text: str) -> dict[str, str]:
    """Reads the `roles` setting: NAME:ROLE;NAME:ROLE, with a semicolon in a name written %3B."""
    pairs = (item.rpartition(":") for item in text.split(";") if item.strip())
    return {unquote(name).strip(): role.strip().lower() for name, _, role in pairs}
