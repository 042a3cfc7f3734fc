"""A first visit: how soon Python is ready, and how much is downloaded."""

import gzip
import shutil
from statistics import median

from bench.kit import REPEATS, WATCH_FOR_READY, Row, when
from support import ROOT

STOCK_FILES = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm python_stdlib.zip pyodide-lock.json"
STOCK_WORKER = """import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide();
await pyodide.loadPackage(new URL("%s", location).href);
postMessage(pyodide.runPython("import numpy; float(numpy.ones(3).sum())"));"""
STOCK_PAGE = """<script>
new Worker("worker.mjs", { type: "module" }).onmessage = () => (window.readyAt = performance.now());
</script>"""
BEFORE_FIRST_FIGURE = """() => {
  const [{ startTime }] = performance.getEntriesByName("first-figure");
  return ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
    .filter((entry) => entry.startTime < startTime && !entry.name.endsWith(".woff2"))
    .reduce((sum, entry) => sum + entry.transferSize, 0);
}"""


def write_stock_site(folder):
    folder.mkdir()
    (wheel,) = (ROOT / ".cache" / "wheels").glob("numpy*.whl")
    for source in [wheel, *(ROOT / "node_modules/pyodide" / name for name in STOCK_FILES.split())]:
        shutil.copy(source, folder)
    (folder / "worker.mjs").write_text(STOCK_WORKER % wheel.name)
    (folder / "index.html").write_text(STOCK_PAGE)


def visit(lab, path, listing=False):
    """Seconds until ready, and the files fetched by then. Listing those slows the visit."""
    with lab.page() as page:
        fetched = []
        if listing:
            page.context.on("request", lambda request: fetched.append(request.url))
        page.add_init_script(WATCH_FOR_READY)
        page.wait_for_timeout(1000)  # the last visit's processes take a moment to end
        page.goto(lab.url + path)
        seconds = when(page, "window.readyAt")
        files = {lab.folder / url.removeprefix(lab.url) for url in fetched}
        return seconds, [file for file in files if file.is_file()]


def megabytes(files):
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1e6


def measure(lab):
    write_stock_site(lab.folder / "stock")
    pages = ("stock/index.html", "embed/gcn/index.html", "graphs.html")
    stock_size, _, size = (megabytes(visit(lab, page, listing=True)[1]) for page in pages)
    rounds = [[visit(lab, page)[0] for page in pages] for _ in range(2 * REPEATS - 1)]
    stock, *ours = map(median, zip(*rounds, strict=True))
    for what, seconds in zip(("one panel", "a chapter of three"), ours, strict=True):
        yield Row(
            f"Cold start to `ready`, {what}",
            f"{seconds:.2f} s, {stock / seconds:.2f}× sooner",
            f"Pyodide + NumPy as shipped: {stock:.2f} s",
        )
    yield Row("Download by then, gzipped", f"{size:.1f} MB", f"{stock_size:.1f} MB")

    sizes = {}
    for chapter in lab.folder.glob("*.html"):
        if "data-panel" not in chapter.read_text(encoding="utf-8"):
            continue
        with lab.page() as page:
            page.goto(lab.url + chapter.name)
            when(page, "performance.getEntriesByName('first-figure').length")
            sizes[chapter.name] = page.evaluate(BEFORE_FIRST_FIGURE) / 1000
    heaviest = max(sizes, key=sizes.get)
    yield Row(
        "Transfer before the first figure, heaviest page",
        f"{sizes[heaviest]:.0f} KB ({heaviest})",
        "TensorFlow Playground: 109 KB (not in this run)",
    )
