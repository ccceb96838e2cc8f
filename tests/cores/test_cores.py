"""The library builds and links with each Arduino core's own flags, against stand-ins for its headers."""

from pathlib import Path

import pytest
from cores.table import CORES, STAND_IN

from lab import ROOT, BuildError
from lab.cache import cached, run_tool, source_digest, text_file, tool_identity

# One of each kind for CI: assembly without -mcpu, for a Cortex-M0 and for an M4, and the new AVRs.
WIDE = ("feather-m0", "feather-m4", "nano-every")
SDK = ROOT / "tests" / "boards" / "sdk"
SOURCES = [
    *sorted(path for path in (ROOT / "src").rglob("*") if path.suffix in (".c", ".S", ".cpp")),
    Path(__file__).with_name("sketch.cpp"),
    STAND_IN / "core.cpp",
    SDK / "unrun.cpp",
]


def compiled(core, source):
    """A warning is an error."""
    tool, flags = {
        ".c": ("gcc", f"{core.c_and_cpp} {core.c}"),
        ".cpp": ("g++", f"{core.c_and_cpp} {core.cpp}"),
        ".S": ("gcc", f"-x assembler-with-cpp {core.assembly}"),
    }[source.suffix]
    command = [core.tools + tool, "-c", "-Wall", "-Wextra", "-Werror", "-DARDUINO=10819", "-Isrc"]
    command += [f"-I{STAND_IN}", f"-I{SDK}", *core.everywhere.split(), *flags.split()]
    stand_ins = [path.read_text() for path in sorted([*STAND_IN.rglob("*.h"), *SDK.rglob("*.h")])]
    inputs = (tool_identity(command[0]), command, source.name, source_digest(source), stand_ins)
    return cached(inputs, ".o", lambda output: run_tool([*command, source, "-o", output]))


@pytest.mark.parametrize(
    "board",
    [pytest.param(name, marks=pytest.mark.wide if name in WIDE else pytest.mark.slow) for name in CORES],
)
def test_the_library_builds_and_links(board, tmp_path):
    core = CORES[board]
    objects = {source: compiled(core, source) for source in SOURCES}

    def defined(suffix):
        chosen = [path for source, path in objects.items() if source.suffix == suffix]
        return set(run_tool([f"{core.tools}gcc-nm", "--defined-only", "--extern-only", *chosen]).split())

    in_c = defined(".c")
    assert ("wattle_keccak_permute" not in in_c) == core.kernels
    link = [f"{core.tools}gcc", *objects.values(), *core.link.split(), "-o", tmp_path / "sketch.elf"]
    assert run_tool([*link, "-Wl,--gc-sections"]) == ""
    if core.tools == "avr-":  # all of it is more than the chip's flash
        link.append("-Wl,--defsym=__TEXT_REGION_LENGTH__=1024K")
    run_tool([*link, *(f"-Wl,-u,{name}" for name in sorted(in_c) if name.startswith("wattle_"))])


def test_a_node_on_a_board_without_a_store_says_what_to_supply():
    source = text_file("#include <wattle.h>\nWattleNode<> node(Serial);", ".cpp")
    with pytest.raises(BuildError, match="no built-in store: give the node a wattle_storage"):
        compiled(CORES["feather-m4"], source)
