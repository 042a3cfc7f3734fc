import numpy as np
from scipy.spatial import ConvexHull

from bench.kit import Row
from graph_lab import hull
from graph_lab.hull.exact import same_polygon


def measure(lab):
    for count, paper in [(5, 0.92), (50, 0.696), (500, 0.013)]:
        sets = np.random.RandomState(count).rand(1000, count, 2)
        right = np.mean(
            [same_polygon(hull.predict(p), ConvexHull(p).vertices.tolist()) for p in sets]
        )
        what = f"Whole hulls right, 1,000 sets of {count}, with hand-made inputs"
        yield Row(what, f"{right:.1%}", f"Vinyals et al., from raw coordinates alone: {paper:.1%}")
    seconds, metrics = lab.time_runs("hull", network="scratch")
    right, absolute = metrics["relative_accuracy"], metrics["absolute_accuracy"]
    yield Row(
        "Hulls of 20 from scratch, both networks, in the page",
        f"{right:.1%} in {seconds:.1f} s",
        f"absolute inputs: {absolute:.1%}",
    )
