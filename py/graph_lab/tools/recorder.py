"""The command line's language model: a server to ask, and files of replies."""

import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from .. import panels
from ..llm import cache
from ..llm.asking import Recording
from ..llm.client import Client
from ..llm.desk import DESK
from ..llm.server import Server
from ..panels.kit.agent import AgentPanel
from .headless import finished_panel
from .transport import ThreadExchange

TOKEN_VARIABLE = "GRAPH_LAB_TOKEN"  # not an option, which other users could see in the process list


def connect(endpoint: str, timeout: float) -> Server:
    # One at a time keeps a conversation's prompt in the server's memory.
    server = Server(
        endpoint, ThreadExchange, os.environ.get(TOKEN_VARIABLE, ""), timeout, concurrency=1
    )
    for wait in server.list_models():
        time.sleep(wait)
    return server


def prepare(files: Sequence[Path], server: Server | None) -> None:
    """Set up for `graph-lab run`. The files' replies come before the shipped ones."""
    given = [recording for path in files for recording in cache.read(path.read_bytes(), str(path))]
    DESK.client = Client(cache.Cache([*given, *DESK.client.cache]))
    DESK.client.server = server


def record(server: Server, model: str, out: Path) -> None:
    """Run every preset. The file is saved after each reply, and none is asked for twice."""
    server.digest_of(model)
    replies = cache.Cache(cache.read(out.read_bytes(), str(out)) if out.exists() else [])
    out.parent.mkdir(parents=True, exist_ok=True)

    def keep(recording: Recording) -> None:
        unfinished = out.with_name(f"{out.name}.unfinished")
        unfinished.write_text(cache.write(replies), encoding="utf-8")
        unfinished.replace(out)
        print(
            f"  reply {len(list(replies))}: {len(recording.reply.split())} words", file=sys.stderr
        )

    DESK.client = client = Client(replies, keep)
    client.server = server
    for name in panels.names():
        if issubclass(kind := panels.load(name), AgentPanel):
            for preset in kind.presets:
                print(f"{name}: {preset.label}", file=sys.stderr)
                finished_panel(name, {**preset.settings, **dict.fromkeys(kind.roles, model)})
    print(f"{out} holds {len(list(replies)):,} replies")
