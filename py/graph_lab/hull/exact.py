"""The true convex hull, by Andrew's monotone chain. It labels and judges; it never decodes."""

from ..arrays import Array


def convex_hull(points: Array) -> list[int]:
    """The corners, anticlockwise from the leftmost. A repeated point counts by its first index."""
    first_index = {(x, y): index for index, (x, y) in reversed(list(enumerate(points.tolist())))}
    ordered = sorted(first_index)

    def half(sweep: list[tuple[float, float]]) -> list[tuple[float, float]]:
        chain: list[tuple[float, float]] = []
        for x, y in sweep:
            while len(chain) > 1:
                (ax, ay), (bx, by) = chain[-2:]
                left, right = (bx - ax) * (y - ay), (by - ay) * (x - ax)
                if left - right > 1e-12 * (abs(left) + abs(right)):  # a turn, not rounding
                    break
                chain.pop()
            chain.append((x, y))
        return chain[:-1]

    return [first_index[point] for point in half(ordered) + half(ordered[::-1]) or ordered]


def same_polygon(corners: list[int], true: list[int]) -> bool:
    """The same corners in the same order, wherever each starts."""
    start = true.index(corners[0]) if corners[0] in true else 0
    return corners == true[start:] + true[:start]
