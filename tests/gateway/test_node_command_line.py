"""`wattle node` and `wattle gateway` with nodes, as a user runs them."""

import json
import os
import select
import signal
import socket
import stat
import sys
import traceback

import pytest
from gateway.field import pieces, wakes
from link.rig import PATIENCE, next_line, next_reading, slip, store_of_image
from link.test_commands import GATEWAY, serial_port

from lab.node import HostNode
from wattle import Error, PrivateKey, _cli
from wattle.link import Fleet, SlipDecoder

ADD = ("node", "add", "-k", "gateway.pub")


@pytest.fixture
def wattle(field, monkeypatch, capfd):
    """Runs the command in this process, which is much quicker: (status, output, errors)."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["wattle", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            _cli.main()
        return exit_.value.code, *capfd.readouterr()

    monkeypatch.chdir(field.folder)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    return call


@pytest.fixture(autouse=True)
def warnings_are_errors(monkeypatch):
    monkeypatch.setenv("PYTHONWARNINGS", "error")


def frames_from(board):
    decoder = SlipDecoder()
    while True:
        assert select.select([board], [], [], PATIENCE)[0]
        yield from decoder.feed(os.read(board, 4096))


def test_an_image_and_an_identity_each_make_a_node(field, wattle):
    assert wattle(*ADD, "--image", "a.hex", "--size", 512, "--address", "0x100", "--name", "shed")[0] == 0
    assert "Never compile" in wattle(*ADD, "--identity", "b.bin")[2]
    assert {stat.S_IMODE(os.stat(name).st_mode) for name in ("a.hex", "b.bin")} == {0o600}
    address, eeprom = store_of_image((field.folder / "a.hex").read_text())
    first, second = HostNode(field.key.public_key, eeprom), field.blank()
    second.provision((field.folder / "b.bin").read_bytes())
    readings = field.gateway.receive([first.seal(b"a"), second.seal(b"b")])
    assert (address, len(eeprom), [each.name for each in readings]) == (256, 512, ["shed", None])


def test_a_batch_takes_its_names_from_a_file_as_people_save_it(field, wattle):
    names = ["Küche", '=1+1, "x"', "[red]\x1b[2J", *map(str, range(120))]
    (field.folder / "names.txt").write_text("\r\n".join([" " + names[0], "", *names[1:]]), "utf-8-sig")
    status, output, _ = wattle(*ADD, "--names", "names.txt", "--images", "batch")
    assert (status, "\x1b" in output + wattle("node", "list")[1]) == (0, False)
    ids = [int(line.split()[1].rstrip(":")) for line in output.splitlines()]
    assert [field.fleet.node(device).name for device in ids] == names
    assert sorted(os.listdir("batch")) == sorted(f"node-{device}.hex" for device in ids)


def test_listing_and_showing(field, wattle):
    node, twin = field.node("shed"), field.node()
    field.hear(*wakes(node, 4)[1:], *pieces(node, 27), *pieces(field.blank(), 3))
    field.hear(HostNode(field.key.public_key, twin.eeprom).seal(b"a"), twin.seal(b"b"))
    sent = json.loads(wattle("node", "send", node.id, "--hex", "0x01 0xFF", "--ttl", "2h", "--json")[1])
    assert (sent["data"], sent["text"], sent["state"]) == ("01ff", None, "queued")
    (command,) = field.fleet.commands(node.id)
    assert command.expires - command.queued == pytest.approx(7200)

    table = " ".join(wattle("node", "list")[1].split())
    assert f"{node.id} renewing: 27 of 32" in table and "3 1 25.0% 1 shed" in table
    assert f"{twin.id} CLONED" in table and "(3 of 32 pieces)" in table
    listed = {each["id"]: each for each in map(json.loads, wattle("node", "list", "--json")[1].splitlines())}
    assert (listed[node.id]["state"], listed[twin.id]["state"]) == ("renewing", "cloned")
    assert (listed[node.id]["heard"][-1], listed[node.id]["key"]) == ("Z", field.key.fingerprint)
    assert json.loads(wattle("node", "show", node.id, "--json")[1]) == listed[node.id] | {"commands": [sent]}
    assert json.loads(wattle("node", "list", "--joins", "--json")[1])["pieces"] == 3
    assert f"{node.id} mlkem768/shake256 active" in " ".join(wattle("gateway", "--status")[1].split())


def test_rekeying_says_when_the_old_key_is_still_needed(field, wattle):
    field.announce(field.node())
    PrivateKey.generate().save("new.key")
    status, output, errors = wattle("node", "rekey", "--from", "gateway.key", "--to", "new.key")
    assert (status, output, "still needs the old key" in errors) == (0, "moved 1 node to the new key\n", True)


def test_a_node_joins_reports_and_takes_a_command_over_udp(field, wattle):
    gateway, node = field.spawn(*GATEWAY, "--udp", "0"), field.blank()
    host, port = next_line(gateway.stderr).split()[-1].split(":")
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.connect((host, int(port)))
        udp.settimeout(PATIENCE)
        for piece in pieces(node):
            udp.send(piece)
        assert f"wattle node approve {node.code()}" in next_line(gateway.stderr)
        assert wattle("node", "approve", node.code(), "--name", "gate")[0] == 0
        udp.send(node.announce())
        assert node.open(udp.recv(4096)) == b""
        wattle("node", "send", node.id, "--", "-5°")
        twin = HostNode(field.key.public_key, node.eeprom)
        udp.send(node.seal(b"21.5"))
        assert node.open(udp.recv(4096)) == "-5°".encode()
        udp.send(node.poll())
        udp.send(twin.seal(b"22.5"))
    assert next_reading(gateway)["name"] == "gate"
    assert f"wattle node revoke {node.id}" in next_line(gateway.stderr)
    assert field.states(node) == ["done"]


def test_a_node_is_provisioned_and_commanded_over_a_serial_line(field):
    node = field.blank()
    with serial_port(field.folder / "tty") as board:
        add, heard = field.spawn(*ADD, "--serial", "tty"), frames_from(board)
        while not node.id:
            os.write(board, slip([b"\xb8\0\0\0\0"]))
            if select.select([board], [], [], 0.1)[0] and (frame := next(heard))[0] == 0xB9:
                node.provision(frame)
        os.write(board, slip([b"\xb8\1" + node.id.to_bytes(3, "big")]))
        assert (add.wait(), add.stdout.read()) == (0, b"node %d: tty\n" % node.id)

        field.fleet.send(node.id, b"\xc0\xdb")
        gateway = field.spawn(*GATEWAY, "--serial", "tty")
        next_line(gateway.stderr)
        os.write(board, slip([node.seal(b"21.5")]))
        assert node.open(next(frame for frame in heard if frame[0] == 0xB0)) == b"\xc0\xdb"
        assert next_reading(gateway)["text"] == "21.5"


@pytest.mark.parametrize(
    ("group", "says", "cause"),
    [
        ("node", b"\xb8\3\0\0\0", "has no store"),
        ("node", b"\x1c\0\0\0\0", "run `wattle provision add`"),
        ("node", b"\x80\x10\0\0\0\0\1" + bytes(9), "already node 1048576"),
        ("provision", b"\x1c\3\0\0\0", "has no store"),
        ("provision", b"\xb8\0\0\0\0", "run `wattle node add`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_board_that_cannot_take_it_costs_no_id(field, wattle, monkeypatch, group, says, cause):
    monkeypatch.setattr("wattle.link._cable.read_some", lambda _: slip([says]))
    with serial_port(field.folder / "tty"):
        status, _, errors = wattle(group, *ADD[1:], "--serial", "tty")
    assert (status, cause in errors, list(field.fleet.devices())) == (1, True, [])


def test_a_pipe_has_no_way_back_so_a_command_stays_queued(field):
    node = field.node()
    field.fleet.send(node.id, b"open")
    assert json.loads(field.run(*GATEWAY, input=slip([node.seal(b"21.5")])).stdout)["text"] == "21.5"
    assert field.states(node) == ["queued"]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ([*ADD], 2, "give one of"),
        ([*ADD, "--identity", "-"], 2, "not to standard output"),
        ([*ADD, "--identity", "gateway.key"], 1, "exists"),
        ([*ADD, "--image", "a", "--count", "2"], 2, "a batch needs"),
        ([*ADD, "--image", "a", "--size", "255"], 2, "at least 256"),
        ([*ADD, "--image", "a", "--address", "65000"], 2, "64 KB"),
        ([*ADD, "--image", "a", "--db", "latin1.txt"], 1, "not a"),
        ([*ADD, "--images", "a", "--count", "16777216"], 2, "at most"),
        ([*ADD, "--images", "a", "--names", "latin1.txt"], 1, "save it as UTF-8"),
        ([*ADD, "--images", "a", "--names", "utf16.txt"], 1, "save it as UTF-8"),
        ([*ADD, "--images", "a", "--names", "/dev/null"], 1, "no names"),
        ([*ADD, "--images", "a", "--names", "/dev/zero"], 1, "at most 32 MiB"),
        ([*ADD, "--images", "a", "--names", "gateway.key"], 1, "this is a key"),
        ([*ADD, "--images", "a", "--names", "x", "--name", "y"], 2, "takes the place"),
        (["node", "list", "--db", "a"], 1, "no such database"),
        (["node", "show", "7"], 1, "no node has the id 7"),
        (["node", "revoke", "ID", 2**70], 1, "no node"),
        (["node", "send", "ID"], 2, "either TEXT or --hex"),
        (["node", "send", "ID", ""], 1, "1 to 4,072 bytes"),
        (["node", "send", "ID", "--hex", "abc"], 2, "pairs of hex digits"),
        (["node", "send", "ID", "x", "--ttl", "soon"], 2, "such as 90s"),
        (["node", "permit", "nan"], 1, "from 0 to 100 years"),
        (["node", "approve", "7K2M-X09Q"], 1, "no join"),
        (["node", "rekey", "--from", "gateway.key", "--to", "gateway.pub"], 1, "public key"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line_and_changes_nothing(field, wattle, arguments, status, cause):
    (field.folder / "latin1.txt").write_text("Küche", "latin-1")
    (field.folder / "utf16.txt").write_text("shed", "utf-16-le")
    device, before = field.node().id, field.dump()
    code, output, errors = wattle(*(device if word == "ID" else word for word in arguments))
    assert (code, output, errors.count("\n"), cause in errors) == (status, "", 1, True), errors
    assert (field.dump(), os.path.exists("a")) == (before, False)


@pytest.mark.parametrize("create", [True, False])
def test_a_key_in_place_of_the_databases_name_is_not_repeated(field, monkeypatch, create):
    monkeypatch.chdir(field.folder)
    pem = field.key.to_pem()
    for secret in (pem, pem.splitlines()[1] * 9, field.key.to_bytes().hex()):
        with pytest.raises(Error) as caught:
            Fleet(secret, create=create)
        said = "".join(traceback.format_exception(caught.value))
        assert not any(secret[at : at + 16] in said for at in range(30, len(secret) - 46))


def test_a_node_may_be_given_by_its_name(field, wattle):
    node = field.node("shed")
    assert wattle("node", "send", "shed", "open")[1] == f"command 1: queued for node {node.id}\n"
    assert wattle("node", "show", "shed") == wattle("node", "show", node.id)
    assert wattle("node", "cancel", "shed")[1] == f"node {node.id}: cancelled 1 command\n"
    assert wattle("node", "rename", "shed", "barn")[0] == 0
    status, _, errors = wattle("node", "send", "shed", "open")
    assert (status, "no device has the id or the name 'shed'" in errors) == (1, True)
