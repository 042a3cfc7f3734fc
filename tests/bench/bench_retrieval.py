from bench.kit import Row, time_changes


def measure(lab):
    for store in ("classic", "hard"):
        with lab.panel("retrieval", {"store": store}) as panel:
            seconds = time_changes(panel, ".sliders input", [0.1 * step for step in range(9)])
        what = f"A weight slider to new metrics on the page, {store} store"
        yield Row(what, f"{1000 * seconds:.0f} ms")
