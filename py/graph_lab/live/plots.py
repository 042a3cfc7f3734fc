"""Four small plots, as SVG. Every notebook has a copy of this file, so it needs only NumPy."""

from collections.abc import Callable, Iterable, Mapping
from html import escape

import numpy as np
from numpy.typing import ArrayLike

show: Callable[[str], object] = print  # the page and the notebooks put their own here

_COLOURS = ["#2a86c7", "#d98500", "#009e73", "#cc79a7", "#8468e8", "#d9541e", "#858585"]
_STYLE = "svg{color:#333}@media(prefers-color-scheme:dark){svg{color:#ccc}}"
_WIDTH, _MOST_MARKS = 400, 20_000


def _tag(name: str, content: str = "", **attributes: object) -> str:
    pairs = (
        f'{key.replace("_", "-")}="{round(value, 2) if isinstance(value, float) else value}"'
        for key, value in attributes.items()
    )
    return f"<{name} {' '.join(pairs)}>{content}</{name}>"


def _text(words: object, x: float, y: float, anchor: str = "start", fill: str = "") -> str:
    return _tag(
        "text", escape(str(words)), x=x, y=y, text_anchor=anchor, fill=fill or "currentColor"
    )


def _draw(title: str, summary: str, height: int, marks: Iterable[str]) -> None:
    parts = [_tag("title", escape(f"{title}. {summary}")), _tag("style", _STYLE), *marks]
    parts.append(_tag("text", escape(title), y=14, font_weight=600, fill="currentColor"))
    size = {"width": _WIDTH, "height": height, "viewBox": f"0 0 {_WIDTH} {height}"}
    font = {"font_family": "sans-serif", "font_size": 12, "xmlns": "http://www.w3.org/2000/svg"}
    show(_tag("svg", "".join(parts), **size, **font))


def _numbers(values: ArrayLike, dimensions: int) -> np.ndarray:
    array = np.asarray(values, float)
    if array.ndim != dimensions or not 0 < array.size <= _MOST_MARKS * dimensions:
        raise ValueError(
            f"this plot needs a {dimensions}-D array of 1 to {_MOST_MARKS * dimensions:,} "
            f"numbers, not one of shape {array.shape}"
        )
    if not np.isfinite(array).all():
        raise ValueError("some of the numbers to plot are infinite or nan")
    return array


def _colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def plot_lines(title: str, series: Mapping[str, ArrayLike], x: ArrayLike | None = None) -> None:
    """A labelled curve for each item of `series`, over `x` or over 0, 1, 2, …"""
    curves = {label: _numbers(values, 1) for label, values in series.items()}
    across = np.arange(max(map(len, curves.values()))) if x is None else _numbers(x, 1)
    heights = np.concatenate(list(curves.values()))
    wide, high = [across.min(), across.max()], [heights.min(), heights.max()]
    marks = [_text(f"{wide[0]:g}", 52, 234), _text(f"{wide[1]:g}", 300, 234, "end")]
    for level, y in zip(np.linspace(high[0], high[1], 3), (215, 125, 35), strict=True):
        marks += [
            _tag("path", d=f"M52 {y}H300", stroke="#8885"),
            _text(f"{level:.3g}", 47, y + 4, "end"),
        ]
    label_y = 0.0
    for label, values in sorted(curves.items(), key=lambda item: -item[1][-1]):
        colour = _colour(list(curves).index(label))
        xs, ys = np.interp(across, wide, [52, 300]), np.interp(values, high, [215, 35])
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=False))
        label_y = max(ys[-1] + 4, label_y + 13)  # each label goes below the one before
        marks.append(_tag("polyline", points=points, fill="none", stroke=colour, stroke_width=2))
        marks.append(_text(label, 305, label_y, fill=colour))
    told = (f"{label} goes from {v[0]:.3g} to {v[-1]:.3g}." for label, v in curves.items())
    _draw(title, " ".join(told), 260, marks)


def plot_points(
    title: str, points: ArrayLike, classes: ArrayLike = 0, edges: Iterable[Iterable[int]] = ()
) -> None:
    """`points` [point, 2], coloured by whole-number `classes`, with lines between pairs."""
    xy = _numbers(points, 2)
    centred = (xy - (xy.min(0) + xy.max(0)) / 2) / (np.ptp(xy, axis=0).max() or 1)
    xs, ys = (centred * [260, -260] + [_WIDTH / 2, 165]).T
    lines = [f"M{xs[a]:.1f} {ys[a]:.1f}L{xs[b]:.1f} {ys[b]:.1f}" for a, b in edges]
    kinds = np.broadcast_to(classes, len(xy)).astype(int)
    marks = [_tag("path", d="".join(lines), stroke="#888a", stroke_width=1.3)]
    for x, y, kind in zip(xs, ys, kinds, strict=True):
        marks.append(_tag("circle", cx=x, cy=y, r=4.5 if len(xy) < 100 else 3, fill=_colour(kind)))
    summary = f"Points: {len(xy)}. Colours: {len(set(kinds))}. Lines: {len(lines)}."
    _draw(title, summary, 305, marks)


def plot_matrix(title: str, matrix: ArrayLike) -> None:
    """Orange is positive and blue negative. The larger a number, the stronger its colour."""
    values = _numbers(matrix, 2)
    side, largest = 260 / max(values.shape), np.abs(values).max() or 1
    marks = [
        _tag("rect", x=70 + j * side, y=28 + i * side, width=side, height=side,
             fill=_colour(int(value >= 0)), opacity=0.05 + 0.95 * abs(value) / largest)
        for (i, j), value in np.ndenumerate(values)
    ]  # fmt: skip
    summary = f"A matrix of shape {values.shape}, from {values.min():.3g} to {values.max():.3g}."
    _draw(title, summary, int(35 + side * len(values)), marks)


def plot_bars(title: str, bars: Mapping[str, float]) -> None:
    """A labelled bar for each item."""
    values = _numbers(list(bars.values()), 1)
    zero, *ends = np.interp(
        [0, *values], [values.min(initial=0), values.max(initial=0)], [140, 350]
    )
    marks = []
    for row, (label, value, end) in enumerate(zip(bars, values, ends, strict=True)):
        y = 40 + 24 * row
        marks.append(_tag("path", d=f"M{zero} {y}H{end}", stroke=_COLOURS[4], stroke_width=15))
        marks += [_text(label, 132, y + 4, "end"), _text(f"{value:.3g}", max(zero, end) + 6, y + 4)]
    summary = " ".join(f"{label}: {value:.3g}." for label, value in bars.items())
    _draw(title, summary, 35 + 24 * len(values), marks)
