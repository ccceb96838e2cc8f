"""The device's promises and traps on models of storage, and that each check fails without its guard."""

import re
from pathlib import Path

import pytest
from node.programs import HERE, program, run

import lab
from lab.sensor import descriptors

CHECKS = re.findall(r"PROMISE\((\w+)\)", "".join(map(Path.read_text, sorted(HERE.glob("promises_*.c")))))
assert len(CHECKS) > 30
QUICK = ["eeprom", "small-pages"]
OTHERS = ["eeprom-384", "stm32l0-eeprom", "stm32l0", "samd21", "rp2040", "stm32l4", "nrf51", "nrf52", "esp32"]
GEOMETRIES = [*QUICK, *OTHERS, "tiny-pages"]


def holds(path, *arguments):
    result = run(path, *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("geometry", QUICK)
@pytest.mark.parametrize("check", CHECKS)
def test_a_promise(check, geometry):
    holds(program("promises"), check, geometry)


@pytest.mark.wide
@pytest.mark.parametrize("geometry", OTHERS)
def test_the_promises_on_other_storage(geometry):
    for check in CHECKS:
        holds(program("promises"), check, geometry)


@pytest.mark.wide
@pytest.mark.parametrize("geometry", ["eeprom-256", "samd21"])
def test_the_promises_under_the_sanitizers(geometry):
    for check in CHECKS:
        if geometry != "eeprom-256" or not check.startswith(("worn_slots", "a_torn_record")):  # no spare slot
            holds(program("promises", "asan"), check, geometry)


def cuts(geometry, stride, second_cuts):
    print(geometry, trials := int(holds(program("power_cuts"), geometry, stride, second_cuts)), "recoveries")
    assert trials > 500


@pytest.mark.parametrize(("geometry", "stride"), [("eeprom", 13), ("small-pages", 29), ("stm32l0", 47)])
def test_some_power_cuts(geometry, stride):
    cuts(geometry, stride, 1)


@pytest.mark.wide
@pytest.mark.parametrize("geometry", GEOMETRIES)
def test_power_cuts_on_every_kind_of_storage(geometry):
    cuts(
        geometry,
        {"rp2040": 211, "nrf52": 211, "esp32": 211, "stm32l4": 101, "nrf51": 53}.get(geometry, 11),
        1,
    )


@pytest.mark.slow
@pytest.mark.parametrize("geometry", GEOMETRIES)
def test_a_power_cut_at_every_byte(geometry):
    cuts(geometry, 1, 1)


@pytest.mark.slow
@pytest.mark.parametrize("geometry", ["eeprom-384", "stm32l0"])
def test_a_second_cut_at_every_byte(geometry):
    cuts(geometry, 59, 1_000_000)


@pytest.mark.wide
def test_the_build_without_paged_flash():
    """As in a sketch for an Uno."""
    flags = ("-DWATTLE_STORAGE_FLASH=0",)
    for check in CHECKS:
        holds(program("promises", flags=flags), check, "eeprom")
    holds(program("power_cuts", flags=flags), "eeprom", 11, 1)
    assert "wattle_node_begin" in run(program("promises", flags=flags), CHECKS[0], "small-pages").stderr


@pytest.mark.parametrize("target", ["atmega328p", "cortex-m0"])
def test_firmware_links_only_what_it_uses(target):
    def linked(*roots):
        return " ".join(lab.build.link(lab.TARGETS[target], roots).symbols)

    calls = ("provision", "cable", "begin", "seal", "poll", "open", "due", "forget")
    plain = [f"wattle_node_{call}" for call in calls]
    kem = ["wattle_node_renew", "wattle_node_announce", *descriptors("mlkem768", "shake256")]
    assert not re.search("mlkem|keccak|hpke|chacha|poly1305|siphash", linked(*plain))
    assert not re.search("chacha|poly1305|siphash", linked(*plain, *kem)) and "keccak" in linked(*kem)
