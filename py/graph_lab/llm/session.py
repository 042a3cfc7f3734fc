"""The client that a page's panels, or a command, share, and the replies that it starts with."""

import json
from collections.abc import Callable, Sequence
from functools import cache as cached
from functools import cached_property
from typing import TYPE_CHECKING

from ..errors import LabError, MissingDataError
from ..files import PACKAGE, locate

if TYPE_CHECKING:  # most visits use no language model, so these are kept out of the start-up
    from .asking import Recording
    from .client import Client
    from .server import Transport

SHIPPED = PACKAGE / "recordings" / "replies.json"
RECORDED_MODEL = "smollm2-instruct:1.7b"


@cached
def _shipped() -> "list[Recording]":
    from .cache import read

    return read(locate(SHIPPED, "The recorded replies are missing.").read_bytes(), SHIPPED.name)


class Session:
    """A worker sets `stored` to None, and when that is missed, sets it, `transport` and `store`."""

    def __init__(self, replies: "Sequence[Recording]" = ()) -> None:
        self.replies = replies  # they come before the shipped ones
        self.transport: Transport | None = None
        self.stored: str | None = "[]"  # a JSON list of files, each with one reply
        self.store: Callable[[str], None] | None = None
        self.can_store = True
        self.own: list[Recording] = []  # those that this browser has added
        self.damaged = 0

    @cached_property
    def client(self) -> "Client":
        from . import cache
        from .client import Client

        def keep(recording: "Recording") -> None:
            self.own.append(recording)
            if self.store:
                self.store(cache.write([recording]))

        if self.stored is None:
            raise MissingDataError("stored replies", "The stored replies could not be opened.")
        shipped = _shipped()
        for file in json.loads(self.stored):
            try:
                self.own += cache.read(file, "a stored reply")
            except LabError:
                self.damaged += 1  # it stays in the store, and the others still open
        return Client(cache.Cache([*self.replies, *shipped, *self.own]), keep)
