"""A file of the reader's own."""

from typing import NamedTuple

MOST_BYTES = 50_000_000


class Upload(NamedTuple):
    name: str
    content: bytes

    def text(self) -> str:
        from charset_normalizer import from_bytes

        return str(from_bytes(self.content).best() or "")
