"""Requests written out from docs/reference/fpga.md, including those that the driver refuses to make."""

from wattle.fpga import Request

ENCRYPT, DECRYPT, LOAD_PUBLIC, ERASE, LOAD_PRIVATE = 0x2, 0x3, 0x4, 0x5, 0x7
PLAINTEXT, CIPHERTEXT, KEY = 0x4, 0x5, 0xC
FAILURE = 0xF << 60


def segment(instruction, kind, data, fill=b"\0"):
    words = [int.from_bytes(data[at : at + 8].ljust(8, fill), "big") for at in range(0, len(data), 8)]
    return Request((instruction << 60, kind << 60 | 3 << 56 | len(data) << 32, *words))


def decrypt(ciphertext):
    return segment(DECRYPT, CIPHERTEXT, ciphertext)


def private_key(positions, instruction=0x4000, kind=KEY):
    return Request((LOAD_PRIVATE << 60,), (instruction, kind << 12 | 3 << 8, 2 * len(positions), *positions))
