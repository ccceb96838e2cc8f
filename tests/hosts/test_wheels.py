"""The wheels of `make wheels`. Linux's libraries run under qemu; macOS's are only looked at."""

import io
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile
from hosts.answers import known_answers

from lab import worktree
from tools import wheels

pytestmark = pytest.mark.slow

# The emulator, and the processor as ELF names it. Cortex-A7 and A53 are the Raspberry Pi 2 and 3.
LINUX = {
    "linux-x86_64": (["qemu-x86_64", "-cpu", "Nehalem"], "EM_X86_64"),
    "linux-aarch64": (["qemu-aarch64", "-cpu", "cortex-a53", "-L", "/usr/aarch64-linux-gnu"], "EM_AARCH64"),
    "linux-armv7": (["qemu-arm", "-cpu", "cortex-a7", "-L", "/usr/arm-linux-gnueabihf"], "EM_ARM"),
}
# What pip on the oldest system that each wheel is for calls itself.
PIP_PLATFORMS = {
    "windows-x86_64": "win_amd64",
    "macos-arm64": "macosx_11_0_arm64",
    "macos-x86_64": "macosx_11_0_x86_64",
    "linux-x86_64": "manylinux_2_28_x86_64",
    "linux-aarch64": "manylinux_2_28_aarch64",
    "linux-armv7": "manylinux_2_28_armv7l",
}


def library_in(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return archive.read(wheels.LIBRARY)


@pytest.mark.parametrize("name", wheels.PLATFORMS)
def test_pip_installs_the_package_alone(name, wheel_for, tmp_path):
    options = ["--no-deps", "--no-index", "--no-compile", "--platform", PIP_PLATFORMS[name]]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *options, "--target", tmp_path, wheel_for(name)], check=True
    )
    files = {str(path.relative_to(tmp_path)) for path in tmp_path.glob("wattle/**/*") if path.is_file()}
    modules = {str(path.relative_to(worktree.PACKAGES)) for path in worktree.PACKAGES.rglob("*.py")}
    page = worktree.PACKAGES.glob("wattle/link/_page/[st]*/*")  # its static files and its templates
    modules |= {str(path.relative_to(worktree.PACKAGES)) for path in page}
    assert files == modules | {wheels.LIBRARY, "wattle/py.typed"}
    (description,) = tmp_path.glob("*.dist-info/WHEEL")
    assert {"Root-Is-Purelib: false", f"Tag: py3-none-{PIP_PLATFORMS[name]}"} < {
        *description.read_text().splitlines()
    }


@pytest.mark.parametrize("name", LINUX)
def test_a_linux_library_needs_no_more_than_its_tag_says(name, wheel_for):
    elf = ELFFile(io.BytesIO(library_in(wheel_for(name))))
    assert elf["e_machine"] == LINUX[name][1]
    needed = {tag.needed for tag in elf.get_section_by_name(".dynamic").iter_tags("DT_NEEDED")}
    assert all(each.startswith(("libc.so.6", "libpthread.so.0", "ld-linux")) for each in needed), needed
    groups = elf.get_section_by_name(".gnu.version_r").iter_versions()
    assert max(int(version.name.split(".")[1]) for _, group in groups for version in group) <= 28


@pytest.mark.parametrize("name", LINUX)
def test_a_linux_library_gives_the_known_answers(name, wheel_for, tmp_path):
    (tmp_path / Path(wheels.LIBRARY).name).write_bytes(library_in(wheel_for(name)))
    program, source = tmp_path / "known_answers", Path(__file__).with_name("known_answers.c")
    wheels.compile_c(name, program, source, f"-L{tmp_path}", "-lwattle.native", "-ldl")
    for answer in known_answers():
        arguments = [answer.family, f"wattle_{answer.set_name}", str(len(answer.message))]
        command = [*LINUX[name][0], "-E", f"LD_LIBRARY_PATH={tmp_path}", program, *arguments]
        output = subprocess.check_output(command, input=answer.message + answer.random)
        assert output == answer.output, answer.set_name


@pytest.mark.parametrize(("name", "processor"), [("macos-arm64", 0x0100000C), ("macos-x86_64", 0x01000007)])
def test_a_macos_library_is_for_the_system_that_its_tag_names(name, processor, wheel_for):
    build_version, code_signature = 0x32, 0x1D
    library = library_in(wheel_for(name))
    magic, cpu, _, _, count = struct.unpack_from("<5I", library)
    assert (magic, cpu) == (0xFEEDFACF, processor)
    commands, at = {}, 32
    for _ in range(count):
        kind, size = struct.unpack_from("<2I", library, at)
        commands[kind], at = library[at + 8 : at + size], at + size
    assert struct.unpack_from("<2I", commands[build_version]) == (1, 11 << 16)  # macOS, 11.0
    assert code_signature in commands or name != "macos-arm64"  # Apple's processors load nothing unsigned
