import pytest

from driving import Panel, chromium, embed, serving
from graph_lab.tools.site.build import build_site


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "a course" / "v2"
    build_site(folder)
    return folder


@pytest.fixture(scope="session")
def site(site_folder):
    """The site's address. It is under a sub-path, so every test checks that too."""
    with serving(site_folder.parent.parent) as origin:
        yield f"{origin}a%20course/v2/"


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


class Reader:
    """One visitor, whose console errors and requests to other places are collected in `faults`."""

    def __init__(self, browser, site):
        self.browser, self.site = browser, site
        self.faults, self.requests, self.contexts = [], [], []
        self.brings_files = False  # or code
        self.servers = []  # those that the reader connects to

    def new_page(self, **options):
        context = self.browser.new_context(
            **{"viewport": {"width": 1280, "height": 900}, "service_workers": "block", **options}
        )
        self.contexts.append(context)
        context.on("request", lambda request: self.requests.append(request.url))
        self.page = page = context.new_page()
        page.on(
            "console",
            lambda line: (
                line.type == "error" and self.faults.append((line.text, line.location["url"]))
            ),
        )
        page.on("pageerror", lambda error: self.faults.append((str(error), "")))
        return page

    def visit(self, path, **options):
        self.new_page(**options).goto(self.site + path)
        return self.page

    def open(self, name, **settings):
        return Panel(self.visit(embed(name, **settings)), name).wait()


@pytest.fixture
def reader(browser, site):
    visitor = Reader(browser, site)
    yield visitor
    for context in visitor.contexts:
        context.close()
    # The browser logs each request that fails, and tests of servers make some fail on purpose.
    faults = [
        text for text, url in visitor.faults if not any(s in text + url for s in visitor.servers)
    ]
    assert faults == []
    allowed = (visitor.site, "blob:", "data:", *visitor.servers)
    assert [url for url in visitor.requests if not url.startswith(allowed)] == []
    # The rest of Python's library is large, and only the file readers should need it.
    assert visitor.brings_files or [url for url in visitor.requests if "/rest-" in url] == []
