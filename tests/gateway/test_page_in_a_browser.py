"""The page in Chromium, as a desktop and as a phone. It leaves its screenshots in build/screenshots."""

import math
import os
import random
import shutil
import struct

import pytest
from gateway.field import pieces
from gateway.viewing import (
    AWKWARD,
    HOUR,
    cloned_node,
    give_decoder,
    heard_node,
    limit_silence,
    sent_ago,
    served,
)

from lab import ROOT

pytestmark = pytest.mark.slow

SCREENS = {
    "desktop": {"viewport": {"width": 1000, "height": 620}},
    "phone": {
        "viewport": {"width": 360, "height": 740},
        "is_mobile": True,
        "has_touch": True,
        "color_scheme": "dark",
    },
}
OFFLINE = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "chromium is missing; CHROMIUM may name another build of it"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def greenhouse(field):
    """A small farm, of which this node has two days of readings, with a gap."""
    limit_silence(field, HOUR)
    node, chance = field.node("greenhouse"), random.Random(0)
    give_decoder(field, node.id, "packed", "temperature:i16:0.1:°C", "humidity:u8:1:%")
    for step in range(288):
        sun = math.sin(step / 144 * 2 * math.pi) + chance.gauss(0, 0.03)
        data = struct.pack("<hB", round(195 + 62 * sun), round(64 - 15 * sun))
        if 170 < step < 182:
            node.seal(data)
        else:
            sent_ago(field, node, ((287 - step) * 600 + 45, data))
    field.fleet.send(node.id, b"open vent")
    give_decoder(field, heard_node(field, "water tank", 5.2 * HOUR, b"level=62").id, "text", "level:%")
    give_decoder(field, heard_node(field, "cold store", 200, bytes.fromhex("01670026 02740149")).id, "lpp")
    give_decoder(field, heard_node(field, "gate", 900, b'{"open": false}').id, "json")
    give_decoder(field, heard_node(field, "north field", 420, b"\1\x67").id, "lpp")
    cloned_node(field, "shed")
    field.node("orchard")
    field.hear(*pieces(field.blank()), b"noise")
    return node


@pytest.fixture(params=SCREENS)
def page(request, browser, field):
    """It must never complain, open a dialog, or ask any other server."""
    with (
        served(field.database) as site,
        browser.new_context(
            base_url=site.url, locale="en-GB", timezone_id="Asia/Tokyo", **SCREENS[request.param]
        ) as context,
    ):
        page, troubles = context.new_page(), []
        page.set_default_timeout(120_000)
        page.on("console", lambda message: "ERR_FAILED" in message.text or troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error.message))
        page.on("dialog", lambda dialog: troubles.append(dialog.message))
        page.on("request", lambda sent: sent.url.startswith(site.url) or troubles.append(sent.url))
        page.screen = request.param
        yield page
        assert troubles == []


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def photograph(page, name):
    page.screenshot(path=ROOT / "build" / "screenshots" / f"{name}-{page.screen}.png", full_page=True)


def test_from_the_fleet_to_a_chart(greenhouse, page):
    page.goto("/")
    assert page.locator("#devices .badge").all_inner_texts()[:4] == [
        "Cloned",
        "Silent",
        "Never heard",
        "Active",
    ]
    assert fits(page)
    photograph(page, "fleet")
    page.get_by_role("searchbox").fill("green")
    page.keyboard.press("Enter")
    page.wait_for_url("**/?q=green")
    page.locator("#devices a").click()
    page.wait_for_url("**/device/*")
    photograph(page, "device")
    chart = page.get_by_role("img", name="temperature over time")
    frame, line = chart.bounding_box(), chart.locator(".line").evaluate("(path) => path.getBBox().width")
    assert fits(page) and frame["width"] > 200 and line == pytest.approx(1000)
    chart.hover(position={"x": 0, "y": 50})
    assert page.locator("figcaption b").first.inner_text() == "19.7 °C"
    page.get_by_role("link", name="Day").click()
    page.wait_for_url("**?span=day")
    assert len(chart.evaluate("(svg) => JSON.parse(svg.dataset.points)")) == 144 - 11


def test_it_keeps_itself_current_and_says_when_it_cannot(field, page):
    node = heard_node(field, "shed", data=b"before")
    page.clock.install()
    page.goto("/")
    field.hear(node.seal(b"after"))
    page.clock.run_for(10_000)
    page.get_by_text("after").wait_for()
    page.route("**", lambda route: route.abort())
    page.clock.run_for(10_000)
    page.get_by_text("out of date").wait_for()


def test_markup_stays_text(field, page):
    name = AWKWARD + "W" * 100
    node = heard_node(field, name, data=b'{"</svg><script>alert(1)</script>": 1}')
    give_decoder(field, node.id, "json", f"</svg><script>alert(1)</script>:{AWKWARD}")
    field.fleet.send(node.id, AWKWARD.encode())
    page.goto("/")
    assert page.locator("#devices a").inner_text() == name and fits(page)
    page.locator("#devices a").click()
    page.wait_for_url("**/device/*")
    page.locator("figure svg").hover()
    assert page.title() == f"{name} · Wattle" and page.locator("#commands code").inner_text() == AWKWARD
    assert page.locator("figcaption b").inner_text() == f"1 {AWKWARD}"
    assert page.locator("main img, main script").count() == 0 and fits(page)
