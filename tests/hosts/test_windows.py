"""The Windows wheel, installed by pip into a real Python for Windows, under wine.

Wine turns a file's access list into a mode, and lends a pseudo-terminal as a COM port.
"""

import contextlib
import http.client
import json
import os
import pickle
import re
import select
import shutil
import signal
import socket
import subprocess
import sys
import tty
from subprocess import DEVNULL, PIPE

import pytest
from gateway.test_node_command_line import frames_from
from hosts.answers import known_answers
from link.rig import PATIENCE, next_line, next_reading, slip
from package.support import SAMPLES, assert_refused

from lab import worktree
from lab.broker import Broker
from lab.node import HostNode
from wattle import PrivateKey, PublicKey, _cli

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("package")]

PYTHON = worktree.ROOT / "build" / "python-windows"
AWKWARD = bytes(range(256)) * 300 + b"\r\n\n\x1a"  # text mode would change it, and end at 0x1A
ADD = ("node", "add", "-k", "gateway.pub")


def dos(path):
    return "Z:" + str(path).replace("/", "\\")


class Windows:
    def __init__(self, folder):
        self.folder = folder
        self.environment = os.environ | {
            "WINEPREFIX": str(folder / "wine"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
            "WINEPATH": dos(PYTHON / "Library" / "bin"),
            "HOME": str(folder),
            "TMPDIR": str(folder),
            "LC_ALL": "C.UTF-8",
            "PYTHONPATH": dos(folder / "Lib" / "site-packages"),
            "PYTHONPYCACHEPREFIX": dos(folder / "bytecode"),
        }
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def run(self, *command, **options):
        streams = {"stdout": PIPE, "stderr": PIPE} | ({} if "stdin" in options else {"input": b""})
        return subprocess.run(command, env=self.environment, timeout=300, **streams | options)

    def python(self, *arguments, **options):
        result = self.run("wine", PYTHON / "python.exe", *arguments, **options)
        assert result.returncode == 0, result.stderr.decode(errors="replace")
        return result.stdout

    def attempt(self, *arguments, **options):
        return self.run("wine", self.folder / "Scripts" / "wattle.exe", *arguments, **options)

    def wattle(self, *arguments, **options):
        result = self.attempt(*arguments, **options)
        assert result.returncode == 0, result.stderr.decode(errors="replace")
        return result.stdout

    @contextlib.contextmanager
    def started(self, *arguments):
        """Without the launcher, so that wine hands our SIGINT to Python as Ctrl-C."""
        command = ["wine", PYTHON / "python.exe", "-W", "error", "-m", "wattle", *arguments]
        streams = {"stdin": DEVNULL, "stdout": PIPE, "stderr": PIPE}
        with subprocess.Popen(command, env=self.environment, bufsize=0, **streams) as process:
            try:
                yield process
            finally:
                process.kill()


@pytest.fixture(scope="module")
def windows(wheel_for, tmp_path_factory):
    assert PYTHON.is_dir(), "`make test-all` installs wine and Python for Windows"
    wheel = wheel_for("windows-x86_64")  # first, or wine's server would tire of waiting
    system = Windows(tmp_path_factory.mktemp("windows"))
    downloads = system.folder / "downloads"
    wanted = ["-r", worktree.ROOT / "requirements" / "python.txt", "pip", "colorama"]
    wanted += ["--platform", "win_amd64", "--python-version", "3.11", "--only-binary", ":all:"]
    subprocess.run([sys.executable, "-m", "pip", "download", "-q", "-d", downloads, *wanted], check=True)
    (pip,) = downloads.glob("pip-*.whl")
    (system.folder / "wine").mkdir()
    quiet = {"stdout": DEVNULL, "stderr": DEVNULL, "check": True}  # their children would hold a pipe open
    system.run("wineserver", "--persistent=60", **quiet)
    try:
        system.run("wine", "winecfg", "-v", "win10", **quiet)
        options = ["--no-index", "--no-compile", "-f", dos(downloads), "--prefix", dos(system.folder)]
        system.python(dos(pip / "pip"), "--isolated", "install", *options, dos(wheel))
        yield system
    finally:
        system.run("wineserver", "--kill")  # this prefix's alone


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The current folder, with a key pair. What is not made private there is open to all."""
    monkeypatch.chdir(tmp_path)
    for suffix in (".key", ".pub"):
        shutil.copy(SAMPLES / f"mlkem768{suffix}", f"gateway{suffix}")
    before = os.umask(0o022)
    yield tmp_path
    os.umask(before)


@pytest.fixture
def board(windows):
    """The far end of COM33."""
    far, near = os.openpty()
    tty.setraw(near)
    link = windows.folder / "wine" / "dosdevices" / "com33"
    link.symlink_to(os.ttyname(near))
    yield far
    link.unlink()
    os.close(far)
    os.close(near)


def is_private(name):
    """Wine gives the user's rights to the user's group too."""
    return os.stat(name).st_mode & 0o007 == 0


def on_linux(*arguments, **options):
    return subprocess.check_output([*worktree.COMMAND, *arguments], **options)


def added_node(windows, folder):
    windows.wattle(*ADD, "--identity", "node.bin")
    node = HostNode(PublicKey.load("gateway.pub"))
    node.provision((folder / "node.bin").read_bytes())
    return node


def fetched(port, path):
    """Its media type and its text."""
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        assert response.status == 200, path
        return response.headers.get_content_type(), response.read().decode()


def stop(gateway):
    gateway.send_signal(signal.SIGINT)
    assert (gateway.wait(PATIENCE), gateway.stderr.read()) == (0, b"")


def test_known_answers(windows):
    script = f"""if True:
        import pickle, sys
        sys.path.append({dos(worktree.ROOT / "lab")!r})
        from keys import recorded_rng
        from wattle.hazmat import scheme
        for _, name, message, random, _ in pickle.load(sys.stdin.buffer):
            chosen = scheme(name)
            chosen._rng = recorded_rng(random)
            public, private = chosen.keygen()
            if chosen.is_kem:
                ciphertext, secret = chosen.encaps(public)
                end = chosen.decaps(private, ciphertext) + secret
            else:
                end = chosen.decrypt(private, ciphertext := chosen.encrypt(public, message))
            print((public + private + ciphertext + end).hex())
    """
    answers = known_answers()
    output = windows.python("-c", script, input=pickle.dumps([*map(tuple, answers)]))
    assert output.decode().split() == [answer.output.hex() for answer in answers]


def test_a_new_key_encrypts_and_decrypts_through_pipes(windows):
    said = windows.wattle("keygen", "-o", "Küche Ω")
    assert said.decode() == "Wrote the mlkem768 key pair Küche Ω.key (keep it secret) and Küche Ω.pub\n"
    assert (is_private("Küche Ω.key"), is_private("Küche Ω.pub")) == (True, False)
    file = windows.wattle("encrypt", "-k", "Küche Ω.pub", input=AWKWARD)
    assert windows.wattle("decrypt", "-k", "Küche Ω.key", input=file) == AWKWARD
    assert PrivateKey.load("Küche Ω.key").decrypt(file) == AWKWARD
    windows.wattle("keygen", "-o", "other")
    assert PublicKey.load("other.pub") != PublicKey.load("Küche Ω.pub")


def test_a_file_is_replaced_in_place_and_nul_takes_anything(windows, folder):
    (folder / "data").write_bytes(AWKWARD)
    windows.wattle("encrypt", "-k", "gateway.pub", "-o", "NUL", "data")
    windows.wattle("encrypt", "-k", "gateway.pub", "-f", "-o", "data", "data")
    windows.wattle("decrypt", "-k", "gateway.key", "-f", "-o", "data", "data")
    assert ((folder / "data").read_bytes(), is_private("data")) == (AWKWARD, True)
    assert sorted(os.listdir()) == ["data", "gateway.key", "gateway.pub"]


def test_no_output_replaces_a_key_and_no_message_shows_one(windows, folder):
    pem = (folder / "gateway.key").read_text()
    assert_refused(windows.attempt("keygen", "-o", "gateway"), "exists already")
    assert_refused(windows.attempt("pubkey", "gateway.pub", "-f", "-o", "GATEWAY.KEY"), "holds a private key")
    script = """if True:
        import subprocess, sys
        command = [sys.executable, "-m", "wattle", "encrypt", "-k", "gateway.pub"]
        done = subprocess.run(command, input=b"", stdout=open("gateway.key", "ab"), stderr=subprocess.PIPE)
        print(done.returncode, done.stderr)
    """
    assert windows.python("-c", script).endswith(b"holds a private key, which no output replaces\\n'\r\n")
    assert (folder / "gateway.key").read_text() == pem
    body = "\n".join(pem.splitlines()[1:-1])
    for secret in (pem, body, body[:50] + "?"):
        refused = windows.attempt("decrypt", "-k", secret)
        assert_refused(refused, "not a file's name")
        assert body[20:40].encode() not in refused.stderr


def test_a_reader_that_leaves_ends_the_command_quietly(windows):
    script = """if True:
        import sys
        from subprocess import PIPE, Popen
        command = [sys.executable, "-m", "wattle", "encrypt", "-k", "gateway.pub"]
        child = Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        child.stdout.close()
        child.stdin.close()
        print(child.stderr.read(), child.wait())
    """
    assert windows.python("-c", script) == b"b'' 1\r\n"


def test_ctrl_c_waits_for_a_delivery(windows):
    script = """if True:
        import signal
        from wattle._system import undisturbed
        try:
            with undisturbed():
                signal.raise_signal(signal.SIGINT)
                print("delivered")
        except KeyboardInterrupt:
            print("stopped")
    """
    assert windows.python("-c", script).split() == [b"delivered", b"stopped"]


def test_the_other_commands_print_and_write_what_they_do_on_linux(windows, folder):
    windows.wattle("raw", "encaps", "-k", "gateway.pub", "--secret", "secret", "-o", "ciphertext")
    windows.wattle("provision", "add", "-k", "gateway.pub", "--name", "Küche", "--images", "batch")
    windows.wattle(*ADD, "--name", "gateway.*", "--image", "node.hex")
    windows.wattle("decoder", "set", "default", "text", "température:°C")
    windows.wattle("silence", "limit", "Küche", "30m")
    assert all(map(is_private, ["secret", "batch/device-1.hex", "node.hex", "fleet.db"]))
    commands = [
        ("sets",),
        ("inspect", "gateway.key"),
        ("pubkey", "gateway.key"),
        ("header", "-k", "gateway.pub", "--prepared"),
        ("raw", "decaps", "-k", "gateway.key", "ciphertext"),
        ("provision", "list"),
        ("gateway", "--status"),
        ("decoder", "list"),
        ("silence", "limit"),
        ("silence", "report"),
        ("node", "list"),
    ]
    for arguments in commands:
        assert (output := windows.wattle(*arguments)) == on_linux(*arguments)
    assert b"gateway.*" in output
    elsewhere = {"keygen", "encrypt", "decrypt", "readings", "backup"}
    assert elsewhere | {each[0] for each in commands} == set(_cli.command.commands)


def test_age_files_cross_between_the_systems(windows, folder):
    windows.wattle("keygen", "xwing", "-o", "hybrid")
    assert is_private("hybrid.key")
    large = AWKWARD * 100  # enough for the threads
    (folder / "data").write_bytes(large)
    for options in ((), ("--armor",)):
        file = windows.wattle("encrypt", "-k", "hybrid.pub", *options, "data")
        assert on_linux("decrypt", "-k", "hybrid.key", input=file) == large
        file = on_linux("encrypt", "-k", "hybrid.pub", *options, input=large)
        assert windows.wattle("decrypt", "-k", "hybrid.key", input=file) == large


def test_a_fleet_is_published_shown_followed_and_backed_up_while_its_gateway_runs(windows, folder):
    node = added_node(windows, folder)
    windows.wattle("decoder", "set", "default", "text", "température:°C")
    windows.run("wine", "reg", "add", r"HKCR\.js", "/v", "Content Type", "/d", "text/plain", "/f", check=True)
    with Broker(folder) as broker, broker.client("wattle/+/reading") as client:
        settings = f'key = "gateway.key"\r\nudp = 0\r\nhttp = 0\r\npublish = "{broker.url}"\r\n'
        (folder / "gateway.toml").write_bytes(settings.encode("utf-8-sig"))  # as Notepad saves it
        with (
            windows.started("gateway", "--config", "gateway.toml", "--quiet") as gateway,
            windows.started("readings", "--follow") as follower,
            socket.socket(type=socket.SOCK_DGRAM) as udp,
        ):
            said = "".join(next_line(gateway.stderr) for _ in range(3))
            ports = [re.search(rf"{word}.*127\.0\.0\.1:(\d+)", said) for word in ("listening", "page")]
            udp_port, page_port = (int(found[1]) for found in ports)
            udp.sendto(node.seal(b"21.5"), ("127.0.0.1", udp_port))
            assert json.loads(client.next().payload)["values"] == {"température": 21.5}
            assert next_reading(follower)["values"] == {"température": 21.5}
            assert "21.5" in fetched(page_port, "/")[1]
            assert "wattle_" in fetched(page_port, "/metrics")[1]
            assert fetched(page_port, "/static/page.js")[0] == "text/javascript"
            for taken in (("--http", str(page_port)), ("--udp", str(udp_port))):
                second = windows.attempt("gateway", "-k", "gateway.key", "--db", "second.db", *taken)
                assert second.returncode == 1, second.stderr
                assert re.search(rf"cannot.*:{taken[1]}", second.stderr.decode().splitlines()[-1])
            windows.wattle("backup", "copy.db")
            follower.send_signal(signal.SIGINT)
            follower.wait(PATIENCE)
            assert follower.stderr.read().strip() == b""
            stop(gateway)
    assert is_private("copy.db")
    assert not list(folder.glob(".wattle-*"))
    for options in ((), ("--csv", "--bom", "--from", "1d")):
        output = windows.wattle("readings", "--db", "copy.db", *options)
        assert (output, b"21.5" in output) == (on_linux("readings", *options), True)


def test_the_gateway_reads_a_pipe_and_datagrams(windows, folder):
    node = added_node(windows, folder)
    line = windows.wattle("gateway", "-k", "gateway.key", input=slip([node.seal(b"\r\n\x1a")]))
    assert json.loads(line)["data"] == "0d0a1a"

    with (
        windows.started("gateway", "-k", "gateway.key", "--udp", "0") as gateway,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        address = ("127.0.0.1", int(next_line(gateway.stderr).rpartition(":")[2]))
        windows.wattle("node", "send", str(node.id), "open")
        with socket.socket(type=socket.SOCK_DGRAM) as gone:
            gone.sendto(bytes(5000), address)
            gone.sendto(node.poll(), address)
        udp.sendto(node.seal(b"21.5"), address)
        assert next_reading(gateway)["text"] == "21.5"
        udp.settimeout(PATIENCE)
        udp.sendto(node.poll(), address)
        while node.open(udp.recv(999)) != b"open":
            pass
        assert all(map(is_private, ["node.bin", "fleet.db", "fleet.db-wal", "fleet.db-shm"]))
        stop(gateway)


def test_a_node_is_provisioned_and_heard_on_a_serial_port(windows, board):
    assert_refused(windows.attempt(*ADD, "--serial", "COM34"), "COM34: No such file")
    node, frames = HostNode(PublicKey.load("gateway.pub")), frames_from(board)
    with windows.started(*ADD, "--serial", "COM33", "--timeout", str(PATIENCE)) as add:
        while not node.id:
            assert add.poll() is None, add.stderr.read()
            os.write(board, slip([b"\xb8\0\0\0\0"]))  # "I am blank"
            if select.select([board], [], [], 0.2)[0] and (frame := next(frames))[0] == 0xB9:
                node.provision(frame)
        os.write(board, slip([b"\xb8\1" + node.id.to_bytes(3, "big")]))
        assert (add.wait(PATIENCE), add.stdout.read()) == (0, b"node %d: COM33\n" % node.id)
    with windows.started("gateway", "-k", "gateway.key", "--serial", "COM33") as gateway:
        assert next_line(gateway.stderr) == "wattle: listening on COM33\n"
        windows.wattle("node", "send", str(node.id), "open")
        os.write(board, slip([node.seal(b"21.5"), node.poll()]))
        assert next_reading(gateway)["text"] == "21.5"
        assert b"open" in (node.open(frame) for frame in frames if frame[0] == 0xB0)
        stop(gateway)
