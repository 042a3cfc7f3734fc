"""The second stage of the build: assembles a site from assets and lessons, in Python alone."""

import base64
import gzip
import hashlib
import json
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from .. import panels
from ..errors import LabError
from ..files import ASSETS, DATA, PACKAGE, WEIGHTS
from ..llm.desk import SHIPPED
from ..panels.kit.host import picture
from ..panels.kit.panel import Panel
from ..panels.kit.wire import encode
from .headless import find_panel, finished_panel
from .lessons import read_lessons
from .output import write_output


def build_site(out: Path) -> None:
    if not (ASSETS / "web").is_dir():
        raise LabError("the assets are not compiled; run `python build.py` in the checkout")
    write_output(out, dict(_Site().files()))


@cache
def _first_figure(name: str) -> str:
    """The panel after a real run on its defaults, or nothing if its data or replies are missing."""
    try:
        figure = encode(picture(finished_panel(name, {})))
    except LabError:
        return ""
    return base64.b64encode(gzip.compress(figure, mtime=0)).decode()


class _Site:
    def __init__(self) -> None:
        self.templates = Environment(
            loader=FileSystemLoader(ASSETS / "templates"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.lessons = read_lessons(ASSETS / "lessons")
        self.bundle = json.loads((ASSETS / "web" / "bundle.json").read_text(encoding="utf-8"))
        self.downloads: dict[str, dict[str, Any]] = {}

    def files(self) -> Iterator[tuple[str, bytes]]:
        for path in (ASSETS / "web").iterdir():
            if path.name != "bundle.json":
                yield f"assets/{path.name}", path.read_bytes()
        for path in sorted((ASSETS / "python").iterdir()):
            yield self._download(path.name, path)
        for path in sorted([*DATA.glob("*.npz"), *WEIGHTS.glob("*.npz"), SHIPPED]):
            yield self._download(path.relative_to(PACKAGE).as_posix(), path)
        yield ".nojekyll", b""
        yield "index.html", self._page("home.html", "", [])
        for lesson in self.lessons:
            body = lesson.body(partial(self._panel, level=3))
            yield (
                lesson.page,
                self._page("chapter.html", "", lesson.panels, lesson=lesson, body=body),
            )
        for name in panels.names():
            home = next((lesson for lesson in self.lessons if name in lesson.panels), None)
            details = {
                "body": self._panel(name, level=1),
                "kind": panels.load(name),
                "lesson": home,
            }
            yield f"embed/{name}/index.html", self._page("embed.html", "../../", [name], **details)

    def _download(self, name: str, path: Path) -> tuple[str, bytes]:
        """A file for the worker. Its name holds its hash, so no cache can serve an old one."""
        content = path.read_bytes()
        url = f"assets/{path.stem}-{hashlib.sha256(content).hexdigest()[:10]}{path.suffix}"
        self.downloads[name] = {"url": url, "bytes": len(content)}
        return url, content

    def _page(self, template: str, root: str, shown: list[str], **details: object) -> bytes:
        scripts = [self.bundle["main"], *(self.bundle["views"][name] for name in shown)]
        page = self.templates.get_template(template).render(
            root=root,
            lessons=self.lessons,
            bundle=self.bundle,
            preloads=dict.fromkeys(file for needed in scripts for file in needed),
            config={"root": root, "worker": self.bundle["worker"], "downloads": self.downloads},
            **details,
        )
        return page.encode()

    def _panel(self, name: str, level: int) -> Markup:
        kind = find_panel(name)
        defaults = kind.declared({})
        parameters = kind.declared.parameters()
        declaration = {
            "view": self.bundle["views"][name][0],
            "texts": defaults.texts(),
            "resets": {
                n: p.traits["resets"] for n, p in parameters.items() if "resets" in p.traits
            },
            "presets": [preset._asdict() for preset in kind.presets],
            "firstFigure": _first_figure(name),
        }
        html = self.templates.get_template("panel.html").render(
            name=name,
            kind=kind,
            level=level,
            no_networks=Panel.networks,
            defaults=defaults,
            controls=[p for p in parameters.values() if not p.traits.get("by_view")],
            declaration=declaration,
        )
        return Markup(html)
