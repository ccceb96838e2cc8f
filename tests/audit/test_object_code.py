"""The object code holds no division and no call outside the library but those listed here."""

import re

import pytest

import lab
from lab.cache import run_tool

# Their time depends on lengths and alignment at most.
HARMLESS = {
    *("memcpy", "memcpy_P", "memmove", "memset", "getentropy"),
    *("_GLOBAL_OFFSET_TABLE_", "__stack_chk_fail", "__trampolines_start"),
    "__bswapsi2",
    *("__mulsi3", "__muluhisi3", "__umulhisi3"),  # unsigned products on an AVR with MUL
}

# What else a file may use, on values that are public.
PUBLIC_USES = {
    "hpke.c": ["__lshrdi3"],  # a message's number
    "mlkem.c": ["memcmp"],  # the hash of the public key
    "ntru_job.c": ["memcmp"],  # a key's set identifier
    "poly1305_avx2.c": ["division"],  # of limb numbers, at -Os
}

DIVISION = "division"


def outside_uses(target, compiled):
    """Divisions, by instruction or by routine, and the names of other symbols from outside."""
    tools = target.compiler.removesuffix("gcc")
    undefined = re.findall(r" U (\S+)", run_tool([f"{tools}nm", "--undefined-only", compiled]))
    uses = {DIVISION if re.search("div|mod", name) else name for name in undefined if "wattle_" not in name}
    # Also idivl, udivhi, divsd and vdiv.f32.
    if target.kind != "avr" and re.search(r"\t[a-z]*div", run_tool([f"{tools}objdump", "-d", compiled])):
        uses.add(DIVISION)
    return uses - HARMLESS


def uses_of(target_name, flags, source):
    target = lab.TARGETS[target_name]
    return outside_uses(target, lab.build.compile_file(target.compiler, (*target.flags, *flags), source))


TARGETS = ["host", "atmega1284", "cortex-m0", "cortex-m4"]


@pytest.mark.parametrize("flags", [(), pytest.param(("-Os",), marks=pytest.mark.slow)], ids=["-O2", "-Os"])
@pytest.mark.parametrize("target", TARGETS)
def test_nothing_outside_the_lists(target, flags):
    found = {
        source.name: uses_of(target, flags, source) - set(PUBLIC_USES.get(source.name, ()))
        for source in lab.build.library_sources()
    }
    unlisted = {name: uses for name, uses in found.items() if uses}
    assert not unlisted, str(unlisted)


@pytest.mark.parametrize("target", TARGETS)
def test_a_planted_division_and_comparison_are_found(target):
    source = lab.c_source(
        "#include <string.h>\n"
        "int planted(const char *a, const char *b, size_t n) { return memcmp(a, b, n) % (int)n; }"
    )
    assert uses_of(target, (), source) == {DIVISION, "memcmp"}


@pytest.mark.parametrize(
    ("target", "function"),
    [
        ("cortex-m4", "unsigned planted(unsigned a, unsigned b) { return a > 9 ? a / b : a + 1; }"),
        ("host", "float planted(float a, float b) { return a / b; }"),
    ],
    ids=["conditional", "floating"],
)
def test_other_forms_of_division_are_found(target, function):
    assert uses_of(target, (), lab.c_source(function)) == {DIVISION}
