"""Speaks Ollama's protocol, over a transport that never blocks."""

import json
import re
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias, TypeVar

from ..errors import LabError
from ..waiting import Wait
from .asking import Recording, Request

DEFAULT_ENDPOINT = "http://localhost:11434"
BUSY_PAUSES = (0.5, 2, 6)  # seconds before each retry, when the queue is full
POLL = Wait(0.03)
_LONGEST_BODY = 5_000_000
_ADDRESS = re.compile(r"https?://[^\s/?#@]+(/[^\s?#]*)?", re.IGNORECASE)

T = TypeVar("T")
Waiting: TypeAlias = Generator[Wait, None, T]


class Exchange(Protocol):
    """One HTTP request in progress."""

    status: int  # 0 until the headers arrive
    body: str  # so far
    ended: bool

    def cancel(self) -> None: ...


# Takes a URL, a bearer token and a JSON body, the last two perhaps empty. Follows no redirect.
Transport: TypeAlias = Callable[[str, str, str], Exchange]


class UnreachableError(LabError):
    """There was no answer at all. A browser reports a refused origin in the same way."""


def _objects(body: str) -> list[dict[str, Any]]:
    """The finished lines of a stream."""
    try:
        lines = [json.loads(line) for line in body.split("\n")[:-1] if line.strip()]
    except (ValueError, RecursionError):
        lines = [None]
    if not all(isinstance(line, dict) for line in lines):
        raise LabError("The server's answer is not Ollama's. Check the endpoint and its path.")
    return lines


def _text(lines: list[dict[str, Any]]) -> str:
    parts = (line.get("message") for line in lines)
    return "".join(str(part.get("content", "")) for part in parts if isinstance(part, dict))


@dataclass
class Server:
    endpoint: str
    transport: Transport
    token: str = field(default="", repr=False)
    timeout: float = 180  # seconds of silence
    concurrency: int = 2
    digests: dict[str, str] = field(default_factory=dict)  # by model

    def __post_init__(self) -> None:
        address, self.token = self.endpoint.strip(), self.token.strip()
        address = (address if "://" in address else f"http://{address}").rstrip("/")
        if not _ADDRESS.fullmatch(address):
            raise LabError(
                f"The endpoint must be like {DEFAULT_ENDPOINT}, with no password or query."
            )
        if not re.fullmatch(r"[!-~]*", self.token):
            raise LabError("The token may hold only printable ASCII characters, and no spaces.")
        self.endpoint = address.removesuffix("/api")

    def _hide_token(self, text: str) -> str:
        return " ".join((text.replace(self.token, "…") if self.token else text).split())[:200]

    def _exchange(self, path: str, body: str, on_text: Callable[[str], None]) -> Waiting[Exchange]:
        exchange = self.transport(self.endpoint + path, self.token, body)
        seen, quiet_since = 0, time.monotonic()
        try:
            while not exchange.ended:
                if len(so_far := exchange.body) > _LONGEST_BODY:
                    raise LabError("The server's answer does not end.")
                if len(so_far) > seen:
                    seen, quiet_since = len(so_far), time.monotonic()
                    on_text(so_far if exchange.status == 200 else "")
                if time.monotonic() - quiet_since > self.timeout:
                    raise LabError(
                        f"The server said nothing for {self.timeout:g} s, so the request timed out."
                    )
                yield POLL
        finally:
            exchange.cancel()  # also when the reader cancels, which closes this generator
        return exchange

    def _fetch(
        self, path: str, body: str = "", on_text: Callable[[str], None] = lambda _: None
    ) -> Waiting[str]:
        for pause in (*BUSY_PAUSES, None):
            exchange = yield from self._exchange(path, body, on_text)
            if exchange.status != 503 or pause is None:
                break
            resume = time.monotonic() + pause
            while time.monotonic() < resume:
                yield POLL
        status = exchange.status
        if status == 200:
            return exchange.body
        if not status:
            raise UnreachableError(
                f"Nothing answers at {self.endpoint}. Start the server with: ollama serve"
            )
        if status in (401, 403):
            cause = "rejected the token" if self.token else "wants a token, or refuses this client"
            raise LabError(f"The server {cause} (HTTP {status}).")
        if status == 503:
            raise LabError(f"The server is still busy after {len(BUSY_PAUSES)} retries (HTTP 503).")
        raise LabError(f"The server answered HTTP {status}: {self._hide_token(exchange.body)}")

    def list_models(self) -> Waiting[None]:
        body = yield from self._fetch("/api/tags")
        try:
            self.digests = {str(m["name"]): str(m["digest"]) for m in json.loads(body)["models"]}
        except (ValueError, KeyError, TypeError) as error:
            raise LabError(f"What answers at {self.endpoint} is not Ollama.") from error

    def digest_of(self, model: str) -> str:
        if (digest := self.digests.get(model, self.digests.get(f"{model}:latest"))) is None:
            offered = f"Choose from {', '.join(self.digests)}, or run" if self.digests else "Run"
            raise LabError(f"The server has no model {model}. {offered}: ollama pull {model}")
        return digest

    def chat(self, request: Request, streaming: Callable[[str], None]) -> Waiting[Recording]:
        digest = self.digest_of(request["model"])
        body = yield from self._fetch(
            "/api/chat", json.dumps(request), lambda b: streaming(_text(_objects(b)))
        )
        # A broken connection can leave half a line, which is only an unfinished reply.
        lines = _objects(body + "\n" if body.endswith("}") else body)
        if failure := next((line["error"] for line in lines if "error" in line), None):
            raise LabError(f"The model failed in mid-reply: {self._hide_token(str(failure))}")
        if not lines or lines[-1].get("done") is not True:
            raise UnfinishedError("The reply stopped before it was finished.")
        cut = lines[-1].get("done_reason") == "length"
        return Recording(request, _text(lines), cut, digest, time.strftime("%Y-%m-%d"))


class UnfinishedError(LabError):
    """The connection broke, or the model repeated one token until the server gave up on it."""
