import pytest

from driving import Panel, embed
from graph_lab import panels
from graph_lab.errors import MissingDataError
from support import ROOT, run

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"


@pytest.fixture(params=panels.names())
def name(request):
    try:
        kind = panels.load(request.param)
        kind(kind.declared({}))
    except MissingDataError as missing:
        pytest.skip(f"the build could not make {missing.file}")
    return request.param


def test_the_page_agrees_with_the_command_line(reader, name):
    has_speed = "speed" in panels.load(name).declared.parameters()
    panel = reader.open(name, **({"speed": "max"} if has_speed else {}))
    shown, expected = panel.run().metrics(), run(name)
    assert shown.keys() == expected.keys()
    for metric, value in expected.items():
        assert shown[metric] == (
            value if isinstance(value, str) else pytest.approx(value, 0.02, 1e-3)
        )


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
def test_the_first_figure_needs_no_python_fits_and_is_accessible(reader, name, width, scheme):
    page = reader.new_page(viewport={"width": width, "height": 900}, color_scheme=scheme)
    page.add_init_script("Worker = class { postMessage() {} }")  # Python never arrives
    page.goto(reader.site + embed(name))
    page.wait_for_selector("[data-drawn][data-state=loading]")
    assert Panel(page, name).metrics()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run()")["violations"]
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in found] == []
