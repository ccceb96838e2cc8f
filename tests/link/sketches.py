"""Building a test's own sketch, and reading a board's serial line."""

from lab import arduino
from lab.keys import key_of
from wattle._cli.header import c_header
from wattle.link import SlipDecoder


def frames_of(line):
    """Text between frames counts as a frame."""
    return SlipDecoder().feed(line + b"\xc0")


def sketch(source, set_name="mlkem768", kdf="shake256", target="atmega328p"):
    files = {
        "Test.ino": f'#include "gateway_key.h"\n#include <wattle.h>\n{source}\nvoid loop() {{}}\n',
        "gateway_key.h": c_header(key_of(set_name).public_key, kdf, "gateway_key"),
    }
    return arduino.compile_sketch(files, target)
