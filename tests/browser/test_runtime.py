"""Loading, links, navigation and recovery, which all panels share."""

import json
import re

from playwright.sync_api import expect

from driving import Panel, embed


def test_a_click_made_while_loading_is_queued(reader):
    page, held = reader.new_page(), []
    page.context.route("**/numpy-*.bin", lambda route: held.append(route))
    page.goto(reader.site + embed("gcn", epochs=20))
    panel = Panel(page, "gcn").press("Train")
    expect(panel("[data-action=run]")).to_have_text("Queued…")
    expect(panel(".loading")).to_contain_text(re.compile(r"Downloading Python: .* of .* MB"))
    held[0].continue_()
    assert panel.wait("done").metrics()["epoch"] == 20


def test_settings_travel_in_the_address_without_defaults(reader):
    panel = reader.open("gcn").set(model="sage", depth=3).wait()
    expect(panel.page).to_have_url(re.compile(r"\?gcn.model=sage&gcn.depth=3$"))
    panel.page.reload()
    panel.wait().set(depth=2)
    expect(panel.page).to_have_url(re.compile(r"\?gcn.model=sage$"))


def test_a_bad_value_in_a_link_gets_its_default_and_a_message(reader):
    panel = reader.open("gcn", depth="<img src=x>", width=8)
    assert "depth must be a whole number from 1 to 8, not “<img src=x>”" in panel.messages()
    expect(panel("[name=depth]")).to_have_value("2")
    expect(panel("[name=width]")).to_have_value("8")


def test_a_killed_worker_restarts_with_the_settings(reader):
    panel = reader.open("gcn", epochs=30).set(model="sage").wait()
    before = panel.run().metrics()
    panel.page.workers[0].evaluate("setTimeout(close)")
    expect(panel(".messages")).to_contain_text("Your settings were kept")
    assert panel.wait().run().metrics() == before


def test_a_failed_download_can_be_tried_again(reader):
    page = reader.new_page()
    page.context.route("**/numpy-*.bin", lambda route: route.fulfill(body=b"cut"), times=1)
    page.goto(reader.site + embed("gcn", epochs=5))
    expect(page.locator("[data-state=error] .messages")).to_contain_text("could not be loaded")
    assert Panel(page, "gcn").run().metrics()["epoch"] == 5


def test_a_site_built_without_cora_says_how_to_add_it(reader, site_folder):
    html = (site_folder / "embed/gcn/index.html").read_text(encoding="utf-8")
    page = reader.new_page()
    without = html.replace(json.dumps("assets/data/cora.npz"), '"absent"')
    page.route(
        "**/embed/gcn/?*", lambda route: route.fulfill(body=without, content_type="text/html")
    )
    page.goto(reader.site + embed("gcn", dataset="cora"))
    panel = Panel(page, "gcn").wait("error")
    assert "GRAPH_LAB_DATA" in panel.messages()
    assert panel.metrics() == {}
    assert panel.set(dataset="karate").wait("ready").metrics()["epoch"] == 0


def test_chapters_share_one_worker_and_keep_their_settings(reader):
    page = reader.visit("neural-networks.html?playground.dataset=xor")
    Panel(page, "playground").wait()
    page.click("[rel=next]")
    Panel(page, "gcn").wait()
    page.go_back()
    expect(Panel(page, "playground").wait()("[name=dataset]")).to_have_value("xor")
    assert sum("/interpreter-" in url for url in reader.requests) == 1


def test_the_theme_is_remembered(reader):
    page = reader.visit("index.html")
    page.click("[data-action=theme]")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 22, 26)")
