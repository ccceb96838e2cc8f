"""Each adapter keeps the journal on a model of its chip, across power cuts, and refuses what it should.

The models were written from the same documents as the adapters, so they cannot find a misread register.
"""

import subprocess

import pytest

import lab
from lab import build, cache

HERE = lab.ROOT / "tests" / "boards"
SOURCE = lab.ROOT / "src" / "wattle"
SHARED = ("tests/storage/medium.c", "src/wattle/storage/journal.c")
SHARED += tuple(f"src/wattle/core/{name}.c" for name in ("callback", "crc32", "wipe"))
ESP8266 = "-DARDUINO_ARCH_ESP8266 -Wl,--defsym=_FS_start="

# The adapter, its model and the flags.
CHIPS = {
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


def run(folder, adapter, model, flags, change=None):
    """`change` is some text of the adapter, and what to put in its place."""
    source = SOURCE / "boards" / f"board_{adapter}.c"
    if change:
        text = source.read_text()
        assert change[0] in text, f"{source.name} has changed: mend this fault's entry"
        source = folder / source.name
        source.write_text(text.replace(*change))
    shared = [build.compile_file("gcc", lab.TARGETS["host"].flags, lab.ROOT / each) for each in SHARED]
    command = ["gcc", "-std=c99", "-O1", "-no-pie", "-fno-pie", "-Wall", "-Wextra", "-Wl,--gc-sections"]
    command += ["-I.", "-Isrc", f"-I{SOURCE}/boards", f"-I{HERE}/sdk", "-include", HERE / "model.h"]
    sources = [source, HERE / "models" / f"{model}.c", HERE / "power_cuts.c"]
    warnings = cache.run_tool([*command, *flags.split(), *sources, *shared, "-o", folder / "model"])
    assert change or not warnings, warnings
    return subprocess.run([folder / "model"], capture_output=True, text=True, timeout=600)


@pytest.mark.parametrize("chip", CHIPS)
def test_no_power_cut_loses_a_record(chip, tmp_path):
    result = run(tmp_path, *CHIPS[chip])
    assert (result.returncode, result.stderr) == (0, "")


def test_an_esp8266_whose_updates_would_reach_the_store_has_none(tmp_path):
    assert "storage.len == shape.len" in run(tmp_path, "esp8266", "esp8266", f"{ESP8266}0x403ff000").stderr


@pytest.mark.wide
@pytest.mark.parametrize(
    ("chip", "old", "new"),
    [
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
    assert "broken" in run(tmp_path, *CHIPS[chip], change=(old, new)).stderr
