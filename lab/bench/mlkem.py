"""ML-KEM on the small chips, and the transforms that it shares with Ring-LWE."""

from random import Random

import lab
from lab.scheme import PREPARED

from . import Bench

CHIPS = ("atmega1284", "cortex-m0", "cortex-m4")
SETS = ("mlkem512", "mlkem768", "mlkem1024")
STREAMED = ["stream", "decaps_stream"]
OPERATIONS = ["keygen", "encaps", "decaps"]
LENGTHS = {3329: 256, 7681: 256, 12289: 512}


def transforms(bench: Bench, target: str) -> None:
    """Each output is checked against the host's portable C."""
    names = {(q, way): f"wattle_ntt{q}_{way}" for q in LENGTHS for way in ("forward", "inverse")}
    chip, host = (lab.machine(each, list(names.values())) for each in (target, "host-portable"))
    for (q, way), name in names.items():
        values = Random(name).choices(range(q), k=LENGTHS[q])
        with chip.scope(), host.scope():
            ours, expected = chip.array("i16", values), host.array("i16", values)
            result = chip.call(name, ours)
            host.call(name, expected)
            if any((a - b) % q for a, b in zip(ours.ints("i16"), expected.ints("i16"), strict=True)):
                raise lab.Fault(f"{name} is wrong on {target}")
        bench.record_call(f"ntt{q}/{way}/{target}", result)


def run(bench: Bench) -> None:
    for target in CHIPS:
        transforms(bench, target)
        for name in SETS:
            bench.scheme(name, target, [*OPERATIONS, "stream"], portable=name == "mlkem768")
            bench.flash(name, target, OPERATIONS)
            bench.scheme(name + PREPARED, target, OPERATIONS[1:])
    for target in ("cortex-m4-nofpu", "cortex-m3"):
        bench.scheme("mlkem768", target, OPERATIONS)
        bench.flash("mlkem768", target, OPERATIONS)
    for name in ("mlkem768", "mlkem768" + PREPARED):
        for target in ("atmega1284-small", "cortex-m0-small"):
            bench.scheme(name, target, OPERATIONS[1:])
        for target in ("atmega328p-small", "atmega328p-fast", "cortex-m0-small"):
            bench.scheme(name, target, STREAMED)
    for name in SETS:
        bench.scheme(name, "atmega328p", ["stream"])
