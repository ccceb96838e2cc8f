"""One public call, measured by the method of docs/how-it-works/performance.md."""

import functools
import hashlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import NamedTuple

import lab
from lab.callbacks import Sink
from lab.scheme import (
    DECRYPT_STREAM,
    OK,
    PREPARED,
    Call,
    Case,
    Sizes,
    decrypts,
    is_kem,
    prepared_case,
    preparing_roots,
    roots_for,
    sizes_from_macros,
)

# An operation that needs more than its chip has is measured all the same; its total RAM tells.
_AMPLE_RAM = {"atmega1284": 56 * 1024, "atmega2560": 56 * 1024, "cortex-m0": 56 * 1024}

# The peers' figures for these chips leave the generator's own cost out, so Python serves it.
_FREE_GENERATOR = ("cortex-m3", "cortex-m4", "cortex-m4-nofpu", "rv32imc")

# What a streamed call reads from flash.
_IN_FLASH = {
    "stream": {"source": "public_key"},
    DECRYPT_STREAM: {"source": "private_key", "ciphertext_source": "ciphertext"},
}


class Measurement(NamedTuple):
    result: lab.Result
    ram: int  # workspace, stack and the library's static data
    buffers: int  # the caller's keys, message and ciphertext
    gap: int  # the most cycles without a write to the sink


def _bytes(label: str, size: int) -> bytes:
    return hashlib.shake_256(label.encode()).digest(size)


class Reference:
    """The host's build of a set, which supplies inputs and judges outputs."""

    def __init__(self, set_name: str) -> None:
        form, set_name = set_name, set_name.removesuffix(PREPARED)
        preparing = preparing_roots(form) if form != set_name else []
        self.machine = lab.machine("host", roots_for([set_name]) + preparing)
        self.sizes = sizes_from_macros(self.machine, [set_name])[set_name]
        stream = _bytes(set_name, 1 << 17)
        message = None if is_kem(set_name) else _bytes("message", self.sizes.message)
        start = Case(set_name, keygen_random=stream, random=stream[::-1], message=message)
        self.plain = self.apply("encrypt", self.apply("keygen", start))
        self.case = prepared_case(self.machine, self.plain) if preparing else self.plain

    def apply(self, operation: str, case: Case) -> Case:
        with self.machine.scope():
            call = Call(self.machine, self.sizes, operation, case)
            if (code := call.run().value) != OK:
                raise lab.Fault(f"{case.set}: the host refuses the chip's output, with {code}")
            return call.completed()

    def check(self, operation: str, made: Case) -> None:
        """The DRBG's bytes depend on how a build splits its draws, so outputs are judged by undoing them."""
        if operation == "keygen":
            made = self.apply("encrypt", made)
        else:
            made = replace(made, set=self.plain.set, private_key=self.plain.private_key)
        undone = self.apply("decrypt", made)
        # Ring-LWE gets a bit wrong now and then; a fault would spoil about half of them.
        allowed = 2 if made.set.startswith("rlwe") else 0
        sent, received = (case.secret or case.message or b"" for case in (made, undone))
        wrong = (int.from_bytes(sent, "big") ^ int.from_bytes(received, "big")).bit_count()
        if len(sent) != len(received) or wrong > allowed:
            raise lab.Fault(f"{made.set}: the output of {operation} is wrong")


@functools.lru_cache(maxsize=2)
def reference_of(set_name: str) -> Reference:
    return Reference(set_name)


def operation_roots(set_name: str, operations: Sequence[str]) -> list[str]:
    streamed = not {"stream", DECRYPT_STREAM}.isdisjoint(operations)
    return roots_for([set_name], operations) + ["wattle_flash_read"] * streamed


def _machine_for(
    set_name: str, operation: str, target: str, flags: Sequence[str]
) -> tuple[lab.Machine, Sizes]:
    roots = [*operation_roots(set_name, [operation]), *lab.DRBG_ROOTS]
    machine = lab.machine(target, roots, flags=flags, ram=_AMPLE_RAM.get(lab.TARGETS[target].chip))
    return machine, sizes_from_macros(machine, [set_name])[set_name]


def _generator(machine: lab.Machine, seed: str) -> lab.Buffer:
    if machine.target.chip in _FREE_GENERATOR:
        return machine.rng(Random(seed).randbytes)
    return machine.drbg(_bytes(seed, 32))


def measure(
    set_name: str, operation: str, target: str, flags: Sequence[str], runs: int, *, profile: bool = False
) -> Measurement:
    """The run with the median cycles, with the most RAM and the longest gap of any run."""
    reference = reference_of(set_name)
    machine, sizes = _machine_for(set_name, operation, target, flags)
    found = []
    for run in range(runs):
        with machine.scope():
            callbacks = {} if decrypts(operation) else {"rng": _generator(machine, f"seed {run}")}
            for role, name in _IN_FLASH.get(operation, {}).items():
                data = machine.flash(getattr(reference.case, name))
                callbacks[role] = machine.struct("wattle_flash_read", data, len(data))
            call = Call(machine, sizes, operation, reference.case, callbacks=callbacks)
            result = call.run(profile=profile)
            if result.value != OK:
                raise lab.Fault(f"{operation} of {set_name} on {target} returned {result.value}")
            reference.check(operation, replace(call.completed(), label=target))
            sink = call.callbacks.get("sink")
            times = [0, *sink.times, result.cycles] if isinstance(sink, Sink) else [0, 0]
            ram = len(call.work) + result.stack + machine.program.static_ram
            found.append(Measurement(result, ram, call.buffer_bytes, max(b - a for a, b in pairwise(times))))
    median = sorted(found, key=lambda each: each.result.cycles)[runs // 2]
    return median._replace(ram=max(each.ram for each in found), gap=max(each.gap for each in found))


def longest_gap(set_name: str, operation: str, target: str) -> int:
    """The most cycles that a call without a sink runs between two calls of its generator."""
    machine, sizes = _machine_for(set_name, operation, target, ())
    with machine.scope():
        case = reference_of(set_name).case
        rng = machine.rng(lambda size: _bytes(f"draw {len(rng.calls)}", size))
        result = Call(machine, sizes, operation, case, callbacks={"rng": rng}).run()
        if result.value != OK:
            raise lab.Fault(f"{operation} of {set_name} on {target} returned {result.value}")
        return max(b - a for a, b in pairwise([0, *rng.times, result.cycles]))
