"""What each public call leaves on a host's stack. Compilers spill in shapes that no search for a key's bytes
would find, so two runs with different secrets are compared as well."""

from pathlib import Path

import pytest

import lab
from audit.exchange import SUITES, Exchange, machine_for
from lab.scheme import OK, Call, Case, function_name, is_kem, roots_for, sizes_from_macros
from schemes.harness import Build, builds, differing_bytes, find_secret

SETS = ["ees743ep1", "ees1499ep1", "sntrup1277", "mlkem1024", "xwing", "rlwe512"]
OPERATIONS = ("keygen", "encrypt", "decrypt")
COPIER, SOURCE, DEPTH = "call_and_copy_stack", Path(__file__).with_name("host_stack.c"), 16384
SAVED_REGISTERS = 32  # bytes

QUICK = [Build("host"), Build("host", compiler="clang")]
SLOW = [
    Build("host-portable"),
    Build("host", compiler="clang-19"),
    *(Build("host", (level,), compiler=each) for each in (None, "clang-19") for level in ("-O3", "-Os")),
]
pytestmark = builds([*QUICK, *SLOW], QUICK)


def call_and_copy_stack(m, function, *arguments):
    copy = m.buffer(DEPTH)
    return m.call(COPIER, copy, function, m.struct(*arguments, *[0] * 10)), copy.read()


@pytest.mark.parametrize("name", SETS)
def test_after_a_scheme(build, name):
    roots = [*roots_for(SETS), *lab.DRBG_ROOTS, COPIER]
    m = lab.machine(build.target, roots, flags=build.flags, extra_sources=[SOURCE], compiler=build.compiler)
    sizes = sizes_from_macros(m, [name])[name]
    stacks = {operation: [] for operation in OPERATIONS}
    for seed in range(3):  # the first round also probes the processor and binds the C library
        case = Case(name, message=None if is_kem(name) else bytes([seed]) * sizes.message)
        for operation in OPERATIONS:
            with m.scope():
                call = Call(m, sizes, operation, case, callbacks={"rng": m.drbg(bytes([seed]) * 32)})
                result, stack = call_and_copy_stack(
                    m, function_name(name, operation), *call.arguments.values()
                )
                assert result.value == OK
                stacks[operation].append(stack)
                case = call.completed()
    left = {operation: differing_bytes(*found[1:]) for operation, found in stacks.items()}
    assert max(left.values()) < SAVED_REGISTERS, left


class HostExchange(Exchange):
    def run(self, function, *arguments):
        return call_and_copy_stack(self.m, function, *arguments)


@pytest.mark.parametrize("suite", SUITES, ids="-".join)
def test_after_hpke_and_the_link(build, suite):
    m = machine_for(build, extra_roots=[COPIER], extra_sources=[SOURCE])
    _, first, second = (HostExchange(m, suite, seed) for seed in range(3))
    for (name, _, one), (_, _, other) in zip(first.steps, second.steps, strict=True):
        assert find_secret(one, first.secrets) is None, name
        # Sending ends in the caller's sink, which leaves the frame behind.
        assert name == "link_send" or differing_bytes(one, other) < SAVED_REGISTERS, name
