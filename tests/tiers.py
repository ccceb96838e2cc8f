"""Which tests run when. A pytest plug-in, for tests/ and rtl/bench alike.

quick  `make test`: about five minutes on two cores, from a fresh clone
wide   CI adds these: those with the marker, and those that a rule below finds
slow   `make test-all` adds those with the marker or a rule
"""

import re

import pytest

# Each rule is a file or folder, and a pattern to search for in what follows it in a test's id. Most of a
# first run is compiling, so a target or a set of flags is saved only if it leaves the quick tier everywhere.
WIDE = [
    # More targets, compilers and flags.
    ("tests/", r"\[.*(big-endian|microbit|avr-nomul|atmega2560|-clang|DWATTLE_PORTABLE)"),
    ("tests/", r"\[.*(cortex-m[34]|mps2|rv32imc|riscv32)"),
    ("tests/", r"\[.*(asan-small|cortex-m0-small|atmega328p-fast|host-indexing|\+portable|\+arduino)"),
    ("tests/audit/test_object_code.py", r"nothing_outside_the_lists"),
    ("tests/fuzz/test_c_parsers.py", r"keys_and_ciphertexts|the_store"),
    ("tests/harness/test_cycle_models.py", r"a_chip_without_a_multiplier|a_three_byte_program_counter"),
    ("tests/harness/test_machines.py", r"a_call_that_the_monitor_cannot_make"),
    ("tests/manual/test_sensor_pages.py", r"both_kinds_of_link"),
    ("tests/mlkem/test_mlkem.py", r"fresh_keys_and_damaged_ciphertexts"),
    ("tests/sym/test_ciphers.py", r"beyond_64_kb"),
    ("tests/schemes/test_secrets.py", r"-flto-|-small-(?!mlkem768-stream)"),
    ("tests/schemes/test_vectors.py", r"other_builds|tables_beyond_64_kb"),
    # More sets. On the host every set runs every vector in the quick tier.
    (
        "tests/schemes/",
        r"-(atmega1284|cortex-m0)[\w-]*-(?!mlkem768|ees443ep1|ees743ep1|rlwe256|sntrup653)\w+-\w+\]",
    ),
    ("tests/schemes/", r"-atmega1284(-small)?-sntrup653-keygen"),
    ("tests/schemes/", r"-asan-indexing-xwing"),
    ("tests/rlwe/test_rlwe.py", r"\[rlwe512|messages_fail_as_often"),
    ("tests/sntrup/test_sntrup_steps.py", r"\[.*(857|953|1013)"),
    ("tests/sntrup/test_sntrup_kem.py", r"any_key_and_ciphertext.*asan"),
    ("tests/rlwe/test_rlwe_kernels.py", r"q12289"),
    ("tests/schemes/", r"-(asan|host-portable)[\w-]*-(?!ees443ep1|ees743ep1|ees1499ep1)ees\w+-\w+\]"),
    ("tests/ntru/test_ntru_sves.py", r"each_budget_is_the_least"),
    # More ways to build and install, each of which compiles the whole library again.
    ("tests/package/test_installation.py", r"wheel|git_url|subdirectory"),
    ("tests/link/test_arduino.py", r"every_example_compiles|a_missing_radio|mlkem1024|a_wrong_last_byte"),
    ("tests/manual/test_c_pages.py", r"installing_the_library"),
    ("tests/manual/test_firmware_page.py", r"the_cortex_m0_project|the_cmake_lines|the_makefile"),
    ("tests/manual/test_tutorial.py", r"::test_the_tutorial"),
    # The lab's own commands and reports.
    ("tests/manual/test_lab_pages.py", r"the_command_succeeds|a_topic"),
    ("tests/harness/test_studies.py", r""),
    # More shapes of the FPGA core, each of which is a model to compile.
    ("rtl/bench/", r"\[(fast-|small-ees1499ep1)"),
    ("rtl/bench/test_protocol.py", r"erasing"),
    ("rtl/bench/test_rare_paths.py", r"exactly_at_the_limits"),
    ("rtl/bench/test_shapes.py", r"the_vectors"),
]

# X-Wing takes several times ML-KEM's cycles, so on the simulated chips CI runs a choice of its tests.
_XWING_ON_A_CHIP = r"\[xwing-(atmega|avr|cortex|rv32)"
_XWING_IN_CI = "|".join(
    [
        r"test_every_vector\[xwing-(atmega1284|cortex-m[04])-xwing(-keygen|-encrypt|-decrypt|_prepared-stream)",
        r"test_every_vector\[xwing-(cortex-m3|rv32imc)-xwing-encrypt",
        r"test_with_an_interrupt\w+\[xwing-(atmega1284|atmega1284-small|cortex-m[04])-xwing-stream",
        r"test_no_secret\w+\[xwing-(atmega1284|cortex-m[04])-xwing-stream",
        r"test_(macros|tables_beyond|a_misaligned)",
    ]
)
SLOW = [
    ("tests/schemes/", rf"::(?!{_XWING_IN_CI})\w+{_XWING_ON_A_CHIP}"),
]


def _as_pattern(rules):
    return re.compile("|".join(f"{re.escape(place)}.*?(?:{pattern})" for place, pattern in rules))


def pytest_addoption(parser):
    parser.addoption("--wide", action="store_true", help="also run the wide tests")
    parser.addoption("--slow", action="store_true", help="also run the wide and the slow tests")


def _tiers_left_out(config):
    """A tier runs if its option or a later one's is given, or if -m names it. Given vectors run wide."""
    if config.getoption("--slow") or "slow" in config.getoption("-m"):
        return set()
    vectors = config.getoption("--vectors", None) or config.getoption("--rtl-vectors", None)
    if config.getoption("--wide") or "wide" in config.getoption("-m") or vectors:
        return {"slow"}
    return {"slow", "wide"}


@pytest.hookimpl(tryfirst=True)  # before -m looks at the markers
def pytest_collection_modifyitems(config, items):
    for tier, pattern in (("wide", _as_pattern(WIDE)), ("slow", _as_pattern(SLOW))):
        for item in items:
            if pattern.match(item.nodeid):
                item.add_marker(tier)
    left_out = _tiers_left_out(config)
    dropped = {item for item in items if any(mark.name in left_out for mark in item.iter_markers())}
    config.hook.pytest_deselected(items=list(dropped))
    items[:] = [item for item in items if item not in dropped]
