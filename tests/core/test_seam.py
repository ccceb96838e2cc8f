"""Portable code asks for traits and kernels, and the flags reach all that they should."""

import re

import pytest

import lab
from families import all_families
from lab.scheme import roots_for

SOURCES = lab.ROOT / "src" / "wattle"
PROCESSOR = re.compile(
    r"\b(__AVR|__arm|__ARM|__thumb|__x86|__riscv|WATTLE_(AVR|ARMV\d|AVX2|RV32|CPU_))|arch/"
)


def test_only_the_back_ends_the_core_and_the_boards_name_a_processor():
    portable = [
        path
        for path in SOURCES.glob("*/*.[ch]")
        if path.parent.name not in ("arch", "core", "boards", "arduino")
    ]
    code = {path.name: re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.S) for path in portable}
    assert len(code) > 50
    assert [name for name, text in code.items() if PROCESSOR.search(text)] == []


def test_each_listed_kernel_has_a_twin_that_asks_for_it():
    listed = {
        name
        for path in SOURCES.glob("arch/*/*_kernels.h")
        for name in re.findall(r"(wattle_\w+)_KERNEL", path.read_text())
    }
    asked = {
        name
        for path in SOURCES.glob("*/*.[ch]")
        for name in re.findall(r"NEEDS_TWIN\((\w+)", path.read_text())
    }
    assert len(listed) > 50
    assert listed - asked == set()


@pytest.mark.parametrize(
    ("target", "small"),
    [("atmega328p", 1), ("atmega328p-fast", 0), ("atmega1284", 0), ("atmega2560", 0), ("cortex-m0", 0)],
)
def test_the_small_build_is_the_default_up_to_32_kb_of_avr_flash(target, small):
    assert lab.build.evaluate(lab.TARGETS[target], (), ["WATTLE_SMALL"], ["wattle.h"]) == [small]


@pytest.mark.wide
def test_no_kernel_that_indexes_by_a_secret_survives_the_switch():
    def linked(*flags):
        roots = roots_for([family.focus[0] for family in all_families()])
        return set(lab.build.link(lab.TARGETS["cortex-m0"], roots, flags).symbols)

    indexing = {
        "wattle_ntru_gather",
        "wattle_ntru_advance",
        "wattle_sntrup_add_rows",
        "wattle_sntrup_distribute",
    }
    assert indexing <= linked()
    assert not indexing & linked("-DWATTLE_SECRET_INDEXING=0")


@pytest.mark.wide
@pytest.mark.parametrize(
    "chip",
    ["atmega328p", *(pytest.param(chip, marks=pytest.mark.slow) for chip in ("atmega1284", "at90usb162"))],
)
def test_the_portable_c_compiles_with_clang_for_avr(chip):
    flags = ("--target=avr", f"-mmcu={chip}", "-isystem/usr/lib/avr/include", *lab.PORTABLE_FLAGS)
    for source in lab.build.library_sources():
        if source.suffix == ".c":
            assert lab.build.compile_file("clang-19", flags, source).stat().st_size > 0
