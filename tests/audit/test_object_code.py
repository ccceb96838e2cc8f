"""The object code holds no division, outside call or branch of the compiler's own, but those listed."""

import re

import pytest

import lab
from audit.object_code import DIVISION, PROCESSORS, ObjectCode

# Their time depends on lengths and alignment at most.
HARMLESS = {
    *("memcpy", "memcpy_P", "memmove", "memset", "getentropy"),
    *("_GLOBAL_OFFSET_TABLE_", "__stack_chk_fail", "__trampolines_start"),
    "__bswapsi2",
    *("__mulsi3", "__muluhisi3", "__umulhisi3"),  # unsigned products on an AVR with MUL
}

# What else a file may use, on values that are public.
PUBLIC_USES = {
    "board_avr.c": ["eeprom_read_block", "eeprom_write_byte", "__heap_start", "__brkval"],
    "hpke.c": ["__lshrdi3"],  # a message's number
    "link.c": ["memcmp"],  # the device's id
    "mlkem.c": ["memcmp"],  # the hash of the public key
    "mlkem_prepared.c": ["memcmp"],  # the same
    "ntru_call.c": ["memcmp"],  # a key's set identifier
    "poly1305_avx2.c": ["division"],  # of limb numbers, at -Os
    "store.c": ["memcmp"],  # the numbers of sessions
}

# A statement that holds one of these may branch.
PUBLIC_BRANCHES = [
    # On the chip, the set and sizes.
    *(
        "eeprom_busy_wait()",
        "wattle_hpke_mode(",
        "wattle_ntru_product_form(",
        "wattle_mlkem_piece(",
        "store->len <",
        "words = p / SNTRUP_BITS + 1;",
        "int wattle_prepared_check_header(",
    ),
    # On counters.
    *("link->since_enc <", "record->silence >=", "<= reach;", "return x > y;", "= place(nonce, key,"),
    # On how much of a public stream has been taken.
    "uint8_t take = (uint8_t)(MLKEM_PART_N",
    # Copies of a fixed length, which become loops.
    *("scratch->record = *seen;", "x[i] = wattle_load64_le(", "s->point.entry = s->teeth[tooth];"),
    # The test of the loop around them, which avr-gcc files under its last statement.
    *("digits[i] = (uint16_t)(1 + (x.nonzero", "words[i / SNTRUP_BITS].negative |="),
]

# avr-gcc branches for every comparison, and files some branches under a nearby `return` or brace. The audit's
# equal traces show that none of these is on a secret.
USUAL_ON_AVR = re.compile(r"^return\b|^}$| (==|!=|<|<=|>|>=) ")


def findings(processor, flags, source):
    code = ObjectCode(processor, flags, source)
    uses = code.outside_uses() - HARMLESS - set(PUBLIC_USES.get(source.name, ()))
    if processor == "x86-64":  # valgrind runs that very code, so it sees the added branches too
        return uses
    branches = {each for each in code.added_branches() if not any(map(each.count, PUBLIC_BRANCHES))}
    return uses | {each for each in branches if not (processor == "avr" and USUAL_ON_AVR.search(each))}


def builds():
    for processor in PROCESSORS:
        yield pytest.param(processor, "", marks=pytest.mark.wide, id=f"{processor}--O2")
        yield pytest.param(processor, "-Os", marks=pytest.mark.slow)
    for processor in ("avr", "cortex-m0"):
        yield pytest.param(processor, "-Os -DWATTLE_SMALL=1", marks=pytest.mark.slow)


@pytest.mark.parametrize(("processor", "flags"), list(builds()))
def test_nothing_outside_the_lists(processor, flags):
    unlisted = [
        f"{source.name}: {each}"
        for source in lab.build.library_sources()
        if source.suffix == ".c"
        for each in sorted(findings(processor, flags.split(), source))
    ]
    assert not unlisted, "\n".join(["Mend these, or list them if their operands are public:", *unlisted])


def planted(processor, *lines):
    return findings(processor, (), lab.c_source("\n".join(["#include <stdint.h>", *lines])))


@pytest.mark.parametrize("processor", PROCESSORS)
def test_a_planted_division_and_comparison_are_found(processor):
    function = "int planted(const char *a, const char *b, size_t n) { return memcmp(a, b, n) % (int)n; }"
    assert planted(processor, "#include <string.h>", function) == {DIVISION, "memcmp"}


@pytest.mark.parametrize(
    ("processor", "function"),
    [
        ("cortex-m4", "unsigned planted(unsigned a, unsigned b) { return a > 9 ? a / b : a + 1; }"),
        ("x86-64", "float planted(float a, float b) { return a / b; }"),
    ],
    ids=["conditional", "floating"],
)
def test_other_forms_of_division_are_found(processor, function):
    assert planted(processor, function) == {DIVISION}


@pytest.mark.parametrize(
    ("processor", "statement"),
    [
        ("xtensa", "sum += *words++;"),
        ("xtensa", "sum ^= ((uint64_t)(uint32_t)sum - (uint32_t)*words++) >> 32;"),
        ("rv32", "sum ^= -(uint64_t)(sum < *words++);"),
        ("cortex-m0", "sum ^= -(uint64_t)(sum < *words++);"),
        ("avr", "sum ^= (uint16_t)((int16_t)*words++ / 4);"),
    ],
)
def test_a_branch_that_the_compiler_adds_is_found_and_the_loop_s_own_is_not(processor, statement):
    head = ["uint64_t planted(const uint64_t *words, uint8_t n, uint64_t sum)", "{", "while (n--) {"]
    assert planted(processor, *head, statement, "}", "return sum;", "}") == {statement}
