"""The STM32L0's adapter on Renode's flash, clocks and generator. Only the model refuses locked writes."""

import re
import struct
import subprocess

import pytest

import lab
from lab import build, cache
from lab.keys import key_of
from wattle.link import Fleet, Gateway

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("package")]

EEPROM, EEPROM_BYTES, STORE_BYTES = 0x08080000, 6144, 1024
BOOTS = 10  # more than the store has slots
EXAMPLE = lab.ROOT / "examples" / "cortex-m0"


@pytest.fixture(scope="module")
def renode(from_conda):
    return from_conda("renode-cli=1.16.1")


def firmware(folder, identity):
    target = lab.TARGETS["cortex-m0"]
    script = (EXAMPLE / "firmware.ld").read_text().replace("0x00000000", "0x08000000")
    (folder / "node.ld").write_text(script)
    (folder / "identity.c").write_text(f"const unsigned char identity[] = {{{str(list(identity))[1:-1]}}};")
    sources = [
        lab.ROOT / "tests/boards/stm32l0_node.c",
        *(lab.ROOT / "src/wattle/boards").glob("board_stm32_*.c"),
    ]
    sources += [EXAMPLE / "startup.c", folder / "identity.c", *build.compile_library(target)]
    flags = ["-O2", "-Isrc", "-DSTM32L072xx", "-nostartfiles", "-Wl,--gc-sections", f"-T{folder}/node.ld"]
    cache.run_tool([target.compiler, *target.flags, *flags, *sources, "-o", folder / "node.elf"])


def power_up(renode, folder, eeprom):
    """A new machine with that EEPROM, which is reset BOOTS - 1 times. Gives its frames and its EEPROM."""
    for name in ("stm32l071.repl", "stm32l072.repl"):  # without the line that downloads
        text = (renode / "share/renode-cli/platforms/cpus" / name).read_text()
        (folder / name).write_text(re.sub(r".*ApplySVD.*\n", "", text))
        assert "://" not in (folder / name).read_text()
    (folder / "eeprom.bin").write_bytes(eeprom)
    (folder / "serial").unlink(missing_ok=True)
    boot = ["machine Reset", "cpu VectorTableOffset 0x08000000", 'emulation RunFor "0.02"']
    script = [
        "mach create",
        f"machine LoadPlatformDescription @{folder}/stm32l072.repl",
        f"usart2 CreateFileBackend @{folder}/serial true",
        f"sysbus LoadELF @{folder}/node.elf",
        f"sysbus LoadBinary @{folder}/eeprom.bin {EEPROM}",
        *(boot * BOOTS)[1:],
        f"sysbus ReadBytes {EEPROM} {EEPROM_BYTES}",
        "quit",
    ]
    (folder / "run.resc").write_text("\n".join(script))
    command = ["micromamba", "run", "-p", renode, "env", f"HOME={folder}", f"XDG_CONFIG_HOME={folder}"]
    command += [f"TMPDIR={folder}", "renode", "--disable-gui", "--console", "--plain", folder / "run.resc"]
    output = subprocess.run(command, input="quit\n", capture_output=True, text=True, timeout=600).stdout
    dump = re.search(r"\[\s*((?:0x\w\w,\s*)+)\]", output)
    assert dump, output[-2000:]
    frames = [bytes.fromhex(line) for line in (folder / "serial").read_text().split()]
    return frames, bytes(int(byte, 16) for byte in re.findall(r"0x\w\w", dump[1]))


def test_a_node_outlives_resets_and_a_power_cycle(renode, tmp_path):
    key = key_of("mlkem768")
    others = b"\x5a" * (EEPROM_BYTES - STORE_BYTES)
    with Fleet(tmp_path / "fleet.db") as fleet:
        node = fleet.add_node(key.public_key)
        firmware(tmp_path, node.identity)
        first, eeprom = power_up(renode, tmp_path, others + bytes(STORE_BYTES))
        second, eeprom = power_up(renode, tmp_path, eeprom)
        readings = Gateway(fleet, key).receive(first + second)
    assert [(each.device, len(each.data)) for each in readings] == [(node.id, 16)] * 2 * BOOTS
    for each in readings:  # Renode's generator repeats itself from boot to boot
        assert len(set(struct.unpack("4I", each.data))) == 4
    assert eeprom.startswith(others)
