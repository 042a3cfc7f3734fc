"""A panel's settings, files and run. It decides when a change needs a new run."""

from collections.abc import Mapping, Sequence

from ..errors import LabError, MissingDataError
from ..uploads import Upload
from .panel import Panel
from .settings import Context, Settings


class Experiment:
    def __init__(self, name: str, kind: type[Panel], context: Context) -> None:
        self.name, self.kind, self.context = name, kind, context
        self.settings = self._read({}, ())
        self.panel: Panel | None = None
        # The page opens on the build's finished run. No panel is made until the reader acts.
        self.is_first_figure = False
        self.has_run = False
        self.weights: Upload | None = None  # the file that this run began from
        self._about_their_data: dict[str, str] = {}
        self.notes: list[str] = []

    def _read(self, texts: Mapping[str, str], files: Sequence[Upload]) -> Settings:
        return self.kind.declared(texts, files, self.context)

    def _begin(self, panel: Panel | None, weights: Upload | None = None) -> None:
        self.panel, self.weights = panel, weights
        self.is_first_figure, self.has_run = False, weights is not None
        if panel:
            self.settings = panel.settings
            panel.detour = "it began from saved weights" if weights else ""

    def restart(self) -> Panel:
        if self.weights and not self.settings.files:
            # What the weights said of their data goes with them, or it would enter the address.
            texts = self.settings.changed_texts().items() - self._about_their_data.items()
            self.settings = self._read(dict(sorted(texts)), ())
        self._begin(None)  # if the new one fails, the old one must not pass for it
        self._begin(panel := self.kind(self.settings))
        return panel

    def current(self) -> Panel | None:
        """The run on show. If that is the first figure, it is now repeated here."""
        if self.is_first_figure:
            panel = self.kind(self.settings)
            panel.complete()
            self._begin(panel)
            self.has_run = True
        return self.panel

    def open(
        self, texts: Mapping[str, str], files: Sequence[Upload], first: Mapping[str, str] | None
    ) -> None:
        """`first` has the settings of the build's run that is on show, if one is."""
        self.settings = self._read(texts, [file for file in files if not file.is_weights])
        self.notes = [
            f"{problem} The default is used." for problem in self.settings.labelled_errors()
        ]
        self._begin(None)
        if any(file.is_weights for file in files):
            try:
                self._set_up(self.settings.changed_texts(), files)
                return
            except MissingDataError:
                raise
            except LabError:
                self.notes.append("The loaded weights do not fit these settings, and are not used.")
        self.is_first_figure = first == self.settings.changed_texts()
        if not self.is_first_figure:
            self.restart()

    def change(self, changes: Mapping[str, str]) -> list[str]:
        """Returns the names of those that changed. A value that is not valid changes nothing."""
        before, controls = self.settings, self.settings.by_name()
        reset = {other for name in changes for other in controls[name].traits.get("resets", ())}
        kept = {name: text for name, text in before.changed_texts().items() if name not in reset}
        settings = self._read({**kept, **changes}, before.files)
        self.notes = settings.labelled_errors()
        if settings.errors.keys() & changes.keys():
            return []
        names = [name for name in controls if getattr(settings, name) != getattr(before, name)]
        is_live = all(controls[name].is_live for name in names)
        panel = self.current() if is_live and names else self.panel
        self.settings = settings
        if not is_live or not (panel or self.is_first_figure):
            self.restart()
        elif panel:
            panel.settings = settings
            for name in names if self.has_run else []:
                if controls[name].traits.get("steers"):
                    panel.detour = f"“{controls[name].label}” was changed after it began"
        return names

    def load(self, files: Sequence[Upload]) -> bool:
        """Switch to these files, or with none to the built-in data. A refusal changes nothing."""
        old, controls = self.settings, self.settings.by_name()
        texts = old.changed_texts()
        general = {n: text for n, text in texts.items() if not controls[n].traits.get("of_data")}
        attempts = [general]
        if any(file.is_weights for file in files):
            attempts = [{}]  # they bring their own settings
            files = [*old.files, *files] if all(file.is_weights for file in files) else files
        elif not old.files and (
            ahead := {n: text for n, text in texts.items() if controls[n].traits.get("of_columns")}
        ):
            attempts.insert(0, general | ahead)  # a link may name columns before there is a file
        self.notes = []
        for attempt in attempts:
            try:
                self._set_up(attempt, files)
            except MissingDataError:
                raise
            except LabError as error:
                refusal = str(error)
                self.notes = [f"{refusal} The lab chose the columns instead."]
            else:
                return True
        self.notes = [f"{refusal} The panel keeps what it had."]
        return False

    def _set_up(self, texts: Mapping[str, str], files: Sequence[Upload]) -> None:
        from .weights import set_up  # few visits need it, so it is kept out of the start-up

        self._begin(*set_up(self.name, self.kind, texts, files, self.context))
        controls, texts = self.settings.by_name(), self.settings.texts()
        self._about_their_data = {
            n: x for n, x in texts.items() if controls[n].traits.get("of_data")
        }
