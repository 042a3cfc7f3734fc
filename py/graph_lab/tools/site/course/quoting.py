"""Puts the results of real runs into a text, in place of `{{PANEL.METRIC NAME=VALUE}}`."""

import re
from contextlib import suppress
from decimal import ROUND_HALF_UP, Context, Decimal

from markdown_it import MarkdownIt

from ....errors import LabError
from .course import Course
from .lessons import assignments
from .runs import NotMeasuredError, measure
from .schema import blaming, one_of

_BLOCKS = MarkdownIt().enable("table")
_MARKERS = re.compile(r"(\s*(>|[-*+]\s|\d+[.)]\s))*\s*")  # of the lists and quotes around a passage
# Code is matched first, so that what is in it stays as it is.
QUOTE = re.compile(r"(`+).*?\1|\{\{\s*([\w-]+)\.(\w+)([^{}]*)\}\}", re.DOTALL)


def format_as(kind: str, value: float | str) -> str:
    """As `formatAs` in `format.ts` shows it in the panel, but never with an exponent."""
    if isinstance(value, str):
        return value
    if step := {"percent": "1", "share": "0.1", "gap": "0.01"}.get(kind):
        text = f"{Decimal(100 * value).quantize(Decimal(step), ROUND_HALF_UP) + 0}%"
    elif kind == "fixed":
        text = f"{Decimal(value).quantize(Decimal('0.01'), ROUND_HALF_UP) + 0}"
    elif kind == "yes":
        text = "yes" if value else "no"
    elif kind == "count" or (kind == "precise" and value == int(value)):
        text = f"{round(value):,}"
    else:
        digits = Context(prec=5 if kind == "precise" else 3, rounding=ROUND_HALF_UP)
        text = f"{Decimal(value).normalize(digits) + 0:f}"
    return text.replace("-", "−")


def _quoted(course: Course, match: re.Match[str]) -> str:
    with blaming(match[0]):
        set_up = course.set_up(match[2], assignments(match[4]))
        formats = {metric.name: metric.format for metric in course.panel(set_up.panel).measures}
        name = one_of(match[3], formats, "metric")
        result = measure(course, set_up)
        if name not in result.metrics:
            raise LabError(f"this run has only {', '.join(result.metrics)}.")
        return format_as(formats[name], result.metrics[name])


def _filled(course: Course, text: str) -> str:
    return QUOTE.sub(lambda match: match[0] if match[1] else _quoted(course, match), text)


def with_numbers(course: Course, text: str) -> str:
    """A passage that cannot have all its numbers gives way to one line on how to get them."""
    with suppress(NotMeasuredError):
        return _filled(course, text)
    lines = text.split("\n")
    kinds = ("paragraph_open", "heading_open", "table_open")
    for token in reversed(_BLOCKS.parse(text)):
        if token.type in kinds and token.map:
            place = slice(*token.map)
            try:
                lines[place] = [_filled(course, "\n".join(lines[place]))]
            except NotMeasuredError as error:
                markers = _MARKERS.match(lines[place][0])
                lines[place] = [f"{markers and markers[0]}A passage is left out here. {error}"]
    return "\n".join(lines)
