"""What the benchmarks share. Times are taken inside the page, and are medians."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

from driving import Panel, embed

REPEATS = 5

# From an event until the panel has drawn Python's final answer and the browser has painted it.
_TIME = """(root, [selector, value]) => new Promise((resolve, reject) => {
  const target = root.querySelector(selector);
  const start = performance.now();
  if (value === null) target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  else {
    target.value = value;
    for (const name of ["input", "change"])
      target.dispatchEvent(new Event(name, { bubbles: true }));
  }
  const watcher = new MutationObserver(() => {
    if (root.dataset.state === "error") reject(new Error(root.innerText));
    if (root.ariaBusy || !["ready", "done"].includes(root.dataset.state)) return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - start) / 1000)));
  });
  watcher.observe(root, { attributes: true });
})"""


class Row(NamedTuple):
    what: str
    ours: str
    peer: str = ""
    target: str = ""
    met: bool | None = None


class Lab(NamedTuple):
    browser: object
    url: str
    folder: Path

    @contextmanager
    def page(self):
        """A page in a new profile, so with nothing cached."""
        with self.browser.new_context(viewport={"width": 1280, "height": 1000}) as context:
            yield context.new_page()

    @contextmanager
    def panel(self, name, **settings):
        with self.page() as page:
            page.goto(self.url + embed(name, **settings))
            yield Panel(page, name).wait()

    def time_runs(self, name, repeats=3, **settings):
        """The main action's seconds, each time in a new page, and its metrics."""
        times = []
        for _ in range(repeats):
            with self.panel(name, speed="max", **settings) as panel:
                times.append(time_click(panel))
                metrics = panel.metrics()
        return median(times), metrics


def time_click(panel, selector="[data-action=run]"):
    return panel.root.evaluate(_TIME, [selector, None])


def time_changes(panel, selector, values):
    return median(panel.root.evaluate(_TIME, [selector, str(value)]) for value in values)


def pytorch_epoch_seconds(model, *flags):
    script = Path(__file__).with_name("pytorch_peer.py")
    return float(subprocess.check_output([sys.executable, script, model, *flags]))
