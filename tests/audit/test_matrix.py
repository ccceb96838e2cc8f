"""Constant time and wiping under many compilers and flags. `make audit` runs all; CI runs the first few."""

import functools

import pytest

import lab
from audit.exchange import SUITES, Exchange, machine_for
from families import all_families
from schemes.harness import (
    CHIPS,
    LARGE_CHIPS,
    OTHER_CORTEX,
    SMALL_CHIPS,
    Build,
    builds,
    calls_of,
    check_secrets,
    find_secret,
    hides_addresses,
    rig_for,
    valgrind_errors,
)

LEVELS = ("-O0", "-O1", "-O2", "-O3", "-Os")
HOST_BUILDS = [
    Build("valgrind", () if level == "-O2" else (level,), compiler=compiler)
    for compiler in (None, "clang", "clang-19")
    for level in LEVELS
] + [Build("valgrind", lab.SMALL_FLAGS)]
CHIP_BUILDS = [
    Build(chip, flags) for chip in CHIPS for flags in ((), ("-Os",), lab.ARDUINO_FLAGS, lab.SMALL_FLAGS)
]
CHIP_BUILDS += map(Build, SMALL_CHIPS + OTHER_CORTEX)
CHIP_BUILDS += [Build(chip, flags) for chip in LARGE_CHIPS for flags in ((), ("-Os",), lab.SMALL_FLAGS)]
CHIP_BUILDS += [Build("cortex-m3", ("-Os",)), Build("cortex-m0", ("-DWATTLE_SECRET_INDEXING=0",))]
QUICK = (Build("valgrind"), *map(Build, CHIPS + LARGE_CHIPS))

exchange_machine = functools.lru_cache(maxsize=2)(machine_for)


families = pytest.mark.parametrize("family", all_families(), ids=lambda family: family.name)
suites = pytest.mark.parametrize("suite", SUITES, ids="-".join)


@families
@builds(HOST_BUILDS)
def test_schemes_under_valgrind(build, family):
    rig = rig_for(family, build)
    for name, operation in calls_of(family, family.focus):
        errors = valgrind_errors(rig, operation, family.good_case(name, operation))
        expected = family.constant_time(name, operation)
        assert (errors == 0) == expected, (name, operation, rig.machine.log())


@families
@builds(CHIP_BUILDS)
def test_schemes_on_the_chips(build, family):
    rig = rig_for(family, build)
    for name, operation in calls_of(family, family.focus):
        check_secrets(rig, name, operation)


@suites
@builds(HOST_BUILDS, QUICK)
def test_hpke_and_the_link_under_valgrind(build, suite):
    machine = exchange_machine(build)
    leaking = [name for name, result, _ in Exchange(machine, suite, 0).steps if result.errors]
    assert not leaking, machine.log()


@suites
@builds(CHIP_BUILDS, QUICK)
def test_hpke_and_the_link_on_the_chips(build, suite):
    machine = exchange_machine(build)
    watch = {"path": True, "addresses": hides_addresses(machine)}
    first, second = (Exchange(machine, suite, seed, **watch) for seed in (0, 1))
    for (name, one, left), (_, other, _) in zip(first.steps, second.steps, strict=True):
        assert machine.divergence(one, other) is None, name
        assert one.cycles == other.cycles, name
        assert find_secret(left, first.secrets) is None, name
