"""The one client that a page's panels, or a command, share."""

import json
import sys
from collections.abc import Callable

from ..errors import LabError, MissingDataError
from ..files import PACKAGE, locate
from . import cache
from .asking import Recording
from .client import Client
from .server import Transport

SHIPPED = PACKAGE / "recordings" / "replies.json"
RECORDED_MODEL = "smollm2-instruct:1.7b"


class Session:
    """In a page, the worker sets `transport`, `stored` and `store` before the first use."""

    transport: Transport | None = None
    stored: str | None = None  # a JSON list of files, each with one reply
    store: Callable[[str], None] | None = None
    can_store = True
    _client: Client | None = None

    def __init__(self) -> None:
        self.own: list[Recording] = []  # all but the shipped replies
        self.damaged = 0

    def _keep(self, recording: Recording) -> None:
        self.own.append(recording)
        if self.store:
            self.store(cache.write([recording]))

    @property
    def client(self) -> Client:
        if not self._client:
            if sys.platform == "emscripten" and self.stored is None:
                raise MissingDataError("stored replies", "The stored replies could not be opened.")
            shipped = locate(SHIPPED, "The recorded replies are missing.").read_bytes()
            self._restore()
            self._client = Client(
                cache.Cache([*cache.read(shipped, SHIPPED.name), *self.own]), self._keep
            )
        return self._client

    @client.setter
    def client(self, client: Client) -> None:
        self._client = client

    def _restore(self) -> None:
        for file in json.loads(self.stored or "[]"):
            try:
                self.own += cache.read(file, "a stored reply")
            except LabError:
                self.damaged += 1  # it stays in the store, and the others still open


SESSION = Session()
