"""Serves a site, and drives its panels in Chromium."""

import shutil
import threading
from contextlib import contextmanager
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

from graph_lab.tools.serve import listen


@contextmanager
def serving(folder):
    with listen(folder, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@contextmanager
def chromium():
    installed = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=installed)
        yield browser
        browser.close()


def embed(name, **settings):
    return f"embed/{name}/?" + urlencode({f"{name}.{key}": text for key, text in settings.items()})


class Panel:
    def __init__(self, page, name):
        self.page, self.selector = page, f"[data-panel={name}]"
        self.root = page.locator(self.selector)

    def __call__(self, selector):
        return self.root.locator(selector)

    def wait(self, *states):
        """Until Python has answered every order, and the panel is in one of `states`."""
        wanted = ",".join(f"[data-state={state}]" for state in states or ("ready", "done"))
        self.page.wait_for_selector(
            f"{self.selector}:is({wanted}):not([aria-busy])", timeout=90_000
        )
        return self

    def press(self, label):
        self.root.get_by_role("button", name=label, exact=True).click()
        return self

    def run(self):
        self("[data-action=run]").click()
        return self.wait("done")

    def set(self, **settings):
        for name, value in settings.items():
            field = self(f"[name={name}]")
            if not field.is_visible():
                self(".more summary").click()
            if isinstance(value, bool):
                field.set_checked(value)
            elif field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(value)
            else:
                field.fill(str(value))
                field.press("Enter")
        return self

    def metrics(self):
        cells = self("[data-metric][data-value]").evaluate_all(
            "all => all.map(c => ({...c.dataset}))"
        )
        return {
            cell["metric"]: cell["value"] if cell["format"] == "text" else float(cell["value"])
            for cell in cells
        }

    def messages(self):
        return self(".messages").inner_text()
