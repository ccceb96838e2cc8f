"""Under -mno-unaligned-access, a Cortex-M4 that traps every unaligned access gives the known answers."""

import pytest

import lab
from families import all_families
from lab import build as builder
from schemes.harness import Build, Rig, check_case, every, rig_for

FLAG = "-mno-unaligned-access"


def trapping(*flags):
    return Build("mps2-an386", flags, ("tests/boards/trap_unaligned.c",), ("trap_unaligned",))


def check(rig, name, operation):
    rig.machine.call("trap_unaligned")
    check_case(rig, operation, rig.family.good_case(name, operation), odd=True)


def test_the_flag_leaves_out_a_kernel_that_loads_from_any_address():
    target, source = lab.TARGETS["cortex-m4"], lab.ROOT / "src/wattle/arch/armv7m/chacha20_armv7m.S"
    for flags, is_there in (((), True), ((FLAG,), False)):
        compiled = builder.compile_file(target.compiler, (*target.flags, *flags), source)
        assert (b"wattle_chacha20_block" in compiled.read_bytes()) == is_there


@pytest.mark.slow
@every([trapping(FLAG)], focus=1)
def test_no_access_is_unaligned(family, build, name, operation):
    check(rig_for(family, build), name, operation)


@pytest.mark.slow
def test_without_the_flag_the_trap_springs():
    (family,) = (each for each in all_families() if each.name == "mlkem")
    with pytest.raises(lab.Fault, match="hard fault"):
        check(Rig(family, trapping()), "mlkem768", "encrypt")
