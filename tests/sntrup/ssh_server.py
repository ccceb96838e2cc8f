"""Just enough of an SSH server, on standard input and output, to finish sntrup761x25519-sha512.

    ssh_server.py HOST_KEY REPORT [wrong]

It encapsulates with Wattle, and writes the client's first encrypted message, decrypted, to the file REPORT.
With `wrong` it flips a bit of the shared secret.
"""

import hashlib
import sys
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from wattle.hazmat import scheme

VERSION = b"SSH-2.0-wattle_test"
KEXINIT, NEWKEYS, KEX_INIT, KEX_REPLY = b"\x14", b"\x15", b"\x1e", b"\x1f"
OFFER = [b"sntrup761x25519-sha512@openssh.com", b"ssh-ed25519"]
OFFER += [name for name in (b"aes128-ctr", b"hmac-sha2-256", b"none", b"") for _direction in range(2)]


def string(data):
    return len(data).to_bytes(4, "big") + data


def write(data):
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def send(payload):
    padding = 4 + -(len(payload) + 9) % 8
    write(string(bytes([padding]) + payload + bytes(padding)))


def receive(decrypt=bytes):
    packet = decrypt(sys.stdin.buffer.read(int.from_bytes(decrypt(sys.stdin.buffer.read(4)), "big")))
    return packet and packet[1 : -packet[0]]


def serve(host_key, report, wrong):
    offer = KEXINIT + bytes(16) + b"".join(map(string, OFFER)) + bytes(5)
    write(VERSION + b"\r\n")
    send(offer)
    client_version, client_offer, request = sys.stdin.buffer.readline().rstrip(), receive(), receive()
    assert request[:1] == KEX_INIT
    client_keys = request[5:]

    ciphertext, secret = scheme("sntrup761").encaps(client_keys[:-32])
    secret = bytes([secret[0] ^ wrong]) + secret[1:]
    curve_key = X25519PrivateKey.generate()
    curve_secret = curve_key.exchange(X25519PublicKey.from_public_bytes(client_keys[-32:]))
    shared = hashlib.sha512(secret + curve_secret).digest()

    identity = string(b"ssh-ed25519") + string(host_key.public_key().public_bytes_raw())
    reply = ciphertext + curve_key.public_key().public_bytes_raw()
    transcript = (client_version, VERSION, client_offer, offer, identity, client_keys, reply, shared)
    session = hashlib.sha512(b"".join(map(string, transcript))).digest()
    signature = string(b"ssh-ed25519") + string(host_key.sign(session))
    send(KEX_REPLY + string(identity) + string(reply) + string(signature))
    send(NEWKEYS)

    if receive() == NEWKEYS:
        iv, key = (
            hashlib.sha512(string(shared) + session + letter + session).digest()[:16]
            for letter in (b"A", b"C")
        )
        report.write_bytes(receive(Cipher(algorithms.AES(key), modes.CTR(iv)).decryptor().update))


if __name__ == "__main__":
    serve(
        Ed25519PrivateKey.from_private_bytes(bytes.fromhex(sys.argv[1])),
        Path(sys.argv[2]),
        "wrong" in sys.argv[3:],
    )
