"""Reading on: the next chapter, a slow phone, and a long sitting."""

from statistics import median

from bench.kit import WATCH_FOR_READY, Row, time_click, when
from graph_lab.tools.site.course.course import Course

NEXT_CHAPTER = """() => new Promise((resolve) => {
  const [before, start] = [document.querySelector("main"), performance.now()];
  document.querySelector("[rel=next]").click();
  const check = () =>
    before.isConnected || document.querySelector("[data-state=loading]")
      ? setTimeout(check, 2)
      : resolve((performance.now() - start) / 1000);
  check();
})"""
SLOW_LINE = {
    "offline": False,
    "latency": 40,
    "downloadThroughput": 1.25e6,
    "uploadThroughput": 1.25e6,
}


def swaps(lab, chapters):
    with lab.page() as page:
        page.goto(f"{lab.url}{chapters[0]}.html")
        page.wait_for_selector("[data-state=ready]")
        times = {}
        for chapter in chapters[1:]:
            page.wait_for_timeout(2500)
            times[chapter] = page.evaluate(NEXT_CHAPTER)
        assert len(page.workers) == 1
        return times


def slow_visit(lab, chapter, until_ready=False):
    with lab.page() as page:
        session = page.context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", SLOW_LINE)
        session.send("Emulation.setCPUThrottlingRate", {"rate": 4})
        page.add_init_script(WATCH_FOR_READY)
        page.goto(f"{lab.url}{chapter}.html")
        if until_ready:
            return when(page, "window.readyAt")
        return when(page, "performance.getEntriesByName('first-figure')[0]?.startTime")


def cycles(lab):
    with lab.panel("gcn", {"dataset": "cora", "epochs": 10}, fast=True) as panel:
        session, sizes = panel.page.context.new_cdp_session(panel.page), []
        for cycle in range(1, 101):
            time_click(panel)
            time_click(panel, "[data-action=reset]")
            if cycle in (10, 50, 100):
                session.send("HeapProfiler.collectGarbage")
                heap = session.send("Runtime.getHeapUsage")["usedSize"] / 1e6
                sizes.append((lab.megabytes(panel), heap))
    python, page = (", ".join(f"{size:.1f}" for size in each) for each in zip(*sizes, strict=True))
    return Row(
        "Memory after 10, 50 and 100 train-and-reset cycles on Cora",
        f"Python {python} MB; the page {page} MB",
    )


def measure(lab):
    chapters = [name for name in Course().config.chapters if name != "next-steps"]
    rounds = [swaps(lab, chapters) for _ in range(3)]
    times = {chapter: median(each[chapter] for each in rounds) for chapter in chapters[1:]}
    slowest = max(times, key=times.get)
    yield Row(
        "To the next chapter's `ready`, on the same worker",
        f"median {median(times.values()):.2f} s, slowest {times[slowest]:.2f} s ({slowest})",
    )
    pages = ("index", *chapters)
    visits = {page: median(slow_visit(lab, page) for _ in range(3)) for page in pages}
    slowest = max(visits, key=visits.get)
    figure, ready = visits[slowest], slow_visit(lab, slowest, until_ready=True)
    yield Row(
        "First figure at 4× CPU throttling and 10 Mbit/s, slowest page",
        f"{figure:.2f} s ({slowest}); `ready` at {ready:.1f} s",
    )
    yield cycles(lab)
