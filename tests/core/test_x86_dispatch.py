"""The run-time choice of x86-64 kernels, on processors that qemu imitates."""

import platform
import random
from dataclasses import replace

import pytest

import lab
from lab import build, symmetric
from lab.cache import run_tool
from lab.machines import MonitoredMachine

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 chooses at run time")

AVX2, SHA = 1, 2
ROOTS = [*symmetric.ROOTS, "wattle_cpu_probe"]


def on_processor(cpu):
    target = lab.TARGETS["host"]
    return MonitoredMachine(
        replace(target, runner=("qemu-x86_64", "-cpu", cpu, "{}")), (), build.link(target, ROOTS)
    )


@pytest.mark.parametrize(
    ("cpu", "features"),
    [
        ("qemu64", 0),
        ("Nehalem", 0),
        ("SandyBridge", 0),
        ("Haswell", AVX2),
        *((f"Haswell,-{lacking}", 0) for lacking in ("avx2", "bmi2", "popcnt", "pclmulqdq", "xsave")),
    ],
)
def test_each_processor_gets_kernels_that_it_can_run(cpu, features):
    m, draw = on_processor(cpu), random.Random(0).randbytes
    symmetric.seal(m, draw, 2000)
    symmetric.expand(m, draw, "sha1", 3)
    symmetric.expand(m, draw, "sha256", 3)
    assert m.call("wattle_cpu_probe", -1).value == features


def test_a_wrong_choice_would_fault():
    m = on_processor("Nehalem")
    with pytest.raises(lab.Fault):
        m.call("wattle_poly1305_blocks_avx2", m.buffer(52), bytes(64), 1)


@pytest.mark.skipif(platform.system() != "Linux", reason="reads /proc/cpuinfo")
def test_the_probe_agrees_with_the_system():
    with open("/proc/cpuinfo") as info:
        flags = set(next(line for line in info if line.startswith("flags")).split())
    m = lab.machine("host", ROOTS)
    assert m.call("wattle_cpu_probe", -1).value == AVX2 * ("avx2" in flags) + SHA * ("sha_ni" in flags)


@pytest.mark.parametrize("target", ["atmega1284", "cortex-m0", "host-portable"])
def test_other_builds_hold_none_of_it(target):
    chosen = lab.TARGETS[target]
    for source in (lab.ROOT / "src/wattle/arch/avx2").glob("*.[cS]"):
        symbols = run_tool(
            ["readelf", "--syms", "--wide", build.compile_file(chosen.compiler, chosen.flags, source)]
        )
        assert "GLOBAL" not in symbols, source.name
