"""Every panel, the reader's code and the saved site, in Firefox."""

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from driving import METRICS, as_metrics, embed, fastest, nearly, serving
from graph_lab import panels
from graph_lab.tools.serve import Handler
from support import needs, program, run

FIREFOX, DRIVER = program("firefox-esr") or program("firefox"), program("geckodriver")

pytestmark = pytest.mark.skipif(not (FIREFOX and DRIVER), reason="needs Firefox and geckodriver")


@pytest.fixture(scope="module")
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = FIREFOX
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(DRIVER)) as driver:
        yield driver


def wait_for(firefox, selector):
    found = WebDriverWait(firefox, 90, 0.1).until(
        lambda _: firefox.find_elements("css selector", selector), selector
    )
    return found[0]


def finished_run(firefox):
    wait_for(firefox, ":is([data-state=ready], [data-state=done]) [data-action=run]").click()
    root = wait_for(firefox, ":is([data-state=done], [data-state=error]):not([aria-busy])")
    assert root.find_element("css selector", ".messages").text == ""
    cells = root.find_elements("css selector", "[data-metric][data-value]")
    return as_metrics(firefox.execute_script(f"return ({METRICS})(arguments[0])", cells))


@needs("minilm.npz")
@pytest.mark.parametrize("name", panels.names())
def test_a_panel_agrees_with_the_command_line(firefox, site, name):
    firefox.get(site + embed(name, **fastest(name)))
    assert finished_run(firefox) == nearly(run(name))


def test_a_saved_site_trains_and_runs_code_with_the_server_gone(firefox, site_folder):
    class Failing(Handler):
        is_gone = False

        def send_head(self):
            self.close_connection = self.is_gone
            return None if self.is_gone else super().send_head()

    with serving(site_folder, Failing) as url:
        firefox.get(url)
        wait_for(firefox, "[data-action=save-offline]").click()
        wait_for(firefox, "[data-offline=saved]")
        Failing.is_gone = True
        firefox.get(url + embed("gcn", speed="max"))
        assert finished_run(firefox)["epoch"] == 200
        firefox.get(url + "collaboration.html")
        wait_for(firefox, "main > [data-cell] [data-do=run]").click()
        assert wait_for(firefox, "main > [data-cell] .output img").get_attribute("alt")
