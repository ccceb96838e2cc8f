"""The page and the metrics, over HTTP."""

import base64
import html
import json
import re
import subprocess
import time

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
from link.rig import sent
from prometheus_client.parser import text_string_to_metric_families

from wattle import Error
from wattle.link import _standing
from wattle.link._page import PageServer, metrics
from wattle.link._page.charts import ticks_between
from wattle.link._page.server import OwnNames


@pytest.fixture
def site(field):
    with served(field.database, ["Fleet.example"]) as site:
        yield site


def listed(page):
    """Each row's name and state."""
    rows = re.findall(r'href="device/\d+"><bdi>(.*?)</bdi>.*?badge (\w+)', page, re.DOTALL)
    return [(html.unescape(name), state) for name, state in rows]


def points(page):
    return [json.loads(each) for each in re.findall("data-points='(.*?)'", page)]


def samples(text):
    return [sample for family in text_string_to_metric_families(text) for sample in family.samples]


def numbers(text, name, label):
    return {each.labels.get(label): each.value for each in samples(text) if each.name == f"wattle_{name}"}


@pytest.fixture
def mixed(field):
    limit_silence(field, HOUR)
    heard_node(field, "a")
    heard_node(field, "b", 2 * HOUR)
    limit_silence(field, 3 * HOUR, heard_node(field, "patient", 2 * HOUR).id)
    limit_silence(field, 60, heard_node(field, "hasty", 600).id)
    field.fleet.revoke([heard_node(field, "gone", 2 * HOUR).id])
    field.node("new")
    cloned_node(field, "twin")
    field.gateway.receive(sent(field.sensor(name="first link"), b"1"))
    field.sensor(name="first link, new")


def test_what_needs_attention_comes_first(field, mixed, site):
    assert listed(site.get("/")) == [
        ("twin", "cloned"),
        *(("b", "silent"), ("hasty", "silent")),
        *(("first link, new", "unheard"), ("new", "unheard")),
        *(("a", "active"), ("first link", "active"), ("patient", "active")),
    ]
    assert listed(site.get("/?show=silent")) == [("b", "silent"), ("hasty", "silent")]
    assert listed(site.get("/?show=revoked")) == [("gone", "revoked")]
    assert listed(site.get("/?q=TIEN")) == [("patient", "active")]
    assert numbers(site.get("/metrics"), "devices", "state") == {
        "cloned": 1,
        "silent": 2,
        "unheard": 2,
        "active": 3,
    }


def test_each_group_is_a_range_of_an_index(field):
    for group in _standing.GROUPS:
        query = f"EXPLAIN QUERY PLAN {_standing._members(group)} ORDER BY heard DESC LIMIT 5"
        plan = [row[3] for row in field.fleet._database.sql.execute(query, {"now": 0, "limit": 0})]
        assert not [step for step in plan if re.match("SCAN (TABLE )?(nodes|devices)", step)], plan


def test_pages_list_each_device_once(field, site, monkeypatch):
    names = [f"n{number}" for number in range(120)]
    field.fleet.add_nodes(field.key.public_key, names)
    heard_node(field, "silent", 30 * HOUR)
    pages = [site.get(f"/?page={number}") for number in (1, 2, 3)]
    first, *others = (name for page in pages for name, _ in listed(page))
    assert (first, sorted(others)) == ("silent", sorted(names))
    assert ['rel="next"' in page for page in pages] == [True, True, False]
    monkeypatch.setattr(metrics, "MOST_DEVICES", 3)
    text = site.get("/metrics")
    assert numbers(text, "devices_omitted", None) == {None: 118}
    assert len(silent := numbers(text, "device_silent", "name")) == 3 and silent["silent"] == 1


def test_joins_that_wait(field, site):
    field.hear(*pieces(field.blank()), *pieces(field.blank(entropy=lambda: bytes(32)), 27))
    page = site.get("/")
    assert field.fleet.joins()[0].code in page and "27 of 32 pieces" in page


def test_a_device_has_its_values_its_loss_and_its_commands(field, site):
    node = field.node("shed")
    give_decoder(field, node.id, "text", "t:°C", "h:%")
    sent_ago(field, node, (50 * HOUR, b"1,10"), (60, b"3,30"))
    node.seal(b"lost")
    sent_ago(field, node, (120, b"2,20"), (0, b"broken"))
    field.fleet.send(node.id, b"open")
    page = site.get(f"/device/{node.id}")
    assert [[value for _, value in chart] for chart in points(page)] == [[1, 2, 3], [10, 20, 30]]
    assert "20.0%" in page and "queued<td><code>open" in page
    assert re.search(r"<code>broken</code>\s*<span[^>]*>Not decoded", page)
    assert [len(chart) for chart in points(site.get(f"/device/{node.id}?span=day"))] == [2, 2]


def test_a_device_of_the_first_link_shows_its_start(field, site):
    frames = sent(field.sensor(frame_bytes=51), b"1", b"2")
    field.gateway.receive(frames[1:])
    needed = len(frames) - 2
    assert re.search(rf"{needed - 1} of {needed} fragments so far,\s+and 2 of its", site.get("/device/1"))
    field.gateway.receive(frames[:1])
    assert "is starting" not in site.get("/device/1")


def test_a_long_history_is_sampled_from_end_to_end(field, site):
    node = field.node()
    give_decoder(field, node.id, "text")
    sent_ago(field, node, *((4000 - number, b"%d" % number) for number in range(4000)))
    page = site.get(f"/device/{node.id}?span=week")
    values = [value for _, value in points(page)[0]]
    assert (values[0], values[-1], len(values)) == (0, 3999, 1501) and values == sorted(values)
    assert "peak may be missing" in page


@pytest.mark.parametrize(
    ("low", "high"), [(0, 0), (21.5, 21.5), (-0.3, 0.7), (0, 5e-324), (2**64 - 1, 2**64), (-(2**64), 2**64)]
)
def test_an_axis_spans_its_values(low, high):
    ticks = ticks_between(low, high)
    assert ticks[-1] <= low <= high <= ticks[0] and 2 <= len(set(ticks)) == len(ticks) <= 6


@pytest.fixture
def awkward(field):
    node = heard_node(field, AWKWARD + "\n", data=json.dumps({AWKWARD: 1, "s": AWKWARD}).encode())
    give_decoder(field, node.id, "json", f"{AWKWARD}:{AWKWARD}")
    field.fleet.send(node.id, AWKWARD.encode())
    heard_node(field, None, data=AWKWARD.encode())
    return node


def test_markup_stays_text(awkward, site):
    for path in ("/", f"/device/{awkward.id}", "/?q=%22%3E%3Cimg+src%3Dx"):
        assert "<img src=x" not in site.get(path)
    assert html.unescape(site.get("/")).count(AWKWARD) == 5
    (value,) = (each for each in samples(site.get("/metrics")) if each.name == "wattle_device_value")
    assert value.labels == {
        "device": str(awkward.id),
        "name": AWKWARD + "\n",
        "field": AWKWARD,
        "unit": AWKWARD,
    }


def test_the_metrics(field, site):
    node = heard_node(field, "shed", 30 * HOUR)
    give_decoder(field, node.id, "text", "t")
    field.hear(b"junk")
    field.gateway.finish()
    site.hub.connected["broker"] = False
    text = site.get("/metrics")
    assert all(each.name.startswith("wattle_") for each in samples(text))
    assert numbers(text, "readings_total", None) == {None: 1}
    assert numbers(text, "refused_total", "cause") == {"malformed": 1}
    assert numbers(text, "connected", "part") == {"broker": 0}
    assert numbers(text, "device_value", "field") == {"t": 21.5}
    assert numbers(text, "device_last_contact_timestamp_seconds", "name") == {
        "shed": pytest.approx(time.time() - 30 * HOUR, abs=600)
    }
    assert "Not connected: broker" in site.get("/")


@pytest.mark.slow
def test_promtool_accepts_the_metrics(field, mixed, awkward, site):
    with field.fleet._database.transaction() as sql:
        sql.execute("UPDATE readings SET rssi = -90, snr = 6.5")
    done = subprocess.run(
        ["promtool", "check", "metrics"], input=site.get("/metrics").encode(), capture_output=True
    )
    assert (done.returncode, done.stdout + done.stderr) == (0, b"")


def test_it_shows_no_secret_and_changes_nothing(field, mixed, site):
    before = field.dump()
    paths = ["/", "/metrics", *(f"/device/{device.id}" for device in field.fleet.devices())]
    shown = "".join(map(site.get, paths))
    secrets = field.rows(
        "SELECT psk FROM devices UNION SELECT secrets FROM nodes UNION SELECT enc FROM vaults"
    )
    for start in (secret[:12] for (secret,) in secrets if secret):
        for form in (start.hex(), start.hex(" "), base64.b64encode(start).decode(), repr(start)[2:-1]):
            assert form not in html.unescape(shown)
    assert {site.ask("/", method)[0] for method in ("POST", "PUT", "DELETE")} == {405}
    assert field.dump() == before


def test_a_foreign_host_is_refused(field, site):
    heard_node(field, "shed")
    for host in (
        "evil.example",
        "localhost.evil.example",
        "127.0.0.1.evil.example",
        "192.0.2.1",
        "",
        "a@localhost",
    ):
        for path in ("/", "/metrics", "/static/page.css", "/nothing"):
            status, text = site.ask(path, Host=host)
            assert status == 403 and "--http-name" in text and "shed" not in text
    for host in ("localhost", "LOCALHOST.:8080", "[::1]:80", "fleet.example"):
        assert site.ask("/", Host=host)[0] == 200


def test_on_every_interface_it_answers_to_any_address_and_the_machine(monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "Pi")
    hosts = ("192.0.2.1:80", "pi", "pi.local:80", "192.0.2.2", "evil.example")
    assert [host in OwnNames("0.0.0.0", []) for host in hosts] == [True, True, True, True, False]
    assert [host in OwnNames("192.0.2.1", []) for host in hosts] == [True, True, True, False, False]


def test_wrong_requests(field, site):
    node = field.node()
    for path in (
        "/device/1",
        f"/device/{'9' * 30}",
        f"/device/{node.id}?span=x",
        "/?show=x",
        "/?page=0",
        "/static/../views.py",
    ):
        assert site.ask(path)[0] == 404
    assert site.ask("/", Cookie="x" * 33000)[0] == 431
    assert site.ask("/", "POST", **{"Content-Length": "1000000000"})[0] == 413
    assert len(site.notices) == 1


def test_a_database_that_cannot_be_read_is_told_once(field, site):
    field.database.rename(field.folder / "elsewhere.db")
    assert [site.ask(path)[0] for path in ("/", "/metrics")] == [503, 503]
    assert len(site.notices) == 2 and "no such database" in site.notices[1]


def test_a_port_that_is_taken(site):
    with pytest.raises(Error, match=rf"served at {site.url}: .*in use$"):
        PageServer("127.0.0.1", site.port).open(site.hub)
