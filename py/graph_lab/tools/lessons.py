"""Reads chapters: Markdown with TOML front matter, $maths$, and `{{panel NAME}}` lines."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

_PANEL_LINE = re.compile(r"^<p>\{\{panel ([a-z-]+)\}\}</p>$", re.MULTILINE)


def _maths(latex: str, options: dict[str, Any]) -> str:
    return convert(latex, display="block" if options["display_mode"] else "inline")


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "typographer": True})
    .enable(["table", "smartquotes"])
    .use(dollarmath_plugin, renderer=_maths)
    .use(anchors_plugin, min_level=2, max_level=3)
)


@dataclass(frozen=True)
class Lesson:
    page: str
    number: int
    title: str
    summary: str
    html: str

    @property
    def panels(self) -> list[str]:
        return _PANEL_LINE.findall(self.html)

    def body(self, render_panel: Callable[[str], str]) -> Markup:
        return Markup(_PANEL_LINE.sub(lambda line: render_panel(line[1]), self.html))


def read_lessons(folder: Path) -> list[Lesson]:
    lessons = []
    for path in folder.glob("*.md"):
        _, front, text = path.read_text(encoding="utf-8").split("+++\n", 2)
        html = _MARKDOWN.render(text)
        lessons.append(Lesson(page=f"{path.stem}.html", html=html, **tomllib.loads(front)))
    return sorted(lessons, key=lambda lesson: lesson.number)
