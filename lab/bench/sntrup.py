"""Streamlined NTRU Prime on the small chips: whole calls and both products."""

import random

import lab
from lab.scheme import PREPARED
from lab.sntrup_ring import Ring

from . import Bench

CHIPS = ("atmega1284", "cortex-m0")
SETS = ("sntrup653", "sntrup761", "sntrup857", "sntrup953", "sntrup1013", "sntrup1277")
KEM = ("encaps", "stream", "decaps")


def _products(machine: lab.Machine, *, profile: bool) -> dict[str, tuple[lab.Result, list[int]]]:
    """Each product of sntrup653 with its result. The one modulo q includes decoding its large operand."""
    generator, ring = random.Random(653), Ring(machine, "sntrup653")
    short, small = machine.buffer(164), machine.buffer(164)
    ring.run("sample_short", short, machine.rng(generator.randbytes))
    ring.run("sample_small", small, machine.rng(generator.randbytes))
    key = ring.source(generator.randbytes(994))
    return {
        "product": (ring.multiply("key", key, short, profile=profile), ring.values()),
        "product3": (ring.run("multiply3", small, short, profile=profile), small.ints("u8")),
    }


def _record_products(bench: Bench, chip: str) -> None:
    roots = Ring.roots(["sntrup653"], ["sample_short", "sample_small", "multiply", "multiply3"])
    expected = _products(lab.machine("host", roots), profile=False)
    for name, (result, output) in _products(lab.machine(chip, roots), profile=bench.profile).items():
        if output != expected[name][1]:
            raise lab.Fault(f"{name} on {chip} differs from the host's")
        bench.record_call(f"sntrup653/{name}/{chip}", result)


def run(bench: Bench) -> None:
    for chip in CHIPS:
        _record_products(bench, chip)
        for name in SETS:
            main = chip == "atmega1284" and name == SETS[0]
            bench.scheme(name, chip, ["keygen", *KEM], arduino=main)
            bench.scheme(name + PREPARED, chip, KEM, arduino=main)
        for name in (SETS[0], SETS[0] + PREPARED):
            bench.scheme(name, f"{chip}-small", KEM, arduino=False)
            for target in (chip, f"{chip}-small"):
                bench.flash(name, target, ["encaps", "decaps"])
    for target in ("cortex-m4", "cortex-m4-indexing"):
        for name in (*SETS, "sntrup761" + PREPARED):
            bench.scheme(name, target, ["encaps", "decaps"], profile=name == "sntrup761")
        bench.scheme("sntrup761", target, ["keygen"], profile=False)
        bench.flash("sntrup761", target, ["encaps", "decaps"])
    for target in ("cortex-m4-nofpu", "cortex-m3"):
        bench.scheme("sntrup761", target, ["encaps", "decaps"], profile=False)
