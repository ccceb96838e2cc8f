"""X25519, and the hybrid over it."""

from random import Random

import lab
from lab.scheme import OK, PREPARED

from . import Bench

CHIPS = ("atmega1284", "cortex-m0", "cortex-m4")
OPERATIONS = ["keygen", "encaps", "decaps"]


def ladder(bench: Bench, target: str) -> None:
    """One whole X25519, checked against the host's portable C."""
    name, draw = "wattle_x25519_ladder", Random(0).randbytes
    scalar, state = draw(32), draw(7 * 32)
    products = set()
    for each in ("host-portable", target):
        machine = lab.machine(each, [name])
        with machine.scope():
            work = machine.buffer(state)
            result = machine.call(name, work, scalar, None, profile=bench.profile and each == target)
            products.add((result.value, work.read(32)))
    if [code for code, _ in products] != [OK]:
        raise lab.Fault(f"X25519 is wrong on {target}")
    bench.record_call(f"x25519/ladder/{target}", result)
    bench.record(f"x25519/ladder/{target}/flash", lab.flash_cost(target, [name]))


def run(bench: Bench) -> None:
    for target in (*CHIPS, "atmega328p", "cortex-m0-small", "cortex-m4-nofpu"):
        ladder(bench, target)
    for target in CHIPS:
        bench.scheme("xwing", target, ["encaps"])
        bench.scheme("xwing", target, ["keygen", "decaps"], arduino=False, profile=False)
        bench.flash("xwing", target, OPERATIONS)
        bench.scheme("xwing" + PREPARED, target, OPERATIONS[1:], arduino=False, profile=False)
    for name in ("xwing", "xwing" + PREPARED):
        bench.scheme(name, "atmega328p", ["stream"], arduino=False, profile=False)
