"""A large graph from a file, against Cora."""

import time

import numpy as np

from bench.kit import Row, time_click

NODES, EDGES, EPOCHS = 27_000, 53_000, 200
# Pyodide's memory never shrinks, so its size at the end is the peak.
WATCH_MEMORY = """const grow = WebAssembly.Memory.prototype.grow;
WebAssembly.Memory.prototype.grow = function (pages) {
  const before = grow.call(this, pages);
  globalThis.peak = this.buffer.byteLength;
  return before;
}; 0"""


def write_files(folder):
    """Like Cora ten times over: 18 of 1,433 words a node. The split is the default, 20/20/60."""
    random = np.random.RandomState(0)
    np.savetxt(
        folder / "edges.csv",
        random.randint(NODES, size=(EDGES, 2)),
        "%d",
        ",",
        header="source,target",
        comments="",
    )
    texts = (" ".join(f"w{word}" for word in row) for row in random.randint(1433, size=(NODES, 18)))
    (folder / "nodes.csv").write_text(
        "id,label,text\n" + "".join(f"{n},c{n % 7},{text}\n" for n, text in enumerate(texts))
    )
    return [folder / "edges.csv", folder / "nodes.csv"]


def measure(lab):
    cora, _ = lab.time_runs("gcn", dataset="cora")
    with lab.panel("gcn", speed="max", epochs=EPOCHS) as panel:
        panel.page.workers[0].evaluate(WATCH_MEMORY)
        files, start = write_files(lab.folder), time.perf_counter()
        panel(".own [type=file]").set_input_files(files)
        panel(".understood li").first.wait_for(timeout=90_000)
        loading = time.perf_counter() - start
        ratio = time_click(panel.wait()) / cora
        megabytes = panel.page.workers[0].evaluate("peak") / 1e6
    yield Row("Loading 27,000 nodes and 53,000 edges in the page", f"{loading:.1f} s")
    yield Row("An epoch on them, against one on Cora", f"{ratio:.1f}×", "", "≤ 12×", ratio <= 12)
    yield Row(
        "Python's peak memory for them", f"{megabytes:.0f} MB", "", "< 1 GB", megabytes < 1000
    )
