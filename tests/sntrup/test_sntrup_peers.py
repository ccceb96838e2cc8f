"""Fresh keys, exchanged with implementations that we did not write."""

import importlib
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from models.sntrup import SETS
from wattle.hazmat import scheme

pytestmark = pytest.mark.usefixtures("package")


@pytest.mark.parametrize("name", SETS)
def test_pqcrypto_in_both_directions(name):
    ours, theirs = scheme(name), importlib.import_module(f"pqcrypto.kem.sntrup_{SETS[name].p}")
    for owner, sender in ((ours, theirs), (theirs, ours)):
        pk, sk = owner.keygen()
        ct, secret = sender.encaps(pk)
        assert owner.decaps(sk, ct) == sender.decaps(sk, ct) == secret
        forged = bytes([ct[0] ^ 1]) + ct[1:]
        assert owner.decaps(sk, forged) == sender.decaps(sk, forged) != secret


def ssh_handshake(folder, *server_options):
    """What ssh says, and what it sent under the new keys. It talks over pipes and reads no user's files."""
    host_key, report, known_hosts = Ed25519PrivateKey.generate(), folder / "report", folder / "known_hosts"
    known_hosts.write_bytes(
        b"wattle.invalid " + host_key.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH)
    )
    server = [
        sys.executable,
        Path(__file__).with_name("ssh_server.py"),
        host_key.private_bytes_raw().hex(),
        report,
    ]
    options = {
        "ProxyCommand": shlex.join(map(str, [*server, *server_options])).replace("%", "%%"),
        "KexAlgorithms": "sntrup761x25519-sha512@openssh.com",
        "UserKnownHostsFile": f'"{known_hosts}"',
        "GlobalKnownHostsFile": "none",
        "StrictHostKeyChecking": "yes",
        "IdentityFile": "none",
        "IdentityAgent": "none",
        "BatchMode": "yes",
    }
    command = [
        "ssh",
        "-v",
        "-F",
        "none",
        *(f"-o{key}={value}" for key, value in options.items()),
        "wattle.invalid",
    ]
    log = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120
    ).stderr
    return log, report.read_bytes() if report.exists() else None


def test_openssh_completes_a_key_exchange(tmp_path):
    log, first_message = ssh_handshake(tmp_path)
    assert "kex: algorithm: sntrup761x25519-sha512@openssh.com" in log
    assert first_message == b"\x05\0\0\0\x0cssh-userauth", log


def test_openssh_refuses_a_wrong_secret(tmp_path):
    log, first_message = ssh_handshake(tmp_path, "wrong")
    assert "incorrect signature" in log
    assert first_message is None
