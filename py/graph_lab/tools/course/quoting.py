"""Puts the results of real runs into a text, in place of `{{PANEL.METRIC NAME=VALUE}}`."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

from ...errors import LabError
from ...panels import load
from .course import Course, SetUp
from .lessons import assignments
from .runs import result_of
from .schema import blaming, one_of

NOT_MEASURED = "(not measured in this copy)"
# Code is matched first, so that what is in it stays as it is.
QUOTE = re.compile(r"(`+).*?\1|\{\{\s*([\w-]+)\.(\w+)([^{}]*)\}\}", re.DOTALL)


def format_as(kind: str, value: float | str) -> str:
    """As `formatAs` in `format.ts` shows it in the panel, but never with an exponent."""
    if isinstance(value, str):
        return value
    if kind in ("share", "gap"):
        step = Decimal("0.1" if kind == "share" else "0.01")
        text = f"{Decimal(100 * value).quantize(step, ROUND_HALF_UP) + 0}%"
    elif kind == "yes":
        text = "yes" if value else "no"
    elif kind == "count" or (kind == "precise" and value == int(value)):
        text = f"{round(value):,}"
    else:
        digits = Context(prec=5 if kind == "precise" else 3, rounding=ROUND_HALF_UP)
        text = f"{Decimal(value).normalize(digits) + 0:f}"
    return text.replace("-", "−")


def quoted(course: Course, match: re.Match[str]) -> tuple[SetUp, str, str]:
    """The run, the metric's name, and its value as text."""
    with blaming(match[0]):
        set_up = course.set_up(match[2], assignments(match[4]))
        formats = {metric.name: metric.format for metric in load(set_up.panel).measures}
        name = one_of(match[3], formats, "metric")
        if not (result := result_of(course, set_up)):
            return set_up, name, NOT_MEASURED
        if name not in result.metrics:
            raise LabError(f"this run has only {', '.join(result.metrics)}.")
        return set_up, name, format_as(formats[name], result.metrics[name])


def with_numbers(course: Course, text: str) -> str:
    return QUOTE.sub(lambda match: match[0] if match[1] else quoted(course, match)[2], text)
