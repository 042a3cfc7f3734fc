"""Message passing with no weights to learn: each node combines its neighbours' values."""

from collections.abc import Callable

import numpy as np

from ..nn import Array, Pattern, Sparse, Tensor


def message_weights(links: Pattern, aggregation: str) -> Sparse:
    """Â: how much of sender j reaches receiver i. Degrees count self-loops, if `links` has any."""
    degree = links.row_lengths
    if aggregation == "mean":
        return Sparse(links, 1 / degree[links.rows])
    if aggregation == "symmetric":
        return Sparse(links, 1 / np.sqrt(degree[links.rows] * 1.0 * degree[links.columns]))
    return Sparse(links, np.ones(len(links.rows)))


def propagate(
    links: Pattern, aggregation: str, values: Array, layers: int, kept: int | None = None
) -> Array:
    """values [node, channel] after 0, 1, … `layers` layers. A node that hears nothing gets 0.

    With `kept`, only that many nodes' values are returned.
    """
    weights = message_weights(links, aggregation)
    history = [values[:kept].copy()]
    for _ in range(layers):
        if aggregation == "max":
            values = np.where(links.row_lengths[:, None], links.row_max(values[links.columns]), 0)
        else:
            values = (weights @ Tensor(values)).data
        history.append(values[:kept].copy())
    return np.stack(history)


def propagate_by(
    aggregate: Callable[[Array], Array],
    links: Pattern,
    values: Array,
    layers: int,
    kept: int | None,
) -> Array:
    """The same with any rule, which turns what one node hears [sender, channel] into [channel]."""
    senders = np.split(links.columns[np.argsort(links.rows)], np.cumsum(links.row_lengths)[:-1])
    silence, history = np.zeros(values.shape[1]), [values[:kept]]
    for _ in range(layers):
        values = np.array([aggregate(values[each]) if len(each) else silence for each in senders])
        history.append(values[:kept].copy())
    return np.stack(history)


def outwards(links: Pattern, most_hops: int = 40) -> Array:
    """The nodes in order of their distance from the one with most links."""
    hops = np.full(links.shape[0], most_hops)
    hops[links.row_lengths.argmax()] = 0
    for hop in range(1, most_hops):
        reached = links.rows[hops[links.columns] == hop - 1]
        hops[reached] = np.minimum(hops[reached], hop)
    return np.argsort(hops, kind="stable")


def distinctness(vectors: Array) -> float:
    """The mean cosine distance between two nodes: 1 if they share nothing, 0 if all are alike."""
    lengths = np.sqrt((vectors * vectors).sum(1))
    unit = vectors[lengths > 0] / lengths[lengths > 0, None]
    count, total = len(unit), unit.sum(0)
    if count < 2:
        return 0.0
    return max(0.0, 1 - float(total @ total - count) / (count * (count - 1)))


def label_propagation(
    links: Pattern, known: Array, labels: Array, classes: int, steps: int = 50, keep: float = 0.9
) -> Array:
    """Spread the `known` nodes' labels, with no features: F ← keep · ÂF + (1 − keep) · Y.

    This is the method of Zhou et al. 2004. It returns scores [node, class].
    """
    weights = message_weights(links, "symmetric")
    seeds = np.zeros((links.shape[0], classes))
    seeds[known, labels] = 1
    scores = seeds
    for _ in range(steps):
        scores = keep * (weights @ Tensor(scores)).data + (1 - keep) * seeds
    return scores
