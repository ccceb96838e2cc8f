"""Compilers spill vector registers in shapes that no search for a key's bytes would find."""

from pathlib import Path

import pytest

import lab
from lab.scheme import OK, Call, Case, function_name, is_kem, roots_for, sizes_from_macros

SETS = ["ees743ep1", "ees1499ep1", "sntrup1277", "mlkem1024", "rlwe512"]
OPERATIONS = ("keygen", "encrypt", "decrypt")
SAVED_REGISTERS = 32  # bytes


@pytest.mark.parametrize("name", SETS)
def test_the_dead_stack_does_not_depend_on_secrets(name):
    roots = [*roots_for(SETS), *lab.DRBG_ROOTS, "call_and_copy_stack"]
    m = lab.machine("host", roots, extra_sources=[Path(__file__).with_name("host_stack.c")])
    sizes = sizes_from_macros(m, [name])[name]
    stacks = {operation: [] for operation in OPERATIONS}
    for seed in range(3):  # the first round also probes the processor and binds the C library
        case = Case(name, message=None if is_kem(name) else bytes([seed]) * sizes.message)
        for operation in OPERATIONS:
            with m.scope():
                call = Call(m, sizes, operation, case, callbacks={"rng": m.drbg(bytes([seed]) * 32)})
                copy, arguments = m.buffer(16384), m.struct(*call.arguments.values(), *[0] * 10)
                assert (
                    m.call("call_and_copy_stack", copy, function_name(name, operation), arguments).value == OK
                )
                stacks[operation].append(copy.read())
                case = call.completed()
    left = {op: sum(a != b for a, b in zip(*found[1:], strict=True)) for op, found in stacks.items()}
    assert max(left.values()) < SAVED_REGISTERS, left
