import time
from statistics import mean, median

import numpy as np

import routes
from bench.kit import Row, time_click
from graph_lab import tsp
from support import PUBLIC

MOST_MAPS = 200
# By size: Joshi et al., our target, POMO × 8, our target when polished. All in percent.
FIGURES = {20: (0.01, 0.01, 0.0, 0.01), 50: (0.01, 0.05, 0.03, 0.03), 100: (1.39, 0.7, 0.14, 0.2)}


def gaps():
    for size, (joshi, target, pomo, polished_target) in FIGURES.items():
        for polish, peer, most in [
            (False, f"Joshi et al.: {joshi}%", target),
            (True, f"POMO × 8: {pomo:.2f}%", polished_target),
        ]:
            gap, maps = routes.uniform_gap(size, MOST_MAPS, polish)
            what = f"TSP gap, {maps} maps of {size}, beam 1280{', polished' * polish}"
            yield Row(what, f"{gap:.3%}", peer, f"≤ {most}%", 100 * gap <= most)
    gap = mean(map(routes.tsplib_gap, routes.SMALL_EUCLIDEAN))
    yield Row("TSPLIB EUC_2D up to 150 cities, polished", f"{gap:.2%}", "", "≤ 0.7%", gap <= 0.007)


def measure(lab):
    if PUBLIC.is_dir():
        yield from gaps()
    for count, beam, target in [(50, 128, 0.3), (100, 1280, 4), (200, 1280, None), (30, 5, None)]:
        with lab.panel("tsp", {"count": count, "beam": beam}, fast=True) as panel:
            seconds = median(time_click(panel) for _ in range(3))
        what = f"{count} cities at beam {beam} in the page, with the reference"
        yield Row(
            what,
            f"{seconds:.2f} s",
            "",
            f"≤ {target} s" if target else "",
            target and seconds <= target,
        )
    start = time.perf_counter()
    tsp.solve(np.random.RandomState(0).rand(1000, 2))
    yield Row("`solve` on 1,000 cities at beam 1280", f"{time.perf_counter() - start:.1f} s")
