"""Serves a built site on this machine, the way a static host would."""

import gzip
import io
import os
from contextlib import suppress
from functools import lru_cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import BinaryIO

from ..errors import LabError

# The system's own table is wrong on some machines, and browsers refuse a script of the wrong type.
_TEXT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_PORTS_TO_TRY = 20


_compress = lru_cache(maxsize=256)(partial(gzip.compress, compresslevel=6))


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def send_head(self) -> io.BytesIO | BinaryIO | None:
        path = Path(self.translate_path(self.path))
        if self.path.partition("?")[0].endswith("/"):
            path /= "index.html"
        if path.suffix not in _TEXT_TYPES or not path.is_file():
            return super().send_head()
        body = path.read_bytes()
        self.send_response(200)
        if "gzip" in self.headers.get("Accept-Encoding", ""):
            body = _compress(body)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Type", _TEXT_TYPES[path.suffix])
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return io.BytesIO(body)

    def handle(self) -> None:
        with suppress(ConnectionError):  # a page that is closed drops its downloads
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # on Windows it would take over a busy port
    request_queue_size = 64


def listen(folder: Path, port: int, handler: type[Handler] = Handler) -> ThreadingHTTPServer:
    """A server on loopback, at `port` or the next free one. Port 0 means any."""
    if not 0 <= port <= 65535 - _PORTS_TO_TRY:
        raise LabError(f"{port} is not a usable port")
    for candidate in range(port, port + _PORTS_TO_TRY):
        with suppress(OSError):
            return _Server(("127.0.0.1", candidate), partial(handler, directory=str(folder)))
    raise LabError(f"ports {port} to {port + _PORTS_TO_TRY - 1} are busy; choose one with --port")


def serve(folder: Path, port: int) -> None:
    if not (folder / "index.html").is_file():
        raise LabError(f"{folder} holds no site; write one with: graph-lab build --out {folder}")
    with listen(folder, port) as server:
        print(f"The lab is at http://localhost:{server.server_port}/ (Ctrl+C stops it)", flush=True)
        server.serve_forever()
