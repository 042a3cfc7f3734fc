"""Does a panel's work in short slices, at the pace that the reader chose."""

from time import perf_counter

from ..waiting import Wait
from .panel import Work

_SLOWDOWN = {"watch": 1, "slow": 6, "max": 0}


class Scheduler:
    def __init__(self) -> None:
        self.work: Work | None = None
        self._due = 0.0

    def start(self, work: Work | None) -> None:
        self.work, self._due = work, 0

    def advance(self, seconds: float, speed: str) -> None:
        now = perf_counter()
        deadline = now + seconds
        while self.work and self._due <= now < deadline:
            try:
                watching = next(self.work)
            except StopIteration:
                self.work = None
                return
            if isinstance(watching, Wait):
                self._due = perf_counter() + watching
            elif watching:
                # Counting from the last due time makes up for timers that fire late.
                self._due = max(self._due, now - 0.02) + watching * _SLOWDOWN.get(speed, 1)
            now = perf_counter()

    @property
    def wait(self) -> float:
        """The seconds until more is due, or −1 if nothing is."""
        return max(self._due - perf_counter(), 0) if self.work else -1
