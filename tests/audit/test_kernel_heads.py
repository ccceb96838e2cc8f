"""Each assembly routine keeps to the stack and the registers that its head states.

The routines are watched inside real operations, which are interrupted after every instruction.
"""

import random
import re
from typing import NamedTuple

import pytest

import lab
from audit import test_node
from audit.exchange import SUITES, Exchange, machine_for
from families import all_families
from lab import symmetric
from lab.cache import run_tool
from lab.machines import SIMULATED_MACHINES
from lab.scheme import roots_for
from schemes.harness import (
    CHIPS,
    LARGE_CHIPS,
    OTHER_CORTEX,
    SMALL_CHIPS,
    Build,
    beyond_the_main_set,
    calls_of,
    rig_for,
)


def named(text):
    """The registers in a text such as "r0-r3, r12, s0-s15"."""
    spans = re.findall(r"\b([rsat])(\d+)(?:-\1(\d+))?", text)
    return {f"{bank}{n}" for bank, low, high in spans for n in range(int(low), int(high or low) + 1)}


class Convention(NamedTuple):
    folders: tuple
    scratch: set  # what a head without a Clobbers line may change
    result: set
    ignored: set


CONVENTIONS = {
    "avr": Convention(("avr",), named("r0, r18-r27, r30, r31"), named("r22-r25"), set()),
    "cortex-m": Convention(("armv6m", "armv7m"), named("r0-r3, r12, s0-s15"), {"r0"}, {"lr"}),
    "rv32": Convention(("rv32",), named("a0-a7, t0-t6"), {"a0"}, {"ra"}),
}
EVERY_CHIP = CHIPS + SMALL_CHIPS + LARGE_CHIPS + OTHER_CORTEX


class Head(NamedTuple):
    stack: int
    registers: set


def read_heads(text, convention, small=False):
    """By a pattern for the routines' names, in which <q> stands for any text and [x] for an option."""
    heads = {}
    for comment in re.findall(r"/\*.*?\*/", text, re.DOTALL):
        if stack := re.search(r"\* Stack +(\d*)", comment):
            if small:
                stack = re.search(r"\* Small +(\d+) bytes", comment) or stack
            prototypes = re.split(r"\* Does\b", comment)[0]
            registers = convention.scratch
            if clobbers := re.search(r"\* Clobbers +(.*)", comment):
                registers = named(clobbers[1].split(". ")[0])
            if not prototypes.startswith("/* void"):
                registers = registers | convention.result
            for name in re.findall(r"wattle_[\w<>\[\]]+", prototypes):
                pattern = re.sub(r"<\w+>", r"\\w+", name).replace("[", "(").replace("]", ")?")
                heads[pattern] = Head(int(stack[1] or 0), registers | convention.ignored)
    return heads


def head_of(heads, name):
    return heads.get(name) or next((head for each, head in heads.items() if re.fullmatch(each, name)), None)


def broken_promises(chip, heads, results):
    found, names = set(), SIMULATED_MACHINES[lab.TARGETS[chip].kind].register_names
    for result in results:
        for name, footprint in result.footprints.items():
            head = head_of(heads, name)
            if head and footprint.stack > head.stack:
                found.add(f"{name} takes {footprint.stack} bytes of stack, not {head.stack}")
            changed = [names[number] for number in sorted(footprint.registers)]
            if head and (extra := [each for each in changed if each not in head.registers]):
                found.add(f"{name} also changes {', '.join(extra)}")
    return sorted(found)


def kernels(chip):
    """The head of each global routine that a build takes from its back end, or None. One in the routine's own
    file comes first, since a small kernel has the name of the fast one."""
    target = lab.TARGETS[chip]
    convention, found = CONVENTIONS[target.kind], {}
    for folder in (lab.ROOT / "src" / "wattle" / "arch" / name for name in convention.folders):
        heads = read_heads("".join(path.read_text() for path in sorted(folder.iterdir())), convention)
        for path in folder.glob("*.S"):
            compiled = lab.build.compile_file(target.compiler, target.flags, path)
            own = read_heads(path.read_text(), convention, chip in SMALL_CHIPS)
            for name in re.findall(r"FUNC +GLOBAL +\w+ +\d+ (\w+)", run_tool(["readelf", "-sW", compiled])):
                found[name] = head_of(own, name) or head_of(heads, name)
    return found


def reachable(chip):
    """The larger chips also assemble routines that their C never calls, as those that index by secrets."""
    if chip in CHIPS + SMALL_CHIPS:
        return set(kernels(chip))
    roots = roots_for([name for family in all_families() for name in family.sets])
    return kernels(chip).keys() & lab.build.link(lab.TARGETS[chip], roots).symbols.keys()


def watched_calls(build, *, whole):
    options = {"profile": True, "interrupts": True}
    for family in all_families():
        rig = rig_for(family, build)
        for name, operation in calls_of(family, family.sets if whole else family.focus[:1]):
            if operation == "keygen" and not (whole and name in family.focus):
                continue
            if (
                build.target in LARGE_CHIPS
                and not whole
                and beyond_the_main_set(family, name, operation, build.target)
            ):
                continue
            with rig.machine.scope():
                call = rig.call(operation, family.good_case(name, operation))
                yield call.run(**options)
                assert call.completed() == call.case
    if whole:
        yield from (
            result for _, result, _ in test_node.Life(test_node.machine_for(build), 0, **options).steps
        )
    machine = lab.machine(build.target, ["wattle_ascon_permute"], flags=build.flags)
    yield symmetric.ascon_permute(machine, random.Random(0).randbytes, 8, **options)
    machine = machine_for(build)
    for suite in SUITES[: None if whole else 1]:
        yield from (result for _, result, _ in Exchange(machine, suite, 0, **options).steps)


@pytest.mark.parametrize("chip", EVERY_CHIP)
def test_every_routine_has_a_head(chip):
    heads = kernels(chip)
    assert "wattle_wipe" in heads
    assert [name for name, head in heads.items() if head is None] == []


@pytest.mark.parametrize(
    "chip", [*CHIPS, *(pytest.param(chip, marks=pytest.mark.wide) for chip in SMALL_CHIPS + LARGE_CHIPS)]
)
def test_the_routines_of_the_main_sets_keep_to_their_heads(chip):
    broken = broken_promises(chip, kernels(chip), watched_calls(Build(chip), whole=False))
    assert not broken, "\n".join(broken)


@pytest.mark.slow
@pytest.mark.parametrize("chip", EVERY_CHIP)
def test_every_routine_is_seen_to_keep_to_its_head(chip):
    # A routine that is entered by a jump has no frame of its own to watch.
    results = list(watched_calls(Build(chip, ("-fno-optimize-sibling-calls",)), whole=True))
    broken = broken_promises(chip, kernels(chip), results)
    assert not broken, "\n".join(broken)
    unseen = sorted(reachable(chip).difference(*(result.profile for result in results)))
    # The small build samples ML-KEM's noise into nibbles instead.
    assert unseen == (["wattle_mlkem_noise2", "wattle_mlkem_noise3"] if chip in SMALL_CHIPS else [])


PLANTED = """
#include "wattle/arch/kernel.inc"
/* void wattle_planted<n>(void)
 *
 * Does       more than it says.
 * Clobbers   r0-r2, s0, a0-a2, flags.
 * Stack      2 bytes.
 */
routine wattle_planted1
#ifdef __AVR__
    save 2, 3, 4
    restore 2, 3, 4
    com r26
    ret
#elif defined(__riscv)
    addi sp, sp, -16
    addi sp, sp, 16
    not t3, t3
    ret
#else
    push {r4}
    pop {r4}
    mvns r3, r3
#ifdef __ARM_FP
    vmov s0, s1, r3, r3
#endif
    bx lr
#endif
end_routine wattle_planted1
"""


@pytest.mark.parametrize(
    ("chip", "stack", "register"),
    [("atmega1284", 3, "r26"), ("cortex-m0", 4, "r3"), ("cortex-m4", 4, "r3, s1"), ("rv32imc", 16, "t3")],
)
def test_a_planted_routine_is_caught(chip, stack, register):
    caller = lab.c_source("void wattle_planted1(void); int caller(void) { wattle_planted1(); return 0; }")
    machine = lab.machine(chip, ["caller"], extra_sources=[caller, lab.asm_source(PLANTED)])
    heads = read_heads(PLANTED, CONVENTIONS[machine.target.kind])
    assert broken_promises(chip, heads, [machine.call("caller", profile=True)]) == [
        f"wattle_planted1 also changes {register}",
        f"wattle_planted1 takes {stack} bytes of stack, not 2",
    ]
