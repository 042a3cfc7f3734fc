"""Runs one panel for a page: takes its commands, works in short slices, and reports back."""

import json
from collections.abc import Mapping, Sequence
from time import perf_counter
from typing import Any

from ..errors import LabError, MissingDataError
from ..uploads import Upload
from ..waiting import Wait
from . import own_data
from .goal import conditions_met
from .panel import Frame, Panel, Work, explaining_failures
from .wire import encode

_SLOWDOWN = {"watch": 1, "slow": 6, "max": 0}


def picture(panel: Panel, with_scene: bool = True) -> Frame:
    """All that the page needs to show a panel as it is now."""
    return {
        **(
            {"scene": panel.scene(), "understood": panel.understood and vars(panel.understood)}
            if with_scene
            else {}
        ),
        "frame": panel.frame(),
        "settings": panel.settings.values(),
        "metrics": panel.metrics(),
        "summary": panel.summary(),
        "has_weights": bool(panel.networks()),
        "run_label": panel.run_label,
    }


class Host:
    def __init__(self, name: str, kind: type[Panel]) -> None:
        self.kind = kind
        self.name, self.settings = name, self.kind.declared({})
        self.files: Sequence[Upload] = ()
        self._staged: list[Upload] = []
        self.panel: Panel | None = None
        self.state = "ready"
        self.notes: list[str] = []
        self.error = ""
        self.wanted_file = ""  # the worker fetches it, then repeats the command
        self._work: Work | None = None
        self._due = 0.0
        self._resumes = False  # a run goes on after new settings, even if they need a download
        self._verdict: list[bool] | None = None
        self._sent: Panel | None = None
        # The page opens on the build's finished run. No panel is made until the reader acts.
        self._showing_first_figure = False

    def handle(self, message: str) -> None:
        """Carry out a command: JSON with the name of a method below and its arguments."""
        command, *arguments = json.loads(message)
        if self.wanted_file and self._showing_first_figure:
            self.state, self.error = "ready", ""
        self._resumes &= bool(self.wanted_file) and command == "configure"
        self.wanted_file = ""
        try:
            with explaining_failures():
                getattr(self, command)(*arguments)
            if self.panel and self.state in ("ready", "done"):
                self._work, self._due = self.panel.preview(), 0
        except LabError as error:
            self._fail(error)

    def open(self, texts: Mapping[str, str], first_figure: Mapping[str, str] | None) -> None:
        """`first_figure` has the settings of the build's run that is on show, if one is."""
        self.files = self._staged
        self.settings = self.kind.declared(texts, self.files)
        self.notes = [
            f"{problem} The default is used." for problem in self.settings.errors.values()
        ]
        self._showing_first_figure = first_figure == self.settings.changed_texts()
        if not self._showing_first_figure:
            self._restart()

    def configure(self, texts: Mapping[str, str]) -> None:
        """Take new settings. A value that is not valid stays as it was."""
        before, kept = self.settings.values(), self.settings.changed_texts()
        problems = self.kind.declared(texts, self.files).errors
        self.notes = list(problems.values())
        settings = self.kind.declared(
            {**texts, **{n: kept[n] for n in problems if n in kept}}, self.files
        )
        changed = [name for name, value in settings.values().items() if value != before[name]]
        controls = settings.by_name()
        all_live = all(controls[name].traits.get("live") for name in changed)
        if self._showing_first_figure and all_live:
            if not changed:
                return
            self._catch_up()
        self.settings = settings
        if self.panel is None or not all_live:
            self._resumes |= self.state == "running"
            self._restart()
            if self._resumes:
                self.act("run")
            return
        self.panel.settings = self.settings
        self._due = 0
        if self.state in ("ready", "done") and changed:
            self.state = "done" if self.state == "done" and self.panel.finished else "ready"

    def stage(self, names: Sequence[str], contents: Sequence[memoryview]) -> None:
        """The worker puts files here, ahead of `open` or `load`, since JSON cannot carry them."""
        self._staged = [Upload(n, bytes(c)) for n, c in zip(names, contents, strict=True)]

    def load(self) -> None:
        """Switch to the staged files, or with none to the built-in data. A fault
        changes nothing."""
        from . import weights  # few visits need it, so it is kept out of the start-up

        only_weights = self._staged and all(map(weights.is_weights, self._staged))
        cleared = (*own_data.ABOUT_THE_DATA, *(own_data.ABOUT_ONE_FILE if self.files else ()))
        texts = {
            name: text
            for name, text in self.settings.changed_texts().items()
            if name not in cleared
        }
        if any(map(weights.is_weights, self._staged)):
            texts = {}  # they bring their own settings
        files = [*(self.files if only_weights else ()), *self._staged]
        try:
            panel, _ = weights.set_up(self.name, self.kind, texts, files)
        except MissingDataError:
            raise
        except LabError as error:
            self.notes = [f"{error} The panel keeps what it had."]
            return
        self.panel, self.settings, self.files = panel, panel.settings, panel.settings.files
        self._work, self.state, self.error, self.notes = None, "ready", "", []
        self._showing_first_figure = False

    def export(self, what: str) -> None:
        from . import export, weights

        if self._showing_first_figure:
            self._catch_up()
        if not self.panel:
            return
        if what == "weights":
            self.panel.offer(f"{self.name}.npz", weights.saved(self.name, self.panel))
        elif what == "script":
            self.panel.offer(f"run-{self.name}.py", export.script(self.name, self.panel))
        else:
            self.panel.offer(f"{self.name}.csv", export.results(self.panel))

    def check(self, conditions: Sequence[str]) -> None:
        if self._showing_first_figure:
            self._catch_up()
        self._verdict = conditions_met(self.panel, conditions) if self.panel else [False]

    def act(self, action: str, arguments: Sequence[Any] = ()) -> None:
        if self._showing_first_figure and action in self.kind.gestures:
            self._catch_up()
        panel = self.panel
        failed = self.state == "error"
        if not panel or failed or action == "reset" or (action == "run" and panel.finished):
            panel = self._restart()
        if action == "reset":
            return
        work = getattr(panel, action)(*arguments)
        if work is not None:
            self._work, self._due, self.state = work, 0, "running"
        elif self.state != "running":
            self._settle()

    def pause(self) -> None:
        if self.state == "running":
            self._work, self.state = None, "ready"

    @property
    def is_hurried(self) -> bool:
        return self.state != "running" or getattr(self.settings, "speed", "") == "max"

    def advance(self, seconds: float) -> float:
        """Work for about this long. Returns the seconds until more is due, or −1 if none is."""
        now = perf_counter()
        deadline = now + seconds
        slowdown = _SLOWDOWN[getattr(self.settings, "speed", "watch")]
        try:
            with explaining_failures():
                while self._work and self._due <= now < deadline:
                    watching = next(self._work, None)
                    if watching is None and self.state != "running":
                        self._work = None  # only a preview ended
                    elif watching is None:
                        self._settle()
                    elif isinstance(watching, Wait):
                        self._due = perf_counter() + watching
                    elif watching:
                        # Counting from the last due time makes up for timers that fire late.
                        self._due = max(self._due, now - 0.02) + watching * slowdown
                    now = perf_counter()
        except LabError as error:
            self._fail(error)
        return max(self._due - now, 0) if self._work else -1

    def report(self) -> bytes:
        news = self._news()
        replaced = self.kind.own_replaces if self.kind.own else ()
        return encode(
            {
                "state": self.state,
                "texts": self.settings.texts(),
                "changed": self.settings.changed_texts(),
                "unused": [*self.settings.unused(), *replaced],
                "files": [file.name for file in self.files],
                "notes": self.notes,
                "error": self.error,
                "previewing": self._work is not None and self.state != "running",
                "current": self.panel is not None or self._showing_first_figure,
                **news,
            }
        )

    def _news(self) -> Frame:
        news: Frame = {"verdict": self._verdict}
        self._verdict = None
        if panel := self.panel:
            try:
                with explaining_failures():
                    news["picture"] = picture(panel, with_scene=self._sent is not panel)
            except LabError as error:
                self.panel = None
                self._fail(error)
            news |= panel.outbox
            self._sent, panel.outbox = self.panel, {}
        return news

    def _restart(self) -> Panel:
        self.panel, self._work, self.state, self.error = None, None, "ready", ""
        self._showing_first_figure = False
        self.panel = self.kind(self.settings)
        return self.panel

    def _catch_up(self) -> None:
        """The reader touched the first figure, so the model behind it must really exist here."""
        panel = self.kind(self.settings)
        panel.complete()
        self.panel, self._showing_first_figure = panel, False

    def _settle(self) -> None:
        self._work = None
        self.state = "done" if self.panel and self.panel.finished else "ready"

    def _fail(self, error: LabError) -> None:
        self._work, self.state, self.error = None, "error", str(error)
        if isinstance(error, MissingDataError):
            self.wanted_file = error.file
