"""Secrets steer nothing that can be seen from outside, and stay nowhere."""

import lab
from lab.scheme import DECRYPT_STREAM, ERR_DECRYPT, OK
from schemes.harness import (
    CHIPS,
    LARGE_CHIPS,
    OTHER_CORTEX,
    SMALL_CHIPS,
    Build,
    beyond_the_main_set,
    check_secrets,
    every,
    plain,
    rig_for,
    timing_leak,
    valgrind_errors,
)

ARDUINO = Build("atmega1284", lab.ARDUINO_FLAGS)
SIMULATED = [*CHIPS, *SMALL_CHIPS, ARDUINO, *LARGE_CHIPS, *OTHER_CORTEX]


def too_slow(family, name, operation, build):
    target = build.target if isinstance(build, Build) else build
    if target in LARGE_CHIPS + OTHER_CORTEX:
        return beyond_the_main_set(family, name, operation, target)
    second_choice = plain(name) != family.focus[0] and (operation == "keygen" or build not in CHIPS)
    return second_choice or family.slow(name, operation, lab.TARGETS[target].chip)


@every(SIMULATED, focus=3, slow=too_slow)
def test_no_secret_steers_cycles_trace_or_callbacks_or_stays_on_the_stack(family, build, name, operation):
    check_secrets(rig_for(family, build), name, operation)


@every(["host"], ["stream", DECRYPT_STREAM], focus=3)
def test_callbacks_on_the_host_are_the_same_for_all_secrets(family, build, name, operation):
    assert timing_leak(rig_for(family, build), name, operation) is None


@every(["valgrind", Build("valgrind", lab.PORTABLE_FLAGS)], focus=3)
def test_valgrind_finds_no_branch_or_address_on_a_secret(family, build, name, operation):
    rig = rig_for(family, build)
    cases = [case for case in family.cases(name, operation) if case.error in (OK, ERR_DECRYPT)]
    errors = sum(valgrind_errors(rig, operation, case) for case in (cases[0], cases[-1]))
    assert (errors == 0) == family.constant_time(name, operation), rig.machine.log()
