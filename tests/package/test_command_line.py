"""The `wattle` command, run as a user runs it."""

import contextlib
import errno
import json
import os
import pty
import resource
import signal
import stat
import subprocess
import sys
from pathlib import Path

import click
import pytest
from package.support import assert_refused, flipped, output_of, run, vectors

import wattle
from lab import worktree
from lab.keys import key_of
from wattle import _cli, _output
from wattle._cli import _table

CHUNK = 65536


@pytest.fixture(autouse=True)
def keys(folder):
    for name, set_name in (("kem", "mlkem768"), ("ntru", "ees443ep1")):
        key_of(set_name).save(f"{name}.key")
        key_of(set_name).public_key.save(f"{name}.pub")


def new_files():
    return sorted(set(os.listdir()) - {"kem.key", "kem.pub", "ntru.key", "ntru.pub"})


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


def on_terminal(stream, *arguments):
    """(exit status, what the terminal got), with `stream` on a pseudo-terminal."""
    screen, terminal = pty.openpty()
    streams = {"stdin": subprocess.DEVNULL, "stderr": terminal, stream: terminal}
    with subprocess.Popen(
        [*worktree.COMMAND, *arguments], env=os.environ | {"TERM": "xterm"}, **streams
    ) as child:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # Linux reports the end as an error
            while piece := os.read(screen, 4096):
                shown += piece
    os.close(screen)
    return child.returncode, shown


def all_commands(command=_cli.command):
    yield command
    for child in getattr(command, "commands", {}).values():
        yield from all_commands(child)


def test_every_command_has_help_with_an_example():
    for command in all_commands():
        assert "Example" in command.get_help(click.Context(command)), command.name


def test_version():
    assert output_of("--version") == f"wattle {wattle.__version__}\n".encode()


def test_help_loads_nothing_heavy():
    trace = subprocess.run([sys.executable, "-X", "importtime", "-m", "wattle", "-h"], capture_output=True)
    imported = {line.split("|")[-1].strip() for line in trace.stderr.decode().splitlines()}
    assert "click" in imported
    assert not imported & {"rich", "asn1crypto", "serial", "sqlite3"}


def test_sets():
    rows = {row["name"]: row for row in json.loads(output_of("sets", "--json"))}
    assert len(rows) == 32
    assert rows["ees443ep1"] == {
        "name": "ees443ep1",
        "family": "ntru",
        "standing": "legacy",
        "default": False,
        "core_svp_bits": 94,
        "public_key_bytes": 615,
        "private_key_bytes": 665,
        "ciphertext_bytes": 610,
        "message_bytes": 49,
    }
    legacy = [name for name, row in rows.items() if row["standing"] == "legacy"]
    assert legacy == ["ees401ep1", "ees401ep2", "ees439ep1", "ees443ep1", "ees449ep1", "ees541ep1"]
    table = [line.split() for line in output_of("sets").decode().splitlines()]
    assert ["mlkem768", "*", "standard", "182", "1184", "2400", "1088", "KEM"] in table


def test_a_tables_cells_stay_text_and_whole(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    monkeypatch.setenv("FORCE_COLOR", "1")
    rows = [("[bold]:smile:[/]", 1), ("a\nb\x1b[2J\t", 20), ("温室", 300), ("", "long " * 50 + "end")]
    _table.print_table(["NAME", "N"], rows[:3], right=["N"], colour=lambda _: "red")
    _table.print_table(["NAME", "N"], rows[3:])
    _table.print_table(["NAME", "N"], [])
    assert capsys.readouterr().out.splitlines() == [
        "NAME                N",
        "[bold]:smile:[/]    1",
        "a\\nb\\x1b[2J\\t      20",
        "温室              300",
        "NAME  N",
        "      " + rows[3][1],
        "NAME  N",
    ]


def test_a_long_table_keeps_every_row(capsys, monkeypatch):
    monkeypatch.setattr(_table, "_PAGE_ROWS", 4)
    _table.print_table(["N"], ([number] for number in range(12)), right=["N"])
    assert capsys.readouterr().out.split() == ["N", *map(str, range(12))]


def test_keygen_pubkey_and_inspect():
    made = run("keygen", "-o", "alice", umask=0)
    assert (made.returncode, made.stderr, mode("alice.key")) == (0, b"", 0o600)
    assert output_of("pubkey", "alice.key") == Path("alice.pub").read_bytes()
    key = wattle.PrivateKey.load("alice.key")
    assert json.loads(output_of("inspect", "--json", "alice.key")) == {
        "type": "private key",
        "set": "mlkem768",
        "standing": "standard",
        "core_svp_bits": 182,
        "caution": None,
        "bytes": 64,
        "fingerprint": key.fingerprint,
    }
    shown = output_of("inspect", "--set", "ML-KEM-768", "-", input=key.public_key.to_bytes()).decode()
    assert "public key" in shown
    assert key.fingerprint in shown
    file = json.loads(output_of("inspect", "--json", "-", input=key.public_key.encrypt(bytes(2_000_000))))
    assert (file["type"], file["version"], file["set"]) == ("encrypted file", 1, "mlkem768")


@pytest.mark.parametrize("existing", ["a.key", "a.pub"])
def test_keygen_never_overwrites_and_leaves_no_half(existing):
    Path(existing).write_text("precious")
    assert_refused(run("keygen", "-o", "a"), f"{existing}: the file exists")
    assert (new_files(), Path(existing).read_text()) == ([existing], "precious")


def test_a_legacy_set_warns_and_takes_consent():
    assert b"warning: ees401ep2 is a legacy set" in run("keygen", "EES401EP2", "-o", "old").stderr
    assert_refused(run("encrypt", "-k", "old.pub"), "--allow-legacy")
    file = output_of("encrypt", "-k", "old.pub", "--allow-legacy", input=b"21.5")
    assert_refused(run("decrypt", "-k", "old.key", input=file), "--allow-legacy")
    assert output_of("decrypt", "-k", "old.key", "--allow-legacy", input=file) == b"21.5"


def test_ring_lwe_is_offered_only_with_its_warning():
    made = run("keygen", "rlwe256", "-o", "study")
    sealed = run("raw", "encrypt", "-k", "study.pub", "--set", "rlwe256_vartime", input=bytes(32))
    opened = run("raw", "decrypt", "-k", "study.key", input=sealed.stdout)
    for result in (made, sealed, opened):
        assert result.returncode == 0
        assert b"not CCA-secure and sometimes decrypts wrongly" in result.stderr
    assert len(opened.stdout) == 32
    assert int.from_bytes(opened.stdout, "big").bit_count() <= 6
    assert_refused(run("encrypt", "-k", "study.pub", "--allow-legacy"), "not CCA-secure")
    assert_refused(run("pubkey", "study.key"), "does not hold its public key")


def test_raw_ntru():
    case = vectors("ntru-eess")["cases"][-1]
    Path("theirs").write_bytes(case["private_key"])
    assert output_of("raw", "decrypt", "-k", "theirs", input=case["ciphertext"]) == case["message"]
    ciphertext = output_of("raw", "encrypt", "-k", "ntru.pub", input=b"\0\r\n\xff")
    assert (
        wattle.hazmat.scheme("ees443ep1").decrypt(key_of("ees443ep1").to_bytes(), ciphertext) == b"\0\r\n\xff"
    )


def test_raw_sntrup():
    case = vectors("sntrup")["cases"][0]
    Path("sk").write_text(case["private_key"].hex())
    Path("pk").write_bytes(case["public_key"])
    named = ("--set", case["set"])
    assert output_of("raw", "decaps", "-k", "sk", *named, input=case["ciphertext"]) == case["shared_secret"]
    ciphertext = output_of("raw", "encaps", "-k", "pk", *named, "--secret", "secret", umask=0)
    assert (
        wattle.hazmat.scheme(case["set"]).decaps(case["private_key"], ciphertext)
        == Path("secret").read_bytes()
    )
    assert mode("secret") == 0o600


@pytest.mark.parametrize(
    ("command", "data", "cause", "status"),
    [
        ("raw encrypt -k ntru.pub -o out", bytes(50), "too long: ees443ep1 takes at most 49 bytes", 1),
        ("raw encrypt -k ntru.pub", bytes(500), "`wattle encrypt` takes data of any length", 1),
        ("raw decrypt -k ntru.key", bytes(609) + b"\r\n", "handled as text", 1),
        ("raw encrypt -k ntru.pub /dev/zero", b"", "too long", 1),
        ("raw decrypt -k ntru.pub", b"", "ntru.pub: this is a public key, where a private key belongs", 1),
        ("raw decrypt -k ntru.key -o out", bytes(600), "cut short: it has 600 bytes", 1),
        ("raw decrypt -k ntru.key -o out", bytes(610), "decryption failed", 1),
        ("raw decaps -k kem.key /dev/zero", b"", "too long", 1),
        ("raw decaps -k kem.key", b"\x89WATTLE\1", "open it with `wattle decrypt`", 1),
        ("raw encrypt -k kem.pub", b"", "use `wattle raw encaps`, or `wattle encrypt`", 2),
        ("raw encaps -k kem.pub --secret out -o ./out", b"", "different places", 2),
        ("raw encaps -k kem.pub --secret out -o kem.key", b"", "kem.key: this holds a private key", 1),
        ("inspect -", vectors("libntru-keys")["cases"][0]["public_key"], "libntru's format", 1),
        ("inspect -", b"", "standard input: the key file is empty", 1),
        ("inspect .", b"", "Is a directory", 1),
        ("encrypt -k missing", b"", "missing: No such file", 1),
        ("encrypt -k kem.pub -o nowhere/out", b"", "nowhere/out: No such file", 1),
        ("encrypt -k kem.pub -o /dev/full", b"", "/dev/full: No space left", 1),
        ("raw encaps -k kem.pub --secret out -o /dev/full", b"", "/dev/full: No space left", 1),
        ("raw encaps -k kem.pub --secret /dev/full -o out", b"", "/dev/full: No space left", 1),
        ("encrypt -k kem.pub -o out /proc/self/mem", b"", "/proc/self/mem: Input/output error", 1),
        ("encrypt -k -", b"", "both come from standard input", 2),
        ("encrypt -k kem.pub -f -o kem.pub", b"", "would replace the key", 1),
        ("decrypt", b"", "Missing option '-k'", 2),
        ("keygen mlkem769 -o out", b"", "did you mean mlkem768?", 2),
        ("keygen -o ./", b"", "NAME must name the files", 2),
        ("encrpyt", b"", "No such command", 2),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line_and_leaves_no_file(command, data, cause, status):
    result = run(*command.split(), input=data)
    assert_refused(result, cause, status)
    assert (result.stdout, new_files()) == (b"", [])


@pytest.mark.parametrize("name", ["-x [bold] %s {0} ü", "a\nb\x1b[2J", os.fsdecode(b"caf\xe9"), "n" * 251])
def test_odd_file_names_stay_text(name):
    made = run("keygen", "ees743ep1", "-o", name)
    assert (made.returncode, new_files()) == (0, [f"{name}.key", f"{name}.pub"])
    refused = run("decrypt", "-k", f"{name}.pub")
    assert_refused(refused, "where a private key belongs")
    assert (made.stdout + refused.stderr).decode().replace("\n", "", 2).isprintable()


def test_a_name_outside_the_locale():
    assert b"\\u9375.key" in output_of("keygen", "-o", "鍵", env=os.environ | {"PYTHONIOENCODING": "cp1252"})


def test_files_and_pipes():
    data = os.urandom(2 * CHUNK + 1)
    Path("data").write_bytes(data)
    assert run("encrypt", "-k", "kem.pub", "-o", "sealed", "data").stderr == b""
    assert output_of("decrypt", "-k", "kem.key", input=Path("sealed").read_bytes()) == data
    assert_refused(run("decrypt", "-k", "kem.key", "-o", "sealed", "sealed"), "--force replaces it")
    output_of("decrypt", "-k", "kem.key", "--force", "-o", "sealed", "sealed")
    assert (Path("sealed").read_bytes(), mode("sealed"), new_files()) == (data, 0o600, ["data", "sealed"])
    with open("data", "ab") as same:
        assert_refused(run("encrypt", "-k", "kem.pub", "data", stdout=same), "into the input", 2)


@pytest.mark.parametrize("damage", ["cut", "reordered", "extended", "wrong key"])
def test_a_bad_file_gives_no_output_file(damage):
    file = key_of("mlkem768").public_key.encrypt(bytes(3 * CHUNK))
    size = CHUNK + 16
    damaged = {
        "cut": file[:-size],
        "reordered": file[: -2 * size] + file[-size:] + file[-2 * size : -size],
        "extended": file + b"\0",
        "wrong key": wattle.PrivateKey.generate().public_key.encrypt(b"21.5"),
    }[damage]
    assert_refused(run("decrypt", "-k", "kem.key", "-o", "out", input=damaged), "the file")
    assert new_files() == []


def test_a_failure_keeps_the_file_that_force_would_replace():
    Path("out").write_text("precious")
    damaged = flipped(key_of("mlkem768").public_key.encrypt(bytes(2 * CHUNK)), -1)
    assert_refused(run("decrypt", "-k", "kem.key", "-f", "-o", "out", input=damaged), "damaged")
    assert (new_files(), Path("out").read_text()) == (["out"], "precious")


@pytest.mark.parametrize("size", [10, 3 * CHUNK])
def test_a_full_disk(size):
    def room_for_five_bytes():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5, 5))

    file = key_of("mlkem768").public_key.encrypt(bytes(size))
    for command in ("encrypt -k kem.pub", "decrypt -k kem.key"):
        result = run(*command.split(), "-o", "out", input=file, preexec_fn=room_for_five_bytes)
        assert_refused(result, "out: File too large")
        assert new_files() == []
    with open("/dev/full", "wb") as full:
        assert_refused(run("decrypt", "-k", "kem.key", input=file, stdout=full), "No space left")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_command_leaves_nothing(number):
    with subprocess.Popen(
        [*worktree.COMMAND, "encrypt", "-k", "kem.pub", "-o", "out"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # noqa: PLW1509
    ) as child:
        child.stdin.write(bytes(8 * CHUNK))  # more than a pipe holds, so the command is under way
        child.stdin.flush()
        child.send_signal(number)
        assert child.communicate()[1].strip() == b""
    assert (child.returncode, new_files()) == (128 + number, [])


def test_a_reader_that_leaves_early_causes_no_noise():
    reader, writer = os.pipe()
    os.close(reader)
    result = run("encrypt", "-k", "kem.pub", input=bytes(CHUNK), stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, b"")


@pytest.mark.parametrize(
    "command", ["encrypt -k kem.pub", "raw encrypt -k ntru.pub", "raw encaps -k kem.pub --secret secret"]
)
def test_ciphertext_never_reaches_a_terminal(command):
    status, shown = on_terminal("stdout", *command.split())
    assert (status, len(shown.splitlines()), new_files()) == (2, 1, [])
    assert b"does not go to a terminal" in shown


def test_decrypted_text_cannot_steer_a_terminal():
    Path("file").write_bytes(key_of("mlkem768").public_key.encrypt("21 °C\x1b[2J\r\n".encode() + b"\xc3"))
    assert on_terminal("stdout", "decrypt", "-k", "kem.key", "file") == (0, "21 °C\\x1b[2J\r\n\\xc3".encode())


def test_a_terminal_shows_progress():
    Path("data").write_bytes(bytes(6_000_000))
    status, shown = on_terminal("stderr", "encrypt", "-k", "kem.pub", "-o", "out", "data")
    assert status == 0
    assert b"Encrypting" in shown
    assert b"6.0/6.0 MB" in shown
    assert key_of("mlkem768").decrypt(Path("out").read_bytes()) == bytes(6_000_000)


@pytest.mark.parametrize("hard_links", [True, False])
def test_a_file_that_appears_meanwhile_is_kept(hard_links, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "FAT has no links")

    if not hard_links:
        monkeypatch.setattr(os, "link", refuse)
    with _output.whole_file("first") as file:
        file.write(b"ours")
    with pytest.raises(FileExistsError, match="second"), _output.whole_file("second"):
        Path("second").write_text("theirs")
    assert [Path(name).read_text() for name in new_files()] == ["ours", "theirs"]
