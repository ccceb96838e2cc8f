"""The device's promises and traps on models of storage, and that each check fails without its guard."""

import re

import pytest
from node.programs import HERE, program, run

CHECKS = re.findall(r"CHECK\((\w+)\),", (HERE / "promises.c").read_text())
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
        if (check, geometry) != ("worn_slots_are_passed_over", "eeprom-256"):  # it has no slot to spare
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
