"""What the panels that use a language model share: the connection, the cache and the progress."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from ..errors import LabError
from ..llm import cache
from ..llm.asking import Script, Shown
from ..llm.client import NotRecordedError
from ..llm.diagnosis import explain_silence
from ..llm.server import Server, UnreachableError
from ..llm.session import RECORDED_MODEL, Session
from ..uploads import Upload
from . import controls as p
from .charts import Chart
from .panel import Panel, Work


@dataclass
class Connection(Chart):
    """Where replies come from: the server, each role's model, and the cache."""

    connected: bool
    status: str
    models: Sequence[str]
    roles: Mapping[str, str]
    kept: int  # replies in this browser
    streams: Sequence[str]  # the replies on their way


@dataclass
class Quote(Chart):
    speaker: str
    said: Shown


def role(label: str, help: str) -> p.Text:
    return p.Text(
        RECORDED_MODEL, 200, label, f"The model that {help}.", by_view=True, personal=True
    )


class AgentPanel(Panel):
    roles: ClassVar[Sequence[str]]  # the settings that name a model
    survives_errors = True

    def __init__(self, settings: Any) -> None:
        super().__init__(settings)
        self.session: Session = settings.context.session
        self.client = self.session.client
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
        assert self.session.transport
        self.client.server, self.status = None, "Connecting…"
        try:
            options = fields["token"], fields["timeout"], fields["concurrency"]
            server = Server(fields["endpoint"], self.session.transport, *options)
            yield from server.list_models()
            if not server.digests:
                raise LabError("The server answers, but has no model. Run: ollama pull qwen3:8b")
            self.client.server, self.status = server, f"Connected to {server.endpoint}."
        except UnreachableError:
            self.status = explain_silence(server.endpoint, fields["origin"], fields["answered"])
        except LabError as error:
            self.status = str(error)

    def cancel(self) -> None:
        """Any button pauses the run, which ends what is on its way."""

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

    def export_replies(self) -> Upload:
        """All that this browser can replay, so that the file is enough on its own."""
        return Upload("replies.json", cache.write(self.client.cache).encode())

    def _missing_models(self, server: Server) -> list[str]:
        faults = []
        for model in dict.fromkeys(getattr(self.settings, name) for name in self.roles):
            try:
                server.digest_of(model)
            except LabError as error:
                faults.append(str(error))
        return faults

    def connection(self) -> Connection:
        server = self.client.server
        notes = [self.status, *(self._missing_models(server) if server else [])]
        if not self.session.can_store:
            notes.append("This browser cannot store replies. Export them before you leave.")
        if self.session.damaged:
            notes.append(
                f"{self.session.damaged} stored replies could not be read. "
                "They were left as they are."
            )
        return Connection(
            bool(server),
            " ".join(notes).strip(),
            list(server.digests) if server else self.client.cache.models(),
            {name: getattr(self.settings, name) for name in self.roles},
            len(self.session.own),
            list(self.client.streams.values()),
        )
