"""What the tests of all schemes share: builds, parameter lists and the checks themselves."""

import functools
import itertools
from collections import defaultdict
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import pytest

import lab
from families import all_families
from lab.scheme import (
    ERR_DECRYPT,
    OK,
    PREPARED,
    Call,
    Case,
    decrypts,
    operations_of,
    roots_for,
    sizes_from_macros,
)
from lab.values import Result

CHIPS = ("atmega1284", "cortex-m0")
SMALL_CHIPS = ("atmega1284-small", "cortex-m0-small")
LARGE_CHIPS = ("cortex-m4", "rv32imc")
OTHER_CORTEX = ("cortex-m4-indexing", "cortex-m4-nofpu", "cortex-m3")  # each takes other kernels than the M4

# Every set runs on every chip here, with more RAM than the real one has. The benchmark says what fits.
AMPLE_RAM = 56 * 1024

# C cannot wipe the registers that a callee has saved. Less than a 128-bit key may stay behind that way.
STRAY_BYTES = 15


@dataclass(frozen=True)
class Build:
    target: str
    flags: tuple[str, ...] = ()
    extra_sources: tuple[str, ...] = ()
    extra_roots: tuple[str, ...] = ()
    compiler: str | None = None

    def __str__(self):
        return self.target + (f"-{self.compiler}" if self.compiler else "") + "".join(self.flags)


class Rig:
    """All sets and operations of one family in one build."""

    def __init__(self, family, build):
        self.family = family
        self.machine = lab.machine(
            build.target,
            [*roots_for(family.sets), f"wattle_{family.name}_size", *build.extra_roots],
            flags=build.flags,
            extra_sources=build.extra_sources,
            ram=AMPLE_RAM if lab.TARGETS[build.target].simulated else None,
            compiler=build.compiler,
        )
        self.sizes = sizes_from_macros(self.machine, family.sets)

    def call(self, operation, case, **options):
        return Call(self.machine, self.sizes[case.set], operation, case, **options)


@functools.lru_cache(maxsize=16)
def _rig(family_name, build):
    return Rig(next(each for each in all_families() if each.name == family_name), build)


def rig_for(family, build):
    return _rig(family.name, build if isinstance(build, Build) else Build(build))


def plain(set_name):
    return set_name.removesuffix(PREPARED)


def calls_of(family, names):
    """Each (set, operation) of these sets, plain and prepared."""
    return [(name, each) for name in family.sets if plain(name) in names for each in operations_of(name)]


def every(builds, operations=None, *, focus=None, slow=lambda family, name, operation, build: False):
    """Parametrise a test. Sets beyond the first `focus` ones of a family's focus, plain or prepared, are
    marked slow."""
    parameters = [
        pytest.param(
            family,
            build,
            name,
            operation,
            id=f"{family.name}-{build}-{name}-{operation}",
            marks=[pytest.mark.slow]
            if (focus and plain(name) not in family.focus[:focus]) or slow(family, name, operation, build)
            else [],
        )
        for family in all_families()
        for build in builds
        for name in family.sets
        for operation in operations_of(name)
        if operations is None or operation in operations
    ]
    return pytest.mark.parametrize(("family", "build", "name", "operation"), parameters)


def beyond_the_main_set(family, name, operation, target):
    """On the larger chips, what is left to `make test-all`. CI runs what differs from chip to chip."""
    ntru_like = family.name in ("ntru", "sntrup")
    in_ci = {
        "cortex-m4": not (ntru_like and operation == "keygen"),
        "cortex-m4-indexing": ntru_like and operation != "keygen",
        "cortex-m3": operation == "encrypt" or (family.name, operation) == ("mlkem", "decrypt"),
        "rv32imc": operation == "encrypt" or family.name == "mlkem",
    }
    return name != family.focus[0] or not in_ci.get(target)


def builds(choices, quick=()):
    """Parametrise a test by its build. All but the `quick` ones are marked slow."""
    marked = [pytest.param(each, marks=[] if each in quick else [pytest.mark.slow]) for each in choices]
    return pytest.mark.parametrize("build", marked, ids=str)


def differing_bytes(one, other):
    return sum(a != b for a, b in zip(one, other, strict=True))


def is_blank(data):
    """Wiped, or never written."""
    return not data.translate(None, bytes([0, lab.UNWRITTEN]))


def check_failure(call, result, error):
    assert result.value == error, call.case
    assert is_blank(call.work.read()), f"the workspace is not wiped: {call.case}"
    for name, buffer in call.outputs.items():
        assert is_blank(buffer.read()), f"{name} holds something after an error: {call.case}"
    if "secret" in call.outputs:
        assert call.outputs["secret"].read() == bytes(32), call.case


def check_case(rig, operation, case, *, interrupts=False, **options):
    """Run one case, and compare every byte that it gives."""
    with rig.machine.scope():
        call = rig.call(operation, case, **options)
        result = call.run(interrupts=interrupts)
        for name, buffer in call.inputs.items():
            assert buffer.read() == (getattr(case, name) or b""), f"{name} was changed: {case}"
        if case.error:
            check_failure(call, result, case.error)
            assert operation != "stream" or call.callbacks["sink"].data == b"", case
            return
        assert result.value == OK, case
        for name, data in call.produced().items():
            assert data.hex() == getattr(case, name).hex(), f"{name} of {case}"
        assert is_blank(call.work.read()), f"the workspace is not wiped: {case}"
        if not decrypts(operation):
            assert call.callbacks["rng"].drawn == case.stream_for(operation), f"randomness of {case}"


def secret_variants(family, name, operation, count):
    """Cases that differ in their secrets."""
    random = Random(f"{name} {operation}")
    case = family.good_case(name, operation)
    cases = [case, *(family.vary(operation, case, random) for _ in range(count))]
    if decrypts(operation):
        cases += [each for each in family.cases(name, operation) if each.error in (OK, ERR_DECRYPT)]
    return list(dict.fromkeys(cases))


def hides_addresses(machine):
    """Whether a simulated chip promises that no address of RAM depends on a secret."""
    return machine.target.simulated and not machine.constant("WATTLE_SECRET_INDEXING")


def observe(rig, operation, case, *, path=False):
    """What may steer a call, its result, and all that a clock or a bus could see of it."""
    with rig.machine.scope():
        call = rig.call(operation, case)
        addresses = hides_addresses(rig.machine) and not rig.family.indexes_by_public_draws(operation)
        result = call.run(path=path, addresses=addresses)
        assert result.value in (OK, ERR_DECRYPT), case
        seen = {name: callback.calls for name, callback in call.callbacks.items()}
        drawn = len(call.callbacks["rng"].drawn) if "rng" in call.callbacks else 0
        public = rig.family.time_class(operation, case), drawn
        return public, result, (result.cycles, result.trace, seen)


class Run(NamedTuple):
    case: Case
    public: tuple  # this and the next two as `observe` gives them
    result: Result
    seen: tuple
    stack: bytes  # what a simulated chip is left with
    fpu: dict


def runs_with_other_secrets(rig, name, operation):
    """Each is made when it is asked for."""
    machine = rig.machine
    for case in secret_variants(rig.family, name, operation, 12):
        observed = observe(rig, operation, case)
        left = (machine.dead_stack(), fpu_registers(machine)) if machine.target.simulated else (b"", {})
        yield Run(case, *observed, *left)


def timing_leak(rig, name, operation, runs=None):
    """Describe a difference in cycles, trace or callbacks between two secrets, or return None."""
    groups = defaultdict(list)
    for case, public, _, seen, *_ in runs or runs_with_other_secrets(rig, name, operation):
        groups[public].append((case, seen))
        first, expected = groups[public][0]
        if seen != expected:
            results = [observe(rig, operation, each, path=True)[1] for each in (first, case)]
            where = rig.machine.divergence(*results) if rig.machine.target.simulated else None
            return (
                f"{first} and {case}: {expected[0]} and {seen[0]} cycles; {where or 'the callbacks differ'}"
            )
        if not decrypts(operation) and len(groups[public]) == (2 if operation == "keygen" else 4):
            return None
    assert max(map(len, groups.values())) > 1, "no two cases were comparable"
    return None


def valgrind_errors(rig, operation, case):
    with rig.machine.scope():
        call = rig.call(operation, case)
        if "message" in call.inputs:
            call.inputs["message"].mark_secret()
        if decrypts(operation):
            for start, stop in rig.family.secret_spans(case.set, case.private_key):
                if "private_key" in call.inputs:
                    rig.machine.mark_secret(call.inputs["private_key"].address + start, stop - start)
                else:
                    call.callbacks["source"].secret_spans.append((start, stop))
        result = call.run()
        assert result.value == case.error, case
        return result.errors


def secrets_of(family, operation, case):
    secrets = {"randomness": case.stream_for(operation)}
    if operation != "keygen":
        secrets.update(message=case.message, secret=case.secret)
    if operation == "keygen" or decrypts(operation):
        for start, stop in family.secret_spans(case.set, case.private_key):
            secrets[f"private key from byte {start}"] = case.private_key[start:stop]
    return {name: data for name, data in secrets.items() if data}


def find_secret(memory, secrets):
    """The name of a secret with 8 bytes in `memory`, as they are or as words of the other byte order."""
    swapped = [b"".join(memory[i : i + 4][::-1] for i in range(at, len(memory), 4)) for at in range(4)]
    windows = {data[i : i + 8] for data in (memory, *swapped) for i in range(len(data))}
    for name, secret in secrets.items():
        for i in range(len(secret) - 7):
            if secret[i : i + 8] in windows and len(set(secret[i : i + 8])) > 4:
                return name
    return None


def fpu_registers(machine):
    """Other code seldom overwrites them, and an interrupt may copy them to the stack."""
    found = machine.registers() if machine.target.kind == "cortex-m" else {}
    return {name: value for name, value in found.items() if name[0] == "s" and name != "sp"}


def secret_left_on_stack(rig, name, operation, runs=None):
    """Describe a secret in the dead stack or the FPU, or return None.

    Inputs and outputs are searched for. Values in between show as bytes that differ between two secrets.
    """
    stacks, runs = {}, runs or runs_with_other_secrets(rig, name, operation)
    for number, run in enumerate(runs if decrypts(operation) else itertools.islice(runs, 4)):
        case, trace, stack, fpu = run.case, run.result.trace, run.stack, run.fpu
        if number == 0 and (found := find_secret(stack, secrets_of(rig.family, operation, case))):
            return found
        if trace in stacks:
            other_stack, other_fpu = stacks[trace]
            if kept := [name for name, value in fpu.items() if value != other_fpu[name]]:
                return f"a secret in {', '.join(kept)}"
            differing = differing_bytes(other_stack, stack)
            return f"{differing} bytes that depend on secrets" if differing > STRAY_BYTES else None
        stacks[trace] = stack, fpu
    comparable = operation != "keygen" or rig.family.keygen_is_comparable
    assert not (comparable and rig.family.constant_time(name, operation)), "no two cases were comparable"
    return None


def check_secrets(rig, name, operation):
    """`timing_leak` and `secret_left_on_stack`, on the same runs of a simulated chip."""
    for_timing, for_stack = itertools.tee(runs_with_other_secrets(rig, name, operation))
    if operation != "keygen" or rig.family.keygen_is_comparable:  # or the family's own tests compare these
        leak = timing_leak(rig, name, operation, for_timing)
        assert (leak is None) == rig.family.constant_time(name, operation), (name, operation, leak)
    left = secret_left_on_stack(rig, name, operation, for_stack)
    assert left is None, (name, operation, left)
