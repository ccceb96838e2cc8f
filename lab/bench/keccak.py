"""Keccak-f[1600] on both chips."""

import hashlib

import lab

from ._bench import Bench

PERMUTE = "wattle_keccak_permute"
RATE = 168


def permute(target: str, flags: tuple[str, ...] = ()) -> lab.Result:
    """The permutation that gives the first block of SHAKE128 for no input."""
    machine = lab.machine(target, [PERMUTE], flags=flags)
    state = machine.buffer(b"\x1f" + bytes(RATE - 2) + b"\x80" + bytes(200 - RATE))
    result = machine.call(PERMUTE, state)
    if state.read()[:RATE] != hashlib.shake_128().digest(RATE):
        raise lab.Fault(f"{PERMUTE} on {target} is wrong")
    return result


def run(bench: Bench) -> None:
    for target in ("atmega1284", "cortex-m0"):
        prefix = f"keccak/permute/{target}"
        bench.record_call(prefix, permute(target))
        bench.record(f"{prefix}/cycles_portable", permute(target, lab.PORTABLE_FLAGS).cycles)
        bench.record(f"{prefix}/flash", lab.flash_cost(target, [PERMUTE]))
