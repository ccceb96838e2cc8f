"""Each adapter keeps the journal on a model of its chip, across power cuts, and refuses what it should.

The models were written from the same documents as the adapters, so they cannot find a misread register.
"""

import subprocess

import pytest
from cores.table import STAND_IN

import lab
from lab import build, cache

HERE = lab.ROOT / "tests" / "boards"
SOURCE = lab.ROOT / "src" / "wattle"
SHARED = ("tests/storage/medium.c", "src/wattle/storage/journal.c")
SHARED += tuple(f"src/wattle/core/{name}.c" for name in ("callback", "crc32", "wipe"))
ESP8266 = "-DARDUINO_ARCH_ESP8266 -Wl,--defsym=_FS_start="
STM32_GENERATOR = "stm32_generator stm32_noise"
ATMEGA4809 = f"-D__AVR_DEVICE_NAME__=atmega4809 -I{STAND_IN}/atmega4809 -I{HERE}/models/avr-libc"

# The adapter's files, its model's and the flags.
CHIPS = {
    "atmega4809": ("avr avr0_noise", "atmega4809", ATMEGA4809),
    "nrf51": ("nrf5", "nrf5", "-DNRF51"),
    "nrf52": ("nrf5", "nrf5", "-DNRF52833_XXAA -DS132"),
    "samd21": ("samd21", "samd21", "-D__SAMD21G18A__"),
    "rp2040": ("rp2040", "rp2040", "-DPICO_RP2040 -DLIB_PICO_FLASH -DPICO_FLASH_SIZE_BYTES=0x200000"),
    "esp32-nvs": ("esp32", "esp32", "-DESP_PLATFORM"),
    "esp32-partition": ("esp32", "esp32", "-DESP_PLATFORM -DPARTITION"),
    "stm32l0": ("stm32_eeprom", "stm32l0", "-DSTM32L072xx"),
    "stm32g0": ("stm32_flash", "stm32_flash", "-DSTM32G071xx"),
    "stm32l432": ("stm32_flash", "stm32_flash", "-DSTM32L432xx"),
    "stm32l476": ("stm32_flash", "stm32_flash", "-DSTM32L476xx"),
    "esp8266": ("esp8266", "esp8266", f"{ESP8266}0x40400000"),
    "uno-r4": ("ra4m1", "ra4m1", "-DARDUINO_UNOR4_MINIMA"),
}
GENERATORS = {
    f"{part}-generator": (STM32_GENERATOR, "stm32_generator", f"-D{part.upper()}xx")
    for part in ("stm32l072", "stm32g081", "stm32l432", "stm32l476", "stm32l496")
}


def run(folder, adapters, model, flags, change=None):
    """`change` is some text of the adapter, and what to put in its place."""
    sources = [SOURCE / "boards" / f"board_{name}.c" for name in adapters.split()]
    if change:
        texts = {folder / source.name: source.read_text() for source in sources}
        assert change[0] in "".join(texts.values()), f"{adapters} has changed: mend this fault's entry"
        for copy, text in texts.items():
            copy.write_text(text.replace(*change))
        sources = [*texts]
    shared = [build.compile_file("gcc", lab.TARGETS["host"].flags, lab.ROOT / each) for each in SHARED]
    command = ["gcc", "-std=c99", "-O1", "-no-pie", "-fno-pie", "-Wall", "-Wextra", "-Wl,--gc-sections"]
    command += ["-ffunction-sections", "-I.", "-Isrc", f"-I{SOURCE}/boards", f"-I{HERE}/sdk"]
    command += ["-include", HERE / "model.h"]
    sources += [HERE / "models" / f"{model}.c"]
    if adapters != STM32_GENERATOR:  # which has no store, and a main of its own
        sources += [HERE / "power_cuts.c"]
    warnings = cache.run_tool([*command, *flags.split(), *sources, *shared, "-o", folder / "model"])
    assert change or not warnings, warnings
    return subprocess.run([folder / "model"], capture_output=True, text=True, timeout=600)


@pytest.mark.parametrize("chip", CHIPS)
def test_no_power_cut_loses_a_record(chip, tmp_path):
    result = run(tmp_path, *CHIPS[chip])
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("chip", GENERATORS)
def test_a_generator_gets_a_clock_that_harms_no_other_and_reports_each_failure(chip, tmp_path):
    result = run(tmp_path, *GENERATORS[chip])
    assert (result.returncode, result.stderr) == (0, "")


def test_an_esp8266_whose_updates_would_reach_the_store_has_none(tmp_path):
    assert "storage.len == shape.len" in run(tmp_path, "esp8266", "esp8266", f"{ESP8266}0x403ff000").stderr


@pytest.mark.wide
@pytest.mark.parametrize(
    ("chip", "old", "new"),
    [
        ("atmega4809", "NVMCTRL_STATUS & NVMCTRL_EEBUSY_bm", "0"),
        ("atmega4809", "ADC0_INTCTRL = 0;", ""),
        ("stm32l072-generator", "clock_is_in_use() || ", ""),
        ("stm32g081-generator", "& ERRORS ? 0 : word", "& 0 ? 0 : word"),
        ("stm32l476-generator", "ready = on << 1", "ready = 0"),
        ("nrf51", "allow(MAY_ERASE)", "allow(MAY_WRITE)"),
        ("nrf51", "end - page", "end"),
        ("samd21", "address / 2", "address"),
        ("samd21", "(void)command(FLUSH_CACHE, address);", ""),
        ("rp2040", "change->address - FLASH_START", "change->address"),
        ("esp32-nvs", "nvs_commit(handle)", "ESP_OK"),
        ("esp32-nvs", "bootloader_random_enable();", ""),
        ("stm32l0", "| FIXED_TIME", ""),
        ("stm32g0", "{read_guarded,", "{mapped_read,"),
        ("stm32l476", "/ PAGE_BYTES)", "/ PAGE_BYTES % 256)"),
        ("esp8266", "size_bits < 21", "size_bits < 20"),
        ("uno-r4", "(void)R_FLASH_LP_Close(&driver);", ""),
    ],
)
def test_a_model_notices_a_planted_fault(chip, old, new, tmp_path):
    assert "broken" in run(tmp_path, *(CHIPS | GENERATORS)[chip], change=(old, new)).stderr
