"""Known answers, on every target and in every way of building."""

import pytest

import lab
from lab.scheme import ERR_FLASH
from schemes.harness import (
    CHIPS,
    LARGE_CHIPS,
    OTHER_CORTEX,
    SMALL_CHIPS,
    Build,
    beyond_the_main_set,
    check_case,
    check_failure,
    every,
    plain,
    rig_for,
)

HOSTS = ("host", "host-portable", "asan", "asan-indexing", "asan-small", "big-endian")
UNDER_QEMU = ("mps2-an386", "mps2-an386-indexing", "qemu-riscv32")
SIMULATED = CHIPS + SMALL_CHIPS + LARGE_CHIPS + OTHER_CORTEX

# 70 KB of the program's own constants, which push the code and plain PROGMEM beyond a 16-bit address.
CROWDED = Build("atmega2560", (), ("tests/schemes/ballast.c",), ("ballast_a", "ballast_b", "ballast_c"))
OTHER_BUILDS = (
    Build("atmega1284", ("-O0",)),
    Build("atmega1284", ("-Os",)),
    Build("atmega1284", lab.ARDUINO_FLAGS),
    Build("avr-nomul"),
    CROWDED,
    Build("cortex-m0", lab.ARDUINO_FLAGS),
    Build("microbit"),
    Build("cortex-m0", ("-DWATTLE_SECRET_INDEXING=0",)),
    Build("atmega1284", lab.SMALL_FLAGS),
)


def too_slow(family, name, operation, target):
    if target in LARGE_CHIPS + OTHER_CORTEX:
        return beyond_the_main_set(family, name, operation, target)
    if target in UNDER_QEMU[1:] and plain(name) not in family.focus:
        return True
    if target in SMALL_CHIPS and plain(name) != family.focus[0]:
        return True
    if (target == "asan-small" or (name != plain(name) and target != "host")) and plain(
        name
    ) not in family.focus:
        return True
    target = lab.TARGETS[target].chip
    chip_keygen = target in CHIPS and operation == "keygen" and name not in family.focus
    return chip_keygen or family.slow(name, operation, target)


def too_slow_for_all_vectors(family, name, operation, target):
    """In CI, QEMU runs the larger chips' builds in place of their simulators."""
    repeated = target in LARGE_CHIPS + OTHER_CORTEX and (target, family.name) != ("cortex-m3", "mlkem")
    return repeated or too_slow(family, name, operation, target)


@every(HOSTS + UNDER_QEMU + SIMULATED, slow=too_slow_for_all_vectors)
def test_every_vector(family, build, name, operation, vector_files):
    cases = family.cases(name, operation, vector_files.get(family.name))
    if vector_files and not (cases and family.name in vector_files):
        pytest.skip("the given files have no such case")
    assert cases
    rig = rig_for(family, build)
    for number, case in enumerate(cases):
        check_case(rig, operation, case, odd=build == "big-endian" or number % 2 == 1)


@pytest.mark.slow
@every(["lx106", "rp2040"])
def test_known_answers_on_the_heavy_emulators(family, build, name, operation):
    """Every vector on the first, and one for each call on the second, which is far slower."""
    cases = family.cases(name, operation) if build == "lx106" else [family.good_case(name, operation)]
    for number, case in enumerate(cases):
        check_case(rig_for(family, build), operation, case, odd=number % 2 == 1)


def slow_build(family, name, operation, build):
    return operation == "keygen" and family.slow(name, operation, "atmega1284") and build.target != "microbit"


@every(OTHER_BUILDS, focus=1, slow=slow_build)
def test_other_builds(family, build, name, operation):
    try:
        check_case(rig_for(family, build), operation, family.good_case(name, operation))
    except lab.DoesNotFit:
        if build.target != "microbit" or name == family.focus[0]:
            raise
        pytest.skip("beyond the board's 16 KB")


@every(SIMULATED, focus=1, slow=too_slow)
def test_with_an_interrupt_after_every_instruction(family, build, name, operation):
    check_case(rig_for(family, build), operation, family.good_case(name, operation), interrupts=True)


@every([Build("atmega2560", ("-Wl,-Ttext=0x10000",))], focus=1)
def test_tables_beyond_64_kb_are_refused(family, build, name, operation):
    rig = rig_for(family, build)
    with rig.machine.scope():
        call = rig.call(operation, family.good_case(name, operation))
        check_failure(call, call.run(), ERR_FLASH)
