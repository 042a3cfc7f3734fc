"""What a panel declares. Its controls, links, command line and reference table follow from it."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np

from ..errors import LabError
from ..nn import Module
from ..uploads import Preview, Upload
from ..waiting import Wait
from .own_function import OwnFunction
from .settings import Settings

# Long work is a generator, so that it can be paused at any `yield`. Each yields how many seconds
# a reader should have to watch that piece. The host asks for a frame when it has time to draw one.
Work: TypeAlias = Iterator[float]
Frame: TypeAlias = dict[str, Any]


@contextmanager
def explaining_failures() -> Iterator[None]:
    """For all of a panel's work. It reports divergence itself, so NumPy need not warn."""
    try:
        with np.errstate(all="ignore"):
            yield
    except MemoryError:
        raise LabError(
            "There is not enough memory for this. Try less data, or a smaller network."
        ) from None


class Metric(NamedTuple):
    name: str
    label: str
    format: str = "number"  # the others are in `formatAs`, in site/charts/format.ts


class Action(NamedTuple):
    """A button. `name` is a method that takes no arguments, or a button that the view handles."""

    name: str
    label: str


class Preset(NamedTuple):
    label: str
    lesson: str
    settings: Mapping[str, str]


class Panel:
    """One instance is one experiment. Changing a setting that is not `live` makes a new one."""

    title: ClassVar[str]
    hint: ClassVar[str]  # what to try, in one line
    declared: ClassVar[type[Settings]]
    measures: ClassVar[Sequence[Metric]]
    actions: ClassVar[Sequence[Action]]  # the first is `run`, the main action
    gestures: ClassVar[Sequence[str]] = ()  # methods that the view calls, with arguments
    takes: ClassVar[str] = ""  # which files of the reader's it can use, if any
    presets: ClassVar[Sequence[Preset]] = ()
    core: ClassVar[Sequence[str]]  # for "Show the code", each as module:name within the package
    own_name: ClassVar[str] = ""  # of a function that the reader can supply
    own_replaces: ClassVar[Sequence[str]] = ()  # the settings that then have no effect
    own: ClassVar[OwnFunction | None] = None  # only ever set in the worker for the reader's code

    def __init__(self, settings: Any) -> None:
        self.settings = settings
        self.understood: Preview | None = None  # of the reader's files
        self.outbox: Frame = {}  # sent to the page once: a `download`, or a `handover`

    def only_file(self) -> Upload:
        if len(self.settings.files) > 1:
            raise LabError(f"This panel takes one file: {self.takes}.")
        file: Upload = self.settings.files[0]
        return file

    def networks(self) -> Mapping[str, Module]:
        """Those whose weights can be saved and loaded."""
        return {}

    def restored(self, epoch: int) -> None:
        """Saved weights have just been put into `networks`."""

    def offer(self, name: str, content: bytes) -> None:
        self.outbox["download"] = {"name": name, "content": np.frombuffer(content, np.uint8)}

    @property
    def finished(self) -> bool:
        """Whether `run` has come to its end, so that running again starts afresh."""
        raise NotImplementedError

    @property
    def run_label(self) -> str:
        return self.actions[0].label

    def run(self) -> Work:
        """The main action, from wherever it was paused."""
        raise NotImplementedError

    def preview(self) -> Work:
        """Work that starts by itself whenever the settings change, so that the figure keeps up."""
        yield from ()

    def metrics(self) -> Mapping[str, float | str]:
        """The values of those `measures` that apply now."""
        raise NotImplementedError

    def summary(self) -> str:
        """The figure in words."""
        raise NotImplementedError

    def scene(self) -> Frame:
        """What the view needs that never changes in this experiment. It is sent once."""
        return {}

    def frame(self) -> Frame:
        """What the view needs of the present moment."""
        raise NotImplementedError

    def complete(self) -> None:
        """Do the main action to its end, with nobody watching."""
        for pause in self.run():
            if isinstance(pause, Wait):
                time.sleep(pause)
