"""What the panels that use a language model share: the connection, the cache and the progress."""

from collections.abc import Sequence
from typing import Any, ClassVar

from ..errors import LabError
from ..llm import cache
from ..llm.asking import Script
from ..llm.client import NotRecordedError
from ..llm.diagnosis import explain_silence
from ..llm.server import Server, UnreachableError
from ..llm.session import RECORDED_MODEL, SESSION
from . import controls as p
from .panel import Frame, Panel, Work

SESSION_GESTURES = ("connect", "disconnect", "import_replies", "export_replies")


def role(label: str, help: str) -> p.Text:
    return p.Text(RECORDED_MODEL, 200, label, f"The model that {help}.", by_view=True)


class AgentPanel(Panel):
    roles: ClassVar[Sequence[str]]  # the settings that name a model
    gestures: ClassVar[Sequence[str]] = SESSION_GESTURES

    def __init__(self, settings: Any) -> None:
        super().__init__(settings)
        self.client = SESSION.client
        self.status = ""  # the outcome of the last connection or import

    def ask(self, scripts: Sequence[Script[Any]]) -> Work:
        try:
            yield from self.client.run(scripts)
        except NotRecordedError as miss:
            presets = ", ".join(f"“{preset.label}”" for preset in self.presets)
            raise LabError(
                f"{miss} The lab never puts another reply in its place. Choose a preset, which "
                f"needs no server ({presets}), or connect an Ollama server."
            ) from miss

    def connect(self, fields: dict[str, Any]) -> Work:
        """`fields` has what the reader typed, and what the page saw when it tried the endpoint."""
        assert SESSION.transport
        self.client.server, self.status = None, "Connecting…"
        try:
            options = fields["token"], fields["timeout"], fields["concurrency"]
            server = Server(fields["endpoint"], SESSION.transport, *options)
            yield from server.list_models()
            if not server.digests:
                raise LabError("The server answers, but has no model. Run: ollama pull qwen3:8b")
            self.client.server, self.status = server, f"Connected to {server.endpoint}."
        except UnreachableError:
            self.status = explain_silence(server.endpoint, fields["origin"], fields["answered"])
        except LabError as error:
            self.status = str(error)

    def disconnect(self) -> None:
        self.client.server, self.status = None, ""

    def import_replies(self, name: str, text: str) -> None:
        try:
            recordings = cache.read(text, name)
        except LabError as error:
            self.status = str(error)
            return
        added = sum(map(self.client.remember, recordings))
        self.status = (
            f"Added {added:,} replies. The other {len(recordings) - added:,} were already here."
        )

    def export_replies(self) -> None:
        """All that this browser can replay, so that the file is enough on its own."""
        self.offer("replies.json", cache.write(self.client.cache).encode())

    def _missing_models(self, server: Server) -> list[str]:
        faults = []
        for model in dict.fromkeys(getattr(self.settings, name) for name in self.roles):
            try:
                server.digest_of(model)
            except LabError as error:
                faults.append(str(error))
        return faults

    def session(self) -> Frame:
        server = self.client.server
        notes = [self.status, *(self._missing_models(server) if server else [])]
        if not SESSION.can_store:
            notes.append("This browser cannot store replies. Export them before you leave.")
        if SESSION.damaged:
            notes.append(
                f"{SESSION.damaged} stored replies could not be read. They were left as they are."
            )
        return {
            "connected": bool(server),
            "status": " ".join(notes).strip(),
            "models": list(server.digests) if server else self.client.cache.models(),
            "roles": {name: getattr(self.settings, name) for name in self.roles},
            "kept": len(SESSION.own),
            "streams": list(self.client.streams.values()),
        }
