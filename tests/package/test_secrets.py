"""A secret given where a name belongs is never repeated, and no output replaces one."""

import base64
import contextlib
import json
import os
import pickle
import random
import re
import signal
import sqlite3
import sys
import textwrap
import traceback
from pathlib import Path

import click
import pytest
from package.support import SAMPLES, assert_refused, run

import wattle
from lab.keys import key_of
from wattle import PrivateKey, PublicKey, _cli, _keyfile, _output, _secrets
from wattle.link import Fleet

PEM = (SAMPLES / "mlkem768.key").read_text()
LONG_PEM = (SAMPLES / "sntrup761.key").read_text()
BODY = "\n".join(PEM.splitlines()[1:-1])
DER = base64.b64decode(BODY)
SEED = DER[-64:][::-1]
BARE_SEEDS = (SEED, SEED.hex().encode(), base64.b64encode(SEED))

SPELLINGS = {
    "PEM": PEM,
    "long PEM": LONG_PEM,
    "PEM on one line": PEM.replace("\n", ""),
    "PEM in JSON": json.dumps(PEM),
    "PEM's body": BODY,
    "base64 of PEM": base64.b64encode(PEM.encode()).decode(),
    "base64 of a seed": base64.b64encode(SEED).decode(),
    "base64 for a URL": base64.urlsafe_b64encode(SEED[:32]).decode().rstrip("="),
    "narrow base64": textwrap.fill(base64.b64encode(SEED).decode(), 16),
    "hex": SEED.hex(),
    "hex in lines": textwrap.fill(SEED.hex().upper(), 15),
    "hex with spaces": SEED.hex(" "),
    "hex with colons": SEED.hex(":"),
    "a C array": ", ".join(f"0x{byte:02x}" for byte in SEED),
    "binary": os.fsdecode(DER.replace(b"\0", b"")),
}
assert not any(secret.startswith("/") for secret in SPELLINGS.values())  # a command may write there


@pytest.fixture(autouse=True)
def keys(folder):
    for name, set_name in (("kem", "mlkem768"), ("ntru", "ees743ep1")):
        key_of(set_name).save(f"{name}.key")
        key_of(set_name).public_key.save(f"{name}.pub")
    Path("data").write_bytes(b"21.5")


@pytest.fixture
def command(monkeypatch, capfd):
    """Runs `wattle` in this process, which is much quicker: (status, all that it printed)."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["wattle", *arguments])
        with pytest.raises(SystemExit) as exit_:
            _cli.main()
        return exit_.value.code, "".join(capfd.readouterr())

    monkeypatch.setattr(signal, "signal", lambda *_: None)
    return call


def assert_discreet(message, secret):
    """No 12 characters of the secret in a row, however it was escaped or spaced."""
    said = re.sub(r"\W|udc|x", "", message)
    for spelling in (secret, ascii(secret)):
        digits = re.sub(r"\W|udc|x", "", spelling)
        assert not any(digits[start : start + 12] in said for start in range(len(digits) - 11)), message


def places(command=_cli.command, path=()):
    """Command lines with None for each value of each command, and for a word too many."""
    yield [*path, None]
    key = ["-k", "kem.key" if path[-1:] in (("decrypt",), ("decaps",)) else "kem.pub"]
    start = [*path, *(key if any(p.name == "key_path" and "-k" in p.opts for p in command.params) else [])]
    yield [*start, "data", None] if path else [None, None]
    for option in command.params:
        if isinstance(option, click.Option) and not option.is_flag:
            yield [*start, option.opts[-1], None]
    for name, child in getattr(command, "commands", {}).items():
        yield from places(child, (*path, name))


def test_the_command_itself_names_the_mistake():
    result = run("gateway", "-k", PEM.strip())
    assert_refused(result, "that is a key, not a file's name")
    assert_discreet(result.stderr.decode(), PEM)


@pytest.mark.parametrize(
    "way", [way if way in ("PEM", "hex") else pytest.param(way, marks=pytest.mark.wide) for way in SPELLINGS]
)
def test_no_argument_of_any_command_is_repeated(way, command, monkeypatch, folder):
    secret = SPELLINGS[way]
    with open(os.devnull) as nothing:
        monkeypatch.setattr(sys, "stdin", nothing)
        for number, line in enumerate(places()):
            # In a folder of its own, since a name that an earlier command has made is no secret any more.
            os.mkdir(place := folder / str(number))
            for name in ("kem.key", "kem.pub", "data"):
                os.link(folder / name, place / name)
            monkeypatch.chdir(place)
            status, said = command(*(secret if word is None else word for word in line))
            if status or way != "base64 for a URL":  # which is no whole key, and so a possible name
                assert_discreet(said, secret)


@pytest.mark.parametrize("way", SPELLINGS)
def test_a_key_as_a_name_is_called_that(way, command, monkeypatch):
    secret = SPELLINGS[way]
    for line in (
        ["inspect", "--", secret],
        ["decrypt", f"--key={secret}"],
        ["decrypt", "-k", *secret.split()],
    ):
        status, message = command(*line)
        assert status in (1, 2)
        assert "a key, not a file's name" in message
        assert_discreet(message, secret)
    monkeypatch.setenv("WATTLE_DB", secret)
    assert_discreet(command("provision", "list")[1], secret)


@pytest.mark.parametrize("way", SPELLINGS)
def test_no_call_repeats_a_secret(way):
    secret = SPELLINGS[way]
    calls = [
        *(
            lambda name=name: PrivateKey.load(name)
            for name in (secret, os.fsencode(secret), Path(secret), DER)
        ),
        lambda: PublicKey.load("kem.pub", secret),
        lambda: PrivateKey.generate(secret),
        lambda: PrivateKey.from_bytes(b"mlkem768", secret),
        lambda: key_of("mlkem768").save(f"nowhere/{secret}"),
        lambda: wattle.hazmat.scheme(secret),
        lambda: wattle.hpke.Suite(kdf=secret),
        lambda: wattle.hpke.Suite(aead=secret),
    ]
    for call in calls:
        with pytest.raises(wattle.InputError) as caught:
            call()
        error = caught.value
        assert_discreet("".join(traceback.format_exception(error)), secret)
        while error is not None:
            assert_discreet(f"{error} {error!r}", secret)
            error = error.__context__


def test_a_key_as_a_name_is_still_a_missing_file():
    with pytest.raises(FileNotFoundError, match=r"^that is a key, not a file's name") as caught:
        PrivateKey.load(PEM)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize("name", [PEM.replace("/", "A"), DER.hex(), SEED.hex(), BODY.replace("/", "A")])
def test_a_key_never_becomes_a_files_name(name, command):
    before = os.listdir()
    for line in (["keygen"], ["encrypt", "-k", "kem.pub", "data"]):
        assert command(*line, "-o", name)[0] == 1
    with pytest.raises(wattle.InvalidKeyError, match="not a file's name"):
        key_of("mlkem768").save(name)
    assert os.listdir() == before


def test_random_secrets_are_recognised():
    for seed in range(500):
        secret = random.Random(seed).randbytes(32)
        for text in (secret.hex(), base64.b64encode(secret).decode(), os.fsdecode(secret * 2)):
            assert _secrets.may_be_secret(text), text


@pytest.mark.parametrize(
    "name",
    [
        "/Users/Alice/Documents/Arduino/GreenhouseSensor/Keys/gateway.key",
        "/dev/serial/by-id/usb-Arduino__www.arduino.cc__0043_75833353035351A0E1D1-if00",
        "FRONT-END_KEY-2.pem",
        "backups/2024-05-01T12:30:00/gateway private key (copy 2).pem",
        "温室のゲートウェイの秘密鍵です.key",
    ],
)
def test_an_ordinary_name_is_shown(name, command):
    assert command("inspect", name) == (1, f"wattle: {name}: No such file or directory\n")


def test_files_may_be_named_by_a_hash(command):
    name = key_of("mlkem768").fingerprint
    os.mkdir(name)
    assert command("keygen", "-o", f"{name}/{name}")[0] == 0
    assert f"{name}.pub: this is a public key" in command("decrypt", "-k", f"{name}/{name}.pub")[1]
    assert f"{name}/missing: No such file" in command("inspect", f"{name}/missing")[1]


def test_ids_and_names_do_not_pass_for_keys(command):
    """The first two have 86 letters and digits, as a seed has in base64."""
    words = ("NORTH FIELD SENSOR " * 6)[:102]
    escapes = "\x1b]0;x\x07\x1b[2J\x1b[31m\x08\x08\x08\x08"
    with Fleet("fleet.db") as fleet:
        fleet.add(key_of("mlkem768").public_key, 40)
        assert command("provision", "revoke", *map(str, range(1, 41)))[0] == 0
        for number, name in enumerate((words, escapes)):
            assert (
                command("provision", "add", "-k", "kem.pub", "--name", name, "--image", str(number))[0] == 0
            )
        assert [each.name for each in fleet.devices() if each.revoked is None] == [words, escapes]


def test_a_nodes_command_may_look_like_a_key(command):
    with Fleet("fleet.db") as fleet:
        node = fleet.add_node(key_of("mlkem768").public_key).id
        for data in (SEED, bytes(64), DER):
            assert command("node", "send", str(node), "--hex", data.hex())[0] == 0
        assert command("node", "send", str(node), SEED.hex())[0] == 0
        assert command("node", "send", str(node), "--", PEM)[0] == 1
        assert [each.data for each in fleet.commands(node)] == [SEED, bytes(64), DER, SEED.hex().encode()]


def test_a_crash_shows_no_secret(command, monkeypatch):
    monkeypatch.setattr(_keyfile, "read_all", lambda *_: {}[sys.argv[-1]])
    status, message = command("encrypt", "-k", "kem.pub", SEED[:32].hex())
    assert (status, message.split(": ")[:2]) == (1, ["wattle", "KeyError"])
    assert_discreet(message, SEED[:32].hex())
    with pytest.raises(KeyError):
        command("encrypt", "-k", "kem.pub", "data")


def private_key_files():
    for name in ("mlkem768", "sntrup761", "ees743ep1", "rlwe256"):
        pem = (SAMPLES / f"{name}.key").read_text()
        bare = _keyfile.parse(pem.encode(), "private", None).private
        yield from (
            pem.encode(),
            pem.encode("utf-16"),
            base64.b64encode(pem.encode()),
            bare,
            bare.hex().encode(),
        )
    yield from (DER, base64.b64encode(DER), DER[:-1], PEM[:60].encode())
    yield key_of("mlkem768").public_key.to_pem().encode() + PEM.encode() + LONG_PEM.encode()
    yield PEM.replace("-----", "\u2014").encode()
    for label in ("ENCRYPTED", "OPENSSH", "WATTLE FUTURE"):
        yield PEM.replace("PRIVATE", f"{label} PRIVATE").encode()


def test_no_form_of_private_key_is_replaced(command):
    for content in private_key_files():
        Path("old").write_bytes(content)
        status, message = command("encrypt", "-k", "kem.pub", "--force", "-o", "old", "data")
        assert (status, Path("old").read_bytes()) == (1, content)
        assert "private key, which no output replaces" in message


def test_a_bare_seed_is_kept_under_the_name_of_a_key(command):
    os.symlink("old.seed", "link")
    for content in BARE_SEEDS:
        for name in ("old.key", "OLD.KEY", "old.seed", "link"):
            Path(name).write_bytes(content)
            status, message = command("encrypt", "-k", "kem.pub", "--force", "-o", name, "data")
            assert (status, Path(name).read_bytes()) == (1, content)
            assert "may be a bare private key, which no output replaces" in message


def test_a_bare_seed_is_kept_while_it_is_the_key():
    Path("mine").write_bytes(SEED)
    os.link("mine", "alias")
    pubkey = ("pubkey", "--set", "mlkem768", "--force")
    with open("mine", "r+b") as file:
        for result in (
            run(*pubkey, "mine", "-o", "alias"),
            run(*pubkey, "-", "-o", "mine", input=None, stdin=file),
            run(*pubkey, "mine", stdout=file),
        ):
            assert_refused(result, "the output would replace the key")
    assert Path("mine").read_bytes() == SEED


def test_other_files_are_replaced(command):
    public = key_of("mlkem768").public_key
    for content in (
        b"notes on my private key",
        SEED[:32],
        public.to_pem().encode(),
        public.encrypt(b""),
        b"a" * 64,
        bytes(416),
        *BARE_SEEDS,
    ):
        Path("old").write_bytes(content)
        assert command("encrypt", "-k", "kem.pub", "--force", "-o", "old", "data") == (0, "")
        assert key_of("mlkem768").decrypt(Path("old").read_bytes()) == b"21.5"


@pytest.mark.parametrize("target", ["ntru.key", "fleet.db", "fleet.db-wal", "backup.db"])
def test_no_command_or_alias_replaces_a_key_or_a_fleet(target, command):
    with Fleet("fleet.db") as fleet, open(os.devnull) as held:
        fleet.add(key_of("mlkem768").public_key)
        with contextlib.closing(sqlite3.connect("fleet.db")) as database:
            database.execute("VACUUM INTO 'backup.db'")
        before = Path(target).read_bytes()
        os.symlink(target, "link")
        os.symlink(".", "here")
        os.dup2(descriptor := os.open(target, os.O_RDONLY), held.fileno())
        os.close(descriptor)
        aliases = [target, "link", f"here/{target}", f"/dev/fd/{held.fileno()}", f"missing/../{target}"]
        for line in (
            "encrypt -k kem.pub data -o",
            "decrypt -k kem.key data -o",
            "pubkey kem.key -o",
            "header -k kem.pub -o",
            "raw encrypt -k ntru.pub data -o",
            "raw decrypt -k ntru.key data -o",
            "raw decaps -k kem.key data -o",
            "raw encaps -k kem.pub --secret secret -o",
            "raw encaps -k kem.pub -o out --secret",
        ):
            for alias in aliases:
                status, message = command(*line.split(), alias, "--force")
                assert (status, "which no output replaces" in message) == (1, True), (line, alias, message)
        assert Path(target).read_bytes() == before


def test_a_redirection_does_not_write_over_a_key():
    before = Path("kem.key").read_bytes()
    for line, mode in (("pubkey kem.key", "r+b"), ("encrypt -k kem.pub data", "ab")):
        with open("kem.key", mode) as key:
            assert_refused(run(*line.split(), stdout=key), "which no output replaces")
    with open("kem.key", "ab") as key:
        assert run("pubkey", "kem.key", stdout=key).returncode == 0
    assert Path("kem.key").read_bytes() == before + Path("kem.pub").read_bytes()


def test_an_unreadable_file_is_kept_only_under_the_name_of_a_key(command, monkeypatch):
    def refuse(*_):
        raise PermissionError  # as for another user's key; root could read any real file

    monkeypatch.setattr(_output, "open", refuse, raising=False)
    before = Path("ntru.key").read_bytes()
    status, message = command("pubkey", "kem.key", "--force", "-o", "ntru.key")
    assert (status, Path("ntru.key").read_bytes()) == (1, before)
    assert "cannot be read, so it may be a private key" in message
    assert command("pubkey", "kem.key", "--force", "-o", "data") == (0, "")
    assert Path("data").read_bytes() == Path("kem.pub").read_bytes()


def test_a_key_that_appears_meanwhile_is_kept():
    with pytest.raises(wattle.Error, match="private key"), _output.whole_file("data", overwrite=True):
        Path("data").write_text(PEM)
    assert Path("data").read_text() == PEM
