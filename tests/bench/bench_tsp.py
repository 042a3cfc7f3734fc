import time
from statistics import mean, median

import numpy as np

import routes
from bench.kit import Row, time_click
from graph_lab import tsp
from graph_lab.errors import LabError

MOST_MAPS = 200
PUBLISHED = {20: (0.01, 0.0), 50: (0.01, 0.03), 100: (1.39, 0.14)}  # Joshi et al. and POMO, in %


def gaps():
    for size, (joshi, pomo) in PUBLISHED.items():
        for polish, search, peer in [
            (
                False,
                "a beam of 1280 that looks ahead",
                f"Joshi et al., distances and a plain beam: {joshi}%",
            ),
            (
                True,
                "that beam, then local search",
                f"POMO × 8, coordinates and no local search: {pomo:.2f}%",
            ),
        ]:
            gap, maps = routes.uniform_gap(size, MOST_MAPS, polish)
            yield Row(
                f"TSP gap, {maps} maps of {size}: hand-made inputs, {search}", f"{gap:.3%}", peer
            )
    try:
        result = f"{mean(map(routes.tsplib_gap, routes.OPTIMA)):.2%}"
    except LabError as error:
        result = f"not measured: {error}"
    yield Row("TSPLIB EUC_2D up to 150 cities, polished", result)


def measure(lab):
    yield from gaps()
    for count, beam in [(50, 128), (100, 1280), (200, 1280), (30, 5)]:
        with lab.panel("tsp", {"count": count, "beam": beam}, fast=True) as panel:
            seconds = median(time_click(panel) for _ in range(3))
        what = f"{count} cities at beam {beam} in the page, with the reference"
        yield Row(what, f"{seconds:.2f} s")
    start = time.perf_counter()
    tsp.solve(np.random.RandomState(0).rand(1000, 2))
    yield Row("`solve` on 1,000 cities at beam 1280", f"{time.perf_counter() - start:.1f} s")
