"""The headers keep what was released: prototypes, layouts, values, names and the Arduino class."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from lab import ROOT, TARGETS

HERE = Path(__file__).parent
CORE = "/usr/share/arduino/hardware/arduino/avr"
CHECKS = {
    name: [TARGETS[name].compiler, *TARGETS[name].flags, "-std=gnu11", *HERE.glob("*/interface.c")]
    for name in ("host", "atmega328p", "cortex-m0")
} | {
    "arduino": [
        *("avr-g++", "-mmcu=atmega328p", "-std=gnu++11", "-Os", "-DARDUINO=10819", "-DF_CPU=16000000L"),
        *(f"-I{CORE}/cores/arduino", f"-I{CORE}/variants/standard", *HERE.glob("*/arduino.cpp")),
    ]
}


def errors(check, headers):
    done = subprocess.run(
        [*CHECKS[check], f"-I{headers}", "-S", "-o", "-"], capture_output=True, text=True, check=False
    )
    return done.stderr if done.returncode else ""


def planted(folder, pattern, replacement):
    """A copy of the headers, with the pattern replaced in whichever have it."""
    shutil.copytree(ROOT / "src", folder / "src", ignore=shutil.ignore_patterns("*.c", "*.S"))
    changes = 0
    for header in folder.rglob("*.h"):
        text, count = re.subn(pattern, replacement, header.read_text())
        header.write_text(text)
        changes += count
    assert changes, f"no header has {pattern}"
    return folder / "src"


@pytest.mark.parametrize("check", CHECKS)
def test_the_headers_keep_the_release(check):
    assert not (found := errors(check, ROOT / "src")), found


BREAKS = {  # the check, the change, and the name that its error must give
    "parameter": ("host", r"(wattle_wipe\(void \*data,) size_t", r"\1 int", "wattle_wipe"),
    "parameter-on-avr": ("atmega328p", r"(wattle_wipe\(void \*data,) size_t", r"\1 uint64_t", "wattle_wipe"),
    "result": ("host", r"size_t (wattle_ntru_size)", r"int \1", "wattle_ntru_size"),
    "const": ("host", r"(wattle_store_id\()const ", r"\1", "wattle_store_id"),
    "function-gone": ("host", r"wattle_link_repeat\(", "wattle_link_again(", "wattle_link_repeat"),
    "descriptor-gone": ("host", r"wattle_rlwe512;", "wattle_rlwe513;", "wattle_rlwe512"),
    "order": ("cortex-m0", r"(size_t cap;)(.*\s*)(size_t len;)", r"\3\2\1", "wattle_buffer.cap"),
    "member-type": ("host", r"uint16_t repeat_every;", "int16_t repeat_every;", "config.repeat_every"),
    "member-in-padding": ("atmega328p", r"uint16_t repeat_every;", r"\g<0> char more;", "wattle_link_config"),
    "error": ("host", r"WATTLE_ERR_KEY = -2", "WATTLE_ERR_KEY = -20", "WATTLE_ERR_KEY"),
    "enum": ("host", r"WATTLE_STREAM_WORK = 7", "WATTLE_STREAM_WORK = 70", "WATTLE_STREAM_WORK"),
    "bytes": ("host", r"(WATTLE_HPKE_TAG_BYTES) +16", r"\1 12", "WATTLE_HPKE_TAG_BYTES"),
    "work-gone": ("host", r"(WATTLE_SNTRUP761_STREAM_WORK)\b", r"\1_", "WATTLE_SNTRUP761_STREAM_WORK"),
    "method": ("arduino", r"repeatEvery\(uint16_t", "repeatEvery(uint8_t", "repeatEvery"),
    "method-hidden": ("arduino", r"int repeat\(\)", r"private: \g<0>", "repeat"),
    "default-argument": ("arduino", r"(uint32_t timeout_ms) = \w+", r"\1", "provision"),
    "default-frame": ("arduino", r"(size_t FRAME_BYTES) = 50", r"\1 = 51", "default_frame_bytes"),
}


@pytest.mark.parametrize("name", BREAKS)
def test_a_break_is_caught(name, tmp_path):
    check, pattern, replacement, named = BREAKS[name]
    assert named in errors(check, planted(tmp_path, pattern, replacement))


FREEDOMS = {
    "function": ("host", r"WATTLE_API void wattle_wipe\(", r"WATTLE_API int wattle_more(void);\n\g<0>"),
    "error": ("host", r"WATTLE_OK = 0,", r"\g<0> WATTLE_ERR_MORE = -99,"),
    "work-value": ("host", r"#define WATTLE_SNTRUP761_STREAM_WORK ", r"\g<0> 8 + "),
    "internal-macro": ("host", r"WATTLE_HPKE_MAX_\b", "WATTLE_LARGER_"),
    "private-member": ("arduino", r"wattle_link link_;", r"\g<0> private: char more_; protected:"),
}


@pytest.mark.parametrize("name", FREEDOMS)
def test_what_was_not_promised_may_change(name, tmp_path):
    check, pattern, replacement = FREEDOMS[name]
    assert not (found := errors(check, planted(tmp_path, pattern, replacement))), found
