"""Every target offers the same calls, and the build cache never serves a stale file."""

import functools
import re
import subprocess
import sys

import pytest

import lab
from lab.scheme import ERR_IO, ERR_RNG

ROOTS = ["weigh", "relay", "call_with_six", "outer", "wattle_wipe", "wattle_flash_read"]


@functools.cache
def machine(target):
    return lab.machine(target, ROOTS, extra_sources=["tests/harness/probes.c"])


def tiered(target):
    """Slow are those that differ from another in flags alone, or need the emulators of `make test-all`."""
    slow = target in ("lx106", "rp2040") or re.search("m4-|m3|an386-", target)
    return pytest.param(target, marks=[pytest.mark.slow] if slow else [])


@pytest.fixture(params=map(tiered, lab.TARGETS))
def m(request):
    with machine(request.param).scope():
        yield machine(request.param)


def test_arguments_of_every_width_and_a_struct(m):
    mixed = m.struct(lab.u8(9), lab.u32(70_000), b"\x04", lab.u16(300))
    arguments = lab.u8(200), lab.u64(6 << 32 | 1000), -3, lab.u32(100_000), 8, lab.u8(2), lab.u32(1 << 20)
    expected = 200 + 6 + 2000 - 9 + 500_000 + 56 + 22 + (13 << 20) + 9 + 70_000 + 4 + 300 + 500
    assert m.call("weigh", *arguments, mixed, returns="u32").value == expected
    assert m.constant("sizeof(mixed)", include=["tests/harness/probes.c"]) <= len(mixed)


def test_callbacks_and_constants_in_flash(m):
    sink = m.sink()
    assert m.call("relay", m.rng(b"abc"), m.source(b"01234"), sink).value == 0
    in_flash = m.struct("wattle_flash_read", m.flash(b"56789"), 5)
    assert m.call("relay", m.rng(b"def"), in_flash, sink).value == 0
    assert (sink.data, sink.calls) == (b"abc234def789", [(0, 0), (0, 6), (6, 0), (6, 6)])
    assert m.call("relay", m.rng(b"ab"), m.source(b"012"), sink).value == ERR_RNG
    assert m.call("relay", m.rng(b"abc"), m.source(b"012", fail_at=0), sink).value == ERR_IO
    assert m.call("relay", m.rng(b"abc"), m.source(b"012"), m.sink(fail_at=1)).value == ERR_IO


def test_a_callback_takes_six_arguments_and_lives_for_its_scope(m):
    seen = []
    with m.scope():
        callback = m.callback(lambda a, b, c, d, e, f: seen.extend([a, b, c, d, e, f]) or 1000)
        assert m.call("call_with_six", callback, returns="size").value == 1001
    assert seen == [1, 2, 3, 4, 5, 600]
    with pytest.raises(lab.Fault, match="freed"):
        m.call("call_with_six", callback)
    with pytest.raises(lab.LabError, match="at most 6"):
        m.callback(lambda a, b, c, d, e, f, g: 0)


def test_a_call_that_the_monitor_cannot_make_is_refused():
    with pytest.raises(lab.LabError, match="at most 14 words"):
        machine("host").call("outer", bytes(40), *range(14))
    with pytest.raises(lab.LabError, match="returns one"):
        machine("big-endian").call("outer", bytes(40), returns="u64")


@pytest.mark.parametrize("odd", [False, True])
def test_a_write_one_byte_beyond_a_buffer_is_noticed(m, odd):
    data = m.buffer(21, odd=odd)
    assert data.address % 2 == odd or m.target.kind == "avr"
    assert m.call("wattle_wipe", data, 21).errors == 0
    if m.target.name == "valgrind":
        assert m.call("wattle_wipe", data, 22).errors > 0
    else:
        with pytest.raises(lab.Fault, match=r"wrote after|AddressSanitizer"):
            m.call("wattle_wipe", data, 22)


@pytest.mark.parametrize("target", ["atmega1284", "atmega2560", "cortex-m0", "cortex-m4", "rv32imc"])
def test_the_profile_adds_up(target):
    chip = machine(target)
    wipe = chip.call("wattle_wipe", bytes(40), 40).cycles
    result = chip.call("outer", bytes(40), profile=True)
    profile = result.profile
    assert result.cycles == chip.call("outer", bytes(40)).cycles
    assert sum(cost.cycles for cost in profile.values()) == profile["outer"].with_callees == result.cycles
    assert profile["wattle_wipe"] == (2 * wipe, 2, 2 * wipe)
    assert profile["inner"].with_callees == profile["inner"].cycles + 2 * wipe


def test_flash_cost_is_what_the_roots_add():
    size = machine("atmega1284").program.symbols["wattle_wipe"].size
    assert lab.flash_cost("atmega1284", ["wattle_wipe"], beside=["wattle_ram_read"]) == size
    with pytest.raises(lab.BuildError, match="nothing defines wattle_absent"):
        lab.machine("atmega1284", ["wattle_absent"])


def test_a_changed_header_is_compiled_again(tmp_path):
    (tmp_path / "answer.c").write_text('#include "outer.h"\nint answer(void) { return ANSWER; }\n')
    (tmp_path / "outer.h").write_text('#include "inner.h"\n')
    script = (
        "import lab, sys; print(lab.machine('host', ['answer'], extra_sources=sys.argv[1:]).call('answer'))"
    )
    for value in (41, 42):
        (tmp_path / "inner.h").write_text(f"#define ANSWER {value}\n")
        printed = subprocess.check_output([sys.executable, "-c", script, tmp_path / "answer.c"], cwd=lab.ROOT)
        assert f"value={value}," in printed.decode()
