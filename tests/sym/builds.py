"""The builds that the symmetric primitives are tested on, and ways to feed them."""

import functools
import random

import pytest

import lab
from lab import symmetric

VARIANTS = {"": (), "portable": lab.PORTABLE_FLAGS, "arduino": lab.ARDUINO_FLAGS, "twins": ()}
# The first is small too.
TUNED_CHIPS = [
    "atmega328p",
    "atmega2560",
    "cortex-m0",
    "cortex-m0-small",
    "cortex-m4",
    "cortex-m3",
    "rv32imc",
]
CHIPS = [
    *TUNED_CHIPS,
    "atmega1284+arduino",
    "atmega1284-small",
    "atmega1284+portable",
    "cortex-m0+portable",
    "avr-nomul",
]
HOSTS = ["host", "host+twins", "host-portable", "asan", "asan-small", "asan-indexing", "big-endian"]
BUILDS = [*CHIPS, *HOSTS, "microbit", "mps2-an386", "qemu-riscv32"]
BUILDS += [pytest.param(target, marks=pytest.mark.slow) for target in ("lx106", "rp2040")]


@functools.cache
def machine(build):
    """A target, with a variant after a plus sign. "twins" hides the processor's features from the library."""
    target, _, variant = build.partition("+")
    if variant != "twins":
        return lab.machine(target, symmetric.ROOTS, flags=VARIANTS[variant])
    if not lab.machine(target, []).constant("WATTLE_AVX2", ["wattle/arch/back_ends.h"]):
        pytest.skip("only x86-64 chooses kernels at run time")
    m = lab.machine(target, [*symmetric.ROOTS, "wattle_cpu_probe"])
    assert m.call("wattle_cpu_probe", 0).value == 0
    return m


def draws():
    """Random bytes, both extremes, and runs of the extremes, which make long carries."""
    rng = random.Random(1)
    return [
        rng.randbytes,
        bytes,
        lambda size: b"\xff" * size,
        lambda size: bytes(rng.choices([0xFF, 0xFE, 0, 1], [12, 1, 2, 1], k=size)),
    ]


def check(m, draw, function, *arguments, **options):
    with m.scope():
        return function(m, draw, *arguments, **options)


def check_sizes(build, function, sizes, *arguments):
    draw = random.Random(build).randbytes
    for size in sizes:
        for odd in (False, True):
            check(machine(build), draw, function, size, *arguments, odd=odd)
