"""libFuzzer on the node's storage, its identity, its serial line and its frames."""

import struct

import pytest
from fuzz.test_c_parsers import SMALL_CHIPS, fuzz, fuzzer


def slot(generation, flags, length=76):
    record = bytes(32) + b"\0\0\7" + b"\0\0\5" + bytes(4) + bytes([flags])
    return (struct.pack(">B4xBI", 0x4A, length, generation) + record).ljust(128, b"\1")


def line(*frames):
    return b"".join(b"\xc0" + frame + b"\xc0" for frame in frames)


@pytest.mark.wide
def test_the_node(fuzz_seconds, tmp_path, findings):
    blank = b"\xff" * 128
    stores = [
        blank * 4,
        slot(1, 0) + slot(2, 1) + blank * 2,
        blank * 2 + slot(8, 0x60, 117) + slot(9, 0x63, 117),
    ]
    reply = struct.pack(">BI7xI", 0xB0, 0x400, 9) + b"open" + bytes(8)
    frames = line(
        b"\xb9\0\0\7" + bytes(20), reply, b"\xb1" + bytes(14) + b"\7" + bytes(8), b"\x80" * 20, b"\xdb\xdc"
    )
    seeds = [bytes([geometry, 31]) + store + frames for geometry in (0, 0x15) for store in stores]
    fuzz(fuzzer("fuzz_node.c", SMALL_CHIPS), seeds, 3000, fuzz_seconds, tmp_path, findings)
