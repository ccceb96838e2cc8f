"""Each check of this folder fires on the fault that it is there to find."""

import pytest

from families.ntru import FAMILY
from schemes.harness import (
    CHIPS,
    Build,
    check_case,
    check_secrets,
    rig_for,
    secret_left_on_stack,
    timing_leak,
    valgrind_errors,
)

NONE, BRANCH, BALANCED_BRANCH, TABLE, COPY_ON_STACK, DERIVED_ON_STACK, COPY_IN_WORKSPACE, WRONG_BYTE = range(
    8
)
TABLE_IN_RAM, LONG_PRODUCT, COPY_IN_FPU = range(8, 11)
WRAPPER = "planted_decrypt"
SET = "ees443ep1"
CASE = FAMILY.good_case(SET, "decrypt")


def planted(target, fault):
    rig = rig_for(FAMILY, Build(target, (), ("tests/schemes/planted.c",), (WRAPPER,)))
    symbols = rig.machine.program.symbols
    symbols["wattle_ntru_decrypt"] = symbols[WRAPPER]
    rig.machine.write(rig.machine.symbol("planted_fault"), rig.machine.encode("int", [fault]))
    return rig


@pytest.mark.parametrize("chip", CHIPS)
def test_the_trace_shows_a_branch_even_if_balanced(chip):
    assert timing_leak(planted(chip, NONE), SET, "decrypt") is None
    for fault in (BRANCH, BALANCED_BRANCH):
        assert "branch at planted_decrypt" in timing_leak(planted(chip, fault), SET, "decrypt")


def test_the_trace_shows_a_table_in_flash_on_cortex_m0():
    assert "flash read at planted_decrypt" in timing_leak(planted("cortex-m0", TABLE), SET, "decrypt")


@pytest.mark.parametrize(
    ("chip", "fault", "what"),
    [
        ("cortex-m4", TABLE_IN_RAM, "RAM address"),
        pytest.param("rv32imc", TABLE_IN_RAM, "RAM address", marks=pytest.mark.slow),
        ("cortex-m3", LONG_PRODUCT, "operand"),
    ],
)
def test_the_trace_shows_what_a_cache_or_an_early_multiplier_would(chip, fault, what):
    assert f"{what} at planted_decrypt" in timing_leak(planted(chip, fault), SET, "decrypt")


@pytest.mark.parametrize("chip", ["cortex-m4"])
def test_a_secret_in_the_fpu_is_found(chip):
    assert secret_left_on_stack(planted(chip, COPY_IN_FPU), SET, "decrypt") == "a secret in s3"


@pytest.mark.parametrize("fault", [NONE, BRANCH, BALANCED_BRANCH, TABLE])
def test_valgrind_shows_a_branch_and_a_table(fault):
    assert (valgrind_errors(planted("valgrind", fault), "decrypt", CASE) > 0) == (fault != NONE)


@pytest.mark.parametrize("chip", CHIPS)
def test_a_secret_on_the_stack_is_found(chip):
    assert "private key" in secret_left_on_stack(planted(chip, COPY_ON_STACK), SET, "decrypt")
    assert "depend on secrets" in secret_left_on_stack(planted(chip, DERIVED_ON_STACK), SET, "decrypt")


@pytest.mark.parametrize(("fault", "message"), [(BRANCH, "branch at"), (DERIVED_ON_STACK, "on secrets")])
def test_both_checks_fire_on_shared_runs(fault, message):
    with pytest.raises(AssertionError, match=message):
        check_secrets(planted("cortex-m0", fault), SET, "decrypt")


@pytest.mark.parametrize(("fault", "message"), [(COPY_IN_WORKSPACE, "not wiped"), (WRONG_BYTE, "message of")])
def test_the_vector_runner_sees_a_dirty_workspace_and_a_wrong_byte(fault, message):
    with pytest.raises(AssertionError, match=message):
        check_case(planted("host", fault), "decrypt", CASE)
