"""Local search with no learning: 2-opt and Or-opt, until neither shortens the tour."""

from collections.abc import Generator

import numpy as np

from ..arrays import Array

LONGEST_MOVED = 3


def tour_length(tour: Array, distances: Array) -> float:
    return float(distances[tour, np.roll(tour, -1)].sum())


def _best_move(tour: Array, distances: Array) -> Array | None:
    size = len(tour)
    wrapped = np.concatenate([tour, tour[: LONGEST_MOVED + 1]])
    d = distances[wrapped].take(wrapped, 1, mode="clip")  # by place in the tour
    edge, places = d.diagonal(1)[: size + LONGEST_MOVED], np.arange(size)

    # 2-opt: cut after places i and j, and turn the stretch between them round.
    change = d[:size, :size] + d[1 : size + 1, 1 : size + 1] - edge[:size, None] - edge[:size]
    change[places, places] = 0
    i, j = sorted(divmod(int(change.argmin()), size))
    if change[i, j] < -1e-9 * edge.mean():
        return np.concatenate([tour[: i + 1], tour[j:i:-1], tour[j + 1 :]])

    # Or-opt: lift out the few cities after place i, and put them after place j, either way round.
    for count in range(1, min(LONGEST_MOVED, size - 3) + 1):
        saved = edge[:size] + edge[count : size + count] - d.diagonal(count + 1)[:size]
        first, last = d[1 : size + 1], d[count : size + count]
        for direction, (near, far) in ((1, (first, last)), (-1, (last, first))):
            change = near[:, :size] + far[:, 1 : size + 1] - edge[:size] - saved[:, None]
            change[places[:, None], (places[:, None] + np.arange(count + 1)) % size] = 0
            i, j = divmod(int(change.argmin()), size)
            if change[i, j] < -1e-9 * edge.mean():
                lifted, rest = np.split(np.roll(tour, -i - 1), [count])
                cut = (j - i - count) % size
                return np.concatenate([rest[:cut], lifted[::direction], rest[cut:]])
    return None


def polishing(tours: Array, distances: Array) -> Generator[None, None, Array]:
    """Yields after each move, and returns the shortest result. A move looks at all pairs of
    cities, so on a large map only the first tour is polished."""
    polished = []
    for tour in tours if len(distances) <= 300 else tours[:1]:
        while len(tour) > 3 and (shorter := _best_move(tour, distances)) is not None:
            tour = shorter
            yield
        polished.append(tour)
    return min(polished, key=lambda tour: tour_length(tour, distances))


def best_polished(tours: Array, distances: Array) -> Array:
    moves = polishing(tours, distances)
    try:
        while True:
            next(moves)
    except StopIteration as end:
        return end.value
