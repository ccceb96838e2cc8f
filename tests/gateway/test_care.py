"""`wattle readings`, `decoder`, `silence` and `backup`, and the unit for systemd."""

import csv
import io
import json
import os
import signal
import stat
import subprocess
import threading
import time

import pytest
from gateway.test_node_command_line import wattle  # noqa: F401
from gateway.viewing import AWKWARD, HOUR, give_decoder, heard_node, sent_ago
from link.rig import PATIENCE, next_line, next_reading, sent

from lab import ROOT
from wattle.link import Arrival, Fleet, Gateway, _history

# ruff: noqa: F811


def lines(result):
    status, output, errors = result
    assert (status, errors) == (0, "")
    return [*map(json.loads, output.splitlines())]


def sheet(result):
    assert result[0] == 0
    return list(csv.DictReader(io.StringIO(result[1], newline="")))


def test_a_decoder_applies_to_the_past_and_marks_what_it_cannot_read(field, wattle):
    shed, other = field.node("shed"), heard_node(field, "other")
    sent_ago(field, shed, (9, b"\xff"), (0, b"\x66\x08"))
    assert "values" not in lines(wattle("readings"))[0]
    assert wattle("decoder", "set", "shed", "packed", "t:i16:0.01:°C")[1].endswith("reading: t 21.5 °C\n")
    assert wattle("decoder", "set", "default", "text")[0] == 0
    assert [
        (each["data"], each["values"], each["units"], each["error"]) for each in lines(wattle("readings"))
    ] == [
        (b"21.5".hex(), {"value": 21.5}, {}, None),
        ("ff", {}, {}, "it has 1 byte, and the layout 2"),
        ("6608", {"t": 21.5}, {"t": "°C"}, None),
    ]
    assert "does not decode" in wattle("decoder", "set", other.id, "lpp")[2]
    assert wattle("decoder", "remove", other.id)[0] == 0
    assert wattle("decoder", "list")[1].split()[2:] == [
        "default",
        "text",
        str(shed.id),
        "packed",
        "t:i16:0.01:°C",
    ]


@pytest.mark.parametrize("page_rows", [2, 1000])  # by the index, and by a scan
def test_choosing_readings(field, wattle, monkeypatch, page_rows):
    monkeypatch.setattr(_history, "_PAGE_ROWS", page_rows)
    a, b, c = map(field.node, "abc")
    days = [(a, 1), (b, 2), (a, 5), (c, 3), (a, 4), (b, 6)]
    field.gateway.receive([Arrival(node.seal(b"%d" % day), (day - 1) * 86400) for node, day in days])
    sent_ago(field, c, (HOUR, b"7"))

    def chosen(options):
        return "".join(each["text"] for each in lines(wattle("readings", *options.split())))

    assert chosen("") == "1253467"
    assert chosen(f"-d b -d {a.id} -d a") == "12546"
    assert chosen("--from 1970-01-02 --to 1970-01-05T00:00Z") == "234"
    assert chosen("-d a --to 1970-01-05T01:00+02:00") == "14"
    assert (chosen("--from 2h"), chosen("--from 30m")) == ("7", "")
    assert (chosen("--since 4"), chosen(f"--since {10**30}")) == ("467", "")
    assert (chosen("-d a -d b --last 3"), chosen("--last 0"), chosen("-d c --last 9")) == ("546", "", "37")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("readings -d nobody", 1, "no device has the id or the name 'nobody'"),
        ("readings -d twin", 1, "2 devices have the name 'twin'"),
        ("readings --from yesterday", 2, "neither a time"),
        ("readings --from 1h --to 2h", 2, "earlier"),
        ("readings --db none.db", 1, "no such database"),
        ("decoder set 0 lpp", 1, "no device"),
        ("decoder set default packed t:int", 2, "NAME:TYPE"),
        ("silence limit 2h", 2, "and then a time"),
        ("silence limit default 0.1s", 2, "from 1 second"),
        ("silence report --db none.db", 1, "no such database"),
        ("backup fleet.db", 1, "exists already"),
        ("backup gateway.key", 1, "exists already"),
        ("backup fleet.db-journal", 1, "a fleet's database"),
        ("backup nowhere/copy.db", 1, "nowhere/copy.db: No such file"),
        ("backup .", 2, "a new file"),
    ],
)
def test_mistakes(field, wattle, arguments, status, words):
    field.fleet.add_nodes(field.key.public_key, ["twin", "twin"])
    before = sorted(os.listdir())
    result = wattle(*arguments.split())
    assert result[:2] == (status, "") and words in result[2] and sorted(os.listdir()) == before


def test_csv_has_a_column_for_each_value(field, wattle):
    node = field.node("shed")
    give_decoder(field, node.id, "json", "t:°C")
    sent_ago(field, node, (2, b'{"t": -3.5}'), (1, b'{"id": true}'), (0, b"{"))
    rows = sheet(wattle("readings", "--csv"))
    assert [(row["id"], row["t (°C)"], row["id (value)"], row["error"]) for row in rows] == [
        ("1", "-3.5", "", ""),
        ("2", "", "true", ""),
        ("3", "", "", "it is not JSON"),
    ]
    assert wattle("readings", "--csv", "--bom")[1].startswith("\ufeffid,time,")


def test_text_stays_text_in_a_spreadsheet(field, wattle):
    marked = [AWKWARD, "+1", "-1", "@A1", " =1", '"=1', "'", "007", "1e5", "1/2", "1.50", "1234567890123456"]
    cells = {text: f"'{text}" for text in marked} | {text: text for text in ("21.5", "a=1", '#,"x"', "3 m")}
    cells |= {"\t=1": r"\t=1", "a\r\n=1\0": r"a\r\n=1\x00", "a;=1": "a;'=1"}
    sent_ago(field, field.node(), *((0, text.encode()) for text in cells))
    node = heard_node(field, AWKWARD, data=json.dumps({AWKWARD: AWKWARD}).encode())
    give_decoder(field, node.id, "json")
    *rows, last = sheet(wattle("readings", "--csv"))
    assert [row["text"] for row in rows] == list(cells.values())
    assert last["name"] == last[f"'{AWKWARD}"] == f"'{AWKWARD}"


def test_following(field):
    node, other = heard_node(field, "shed", data=b"t=1"), field.node()
    give_decoder(field, node.id, "text")
    as_json = field.spawn("readings", "-d", "shed", "--follow")
    as_csv = field.spawn("readings", "-d", "shed", "--follow", "--last", "0", "--csv")
    assert next_reading(as_json)["values"] == {"t": 1}
    assert next_line(as_csv.stdout).endswith(",t,other_values,error\r\n")
    field.hear(other.seal(b"t=9"), node.seal(b"t=2 new=3"))
    assert next_reading(as_json)["values"] == {"t": 2, "new": 3}
    assert next_line(as_csv.stdout).endswith(',2,"{""new"": 3}",\r\n')
    as_json.send_signal(signal.SIGINT)
    assert (as_json.wait(PATIENCE), as_json.stderr.read()) == (0, b"")


def test_the_report_of_silence(field, wattle):
    heard_node(field, "recent", 600)
    heard_node(field, "slow", 2 * HOUR)
    field.fleet.revoke([heard_node(field, "revoked", 99 * HOUR).id])
    field.gateway.receive(
        [Arrival(frame, time.time() - 3 * HOUR) for frame in sent(field.sensor(name="first"), b"")]
    )
    never = field.node("never")

    def silent(*options):
        status, output, _ = wattle("silence", "report", "--json", *options)
        assert status == (3 if output else 0)
        return [json.loads(line)["name"] for line in output.splitlines()]

    assert wattle("silence", "report") == (0, "", "")
    assert silent("--longer-than", "5m") == ["first", "slow", "recent"]
    assert wattle("silence", "limit", "default", "1h")[1] == "default: silent after 1 h\n"
    assert wattle("silence", "limit", "slow", "150m")[1].endswith("silent after 2 h 30 min\n")
    with field.fleet._database.transaction() as sql:
        sql.execute("UPDATE devices SET created = created - 86400 WHERE id = ?", (never.id,))
    assert silent() == ["never", "first"]
    assert wattle("silence", "limit", "slow", "none")[1].endswith("silent after 1 h\n")
    assert silent() == ["never", "first", "slow"]


def test_a_backup_ends_while_readings_arrive_and_serves_the_nodes(field):
    node, done = field.node(), threading.Event()
    field.hear(*(node.seal(bytes(1000)) for _ in range(2000)))

    def write():
        with Fleet(field.database) as fleet:
            gateway = Gateway(fleet, field.key)
            while not done.wait(0.002):
                gateway.receive([node.seal(b"more")])

    writer = threading.Thread(target=write)
    writer.start()
    try:
        result = field.run("backup", "copy.db")
    finally:
        done.set()
        writer.join()
    copy = field.folder / "copy.db"
    assert (result.returncode, result.stderr, stat.S_IMODE(copy.stat().st_mode)) == (0, b"", 0o600)
    assert not list(field.folder.glob(".*"))
    with Fleet(copy, create=False) as fleet:
        readings = list(fleet.readings())
        assert len(readings) == fleet.node(node.id).stored > 2000
        assert readings == list(field.fleet.readings())[: len(readings)]
        assert len(Gateway(fleet, field.key).receive([node.seal(b"after")])) == 1


def test_a_backup_that_does_not_fit_leaves_nothing(field):
    import resource

    node = field.node()
    field.hear(*(node.seal(bytes(1000)) for _ in range(200)))
    before = sorted(field.folder.iterdir())
    result = field.run(
        "backup", "copy.db", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99999,) * 2)
    )
    assert result.returncode == 1 and result.stderr.startswith(b"wattle: copy.db: no backup was made: ")
    assert sorted(field.folder.iterdir()) == before


@pytest.mark.slow
def test_systemd_accepts_the_unit_and_finds_it_hardened(tmp_path):
    unit = tmp_path / "wattle.service"
    text = (ROOT / "docs/systemd/wattle.service").read_text().replace("/opt/wattle/bin/wattle", "/bin/true")

    def analyze(text, *words):
        unit.write_text(text)
        done = subprocess.run(["systemd-analyze", *words, unit], capture_output=True, text=True)
        return done.returncode, done.stderr

    assert analyze(text, "verify", "--recursive-errors=no") == (0, "")
    assert analyze(text.replace("ProtectHome", "ProtectHouse"), "verify", "--recursive-errors=no")[0] != 0
    assert analyze(text, "security", "--offline=true", "--threshold=20")[0] == 0
