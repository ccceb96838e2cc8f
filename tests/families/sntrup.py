"""Streamlined NTRU Prime, against PQClean's outputs."""

from dataclasses import replace

from families import ERR_KEY, Family, kem_case
from lab.scheme import PREPARED
from models.sntrup import SETS


def small_bytes(name):
    return (SETS[name.removesuffix(PREPARED)].p + 3) // 4


def with_bits_set(case, label, error, bits):
    """A decapsulation whose private key has more bits set, given by the offset of their byte."""
    key = bytes(byte | bits.get(at, 0) for at, byte in enumerate(case.private_key))
    return replace(case, label=label, keygen_random=None, random=None, private_key=key, error=error)


def read(document):
    cases = [kem_case(entry) for entry in document["cases"] + document.get("rejected", [])]
    for case in {case.set: case for case in cases if case.public_key}.values():
        size = small_bytes(case.set)
        cases += [
            with_bits_set(case, "f starts with the digit 3", ERR_KEY, {0: 0x03}),
            with_bits_set(case, "f ends with the digit 3", ERR_KEY, {size - 1: 0x03}),
            with_bits_set(case, "1/g holds the digit 3", ERR_KEY, {2 * size - 2: 0xC0}),
            with_bits_set(case, "unused bits are set", 0, {size - 1: 0xFC, 2 * size - 1: 0xFC}),
        ]
    return cases


def secret_spans(name, key):
    """f and 1/g, then rho. In a prepared key f, 1/g, rho's digest and the checksum come last."""
    size = small_bytes(name)
    if name.endswith(PREPARED):
        return [(len(key) - 2 * size - 36, len(key))]
    return [(0, 2 * size), (len(key) - 32 - size, len(key) - 32)]


def slow(name, operation, target):
    """Key generation takes a second or more on a simulated chip."""
    return operation == "keygen" and name != "sntrup653" and target in ("atmega1284", "cortex-m0")


FAMILY = Family(
    name="sntrup",
    sets=[*SETS, *(name + PREPARED for name in SETS)],
    focus=["sntrup653", "sntrup1277"],
    vector_file="sntrup.json",
    read=read,
    secret_spans=secret_spans,
    slow=slow,
)
