"""Compile all of src/ for a target, and link what a set of root symbols needs."""

import functools
import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from elftools.elf.elffile import ELFFile

from .cache import CACHE, ROOT, cached, run_tool, source_digest, text_file, tool_identity
from .errors import BuildError, DoesNotFit
from .platforms import Target

CALLBACK_SLOTS = 16
AVR_RAM_SPACE = 0x800000
AVR_EEPROM_SPACE = 0x810000
CORTEX_RAM = 0x20000000

_MONITOR = ROOT / "lab" / "monitor"
_COMMON = ("-std=c99", "-O2", "-ffunction-sections", "-fdata-sections", "-Isrc", "-I.")
_WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wvla", "-Wmissing-prototypes")
_TRANSPORTS = {"hosted": ("hosted.c",), "cortex-m": ("bare_metal.c",)}
_ARCH = ROOT / "src" / "wattle" / "arch"
_BACK_END_KINDS = {
    _ARCH / "avr": "avr",
    _ARCH / "armv6m": "cortex-m",
    _ARCH / "armv7m": "cortex-m",
    _ARCH / "avx2": "hosted",
    _ARCH / "rv32": "rv32",
}


class Symbol(NamedTuple):
    address: int  # as the ELF file has it
    size: int
    is_function: bool


class Segment(NamedTuple):
    load_address: int
    run_address: int
    size: int  # when running; beyond the data it is zero
    data: bytes


@dataclass(frozen=True)
class Program:
    path: Path
    symbols: dict[str, Symbol]
    segments: list[Segment]

    @property
    def flash(self) -> int:
        """Bytes of flash, on a chip."""
        return sum(len(each.data) for each in self.segments if each.load_address < AVR_RAM_SPACE)

    @property
    def ram_segments(self) -> list[Segment]:
        return [
            each
            for each in self.segments
            if AVR_RAM_SPACE <= each.run_address < AVR_EEPROM_SPACE or each.run_address >= CORTEX_RAM
        ]

    @property
    def static_ram(self) -> int:
        """Bytes of static data, on a chip."""
        return sum(each.size for each in self.ram_segments)


@functools.cache
def library_sources() -> tuple[Path, ...]:
    return tuple(sorted(path for path in (ROOT / "src").rglob("*") if path.suffix in (".c", ".S")))


@functools.cache
def compile_file(compiler: str, flags: tuple[str, ...], source: Path) -> Path:
    """The object file. The compiler's warnings are kept beside it, for `warnings_of`."""
    name = source.relative_to(ROOT) if source.is_relative_to(ROOT) else source
    command = [compiler, *_COMMON, *_WARNINGS, "-Werror=implicit-function-declaration", *flags, "-c"]

    def make(output: Path) -> None:
        shortcut = _intrinsics(command, name) if source.parent.name == "avx2" else []
        if warnings := run_tool([*command, *shortcut, name, "-o", output]):
            _warnings_file(output).write_text(warnings)

    def name_the_object(output: Path) -> None:
        """By what the compiler would see, so that a macro or header costs only the files it changes."""
        seen = run_tool([*command, "-E", "-P", name]), source.read_bytes()
        options = [each for each in command if not each.startswith("-D")]
        compiled = cached((tool_identity(compiler), options, source.name, seen), ".o", make)
        output.write_text(str(compiled.relative_to(CACHE)))

    inputs = (tool_identity(compiler), command, source.name, source_digest(source))
    return CACHE / cached(inputs, ".name", name_the_object).read_text()


def _intrinsics(command: list[str], source: Path) -> list[str]:
    """The flags for a precompiled <immintrin.h>, if `source` includes it: parsing it is most of the work."""
    if "immintrin.h" not in run_tool([*command, "-M", "-MG", "-nostdinc", source]):
        return []
    header = text_file("#include <immintrin.h>", ".h")
    inputs = (tool_identity(command[0]), command)
    made = cached(inputs, ".h.gch", lambda output: run_tool([*command, header, "-o", output]))
    return ["-include", str(made.with_suffix(""))]


def _warnings_file(compiled: Path) -> Path:
    return compiled.with_name(compiled.name.partition(".")[0] + ".warnings")


def warnings_of(compiled: Path) -> str:
    return _warnings_file(compiled).read_text() if _warnings_file(compiled).exists() else ""


def compile_library(target: Target, flags: Sequence[str] = ()) -> list[Path]:
    """Without other processors' back ends, which compile to nothing. `make lint` compiles those too."""
    sources = [each for each in library_sources() if _BACK_END_KINDS.get(each.parent) in (None, target.kind)]
    return [compile_file(target.compiler, (*target.flags, *flags), each) for each in sources]


def _frame(target: Target) -> tuple[list[Path], list[str], list[str]]:
    """The sources, roots and linker flags that make the library a program for this target."""
    flags = [*target.link_flags]
    if target.kind == "avr":
        flags += ["-nostartfiles", "-Wl,-e,0", "-Wl,--defsym=__TEXT_REGION_LENGTH__=1024K"]
    elif target.ram:
        script = text_file((_MONITOR / "bare_metal.ld").read_text(), ".ld")
        places = (
            f"-Wl,--defsym=lab_flash={target.flash_start},--defsym=lab_stack_top={CORTEX_RAM + target.ram}"
        )
        flags += ["-nostartfiles", "-Wl,-e,0", places, f"-T{script}"]
    if target.simulated:
        return [], [], flags
    roots = ["lab_arena", *(f"lab_callback_{slot + 1}" for slot in range(CALLBACK_SLOTS))]
    transport = _TRANSPORTS.get(target.kind, ("system_calls.c", "start.S"))
    return [_MONITOR / name for name in ("monitor.c", *transport)], roots, flags


def _c_library(target: Target) -> list[str]:
    """What to link last, where the compiler does not bring it."""
    if target.kind == "rv32":
        return [
            str(compile_file(target.compiler, (*target.flags, "-ffreestanding"), _MONITOR / "string.c")),
            "-lgcc",
        ]
    return ["-lc", "-lgcc"] if target.kind == "xtensa" else []


def link(
    target: Target,
    roots: Iterable[str] | None,
    flags: Sequence[str] = (),
    extra_sources: Iterable[Path] = (),
) -> Program:
    """Link what `roots` need, or everything for None. Flags that start with -Wl, go to the linker alone."""
    frame_sources, frame_roots, link_flags = _frame(target)
    compile_flags = [flag for flag in flags if not flag.startswith("-Wl,")]
    objects = compile_library(target, compile_flags) + [
        compile_file(target.compiler, (*target.flags, *compile_flags), source)
        for source in (*frame_sources, *extra_sources)
    ]
    wanted = sorted({*frame_roots, *(roots or ())})
    command = [target.compiler, *_COMMON, *target.flags, *link_flags, *flags]
    command += [f"-Wl,-u,{name}" for name in wanted] + ([] if roots is None else ["-Wl,--gc-sections"])
    last = _c_library(target)
    inputs = (command, [each.name for each in (*objects, *map(Path, last))])
    program = load(cached(inputs, ".elf", lambda output: run_tool([*command, *objects, *last, "-o", output])))
    if missing := [name for name in wanted if name not in program.symbols]:
        raise BuildError(f"nothing defines {', '.join(missing)} on {target.name}")
    if target.flash and program.flash > target.flash:
        raise DoesNotFit(f"the program takes {program.flash} bytes of flash; the chip has {target.flash}")
    return program


def _describe(path: Path) -> dict[str, Any]:
    """Symbols by readelf, which is a hundred times as fast at them as pyelftools."""
    symbols: dict[str, tuple[int, int, bool]] = {}
    for line in run_tool(["readelf", "--syms", "--wide", path]).splitlines():
        fields = line.split()
        if len(fields) == 8 and fields[3] in ("FUNC", "OBJECT", "NOTYPE") and fields[6] != "UND":
            _, address, size, kind, binding, _, _, name = fields
            if name in symbols:  # static functions may share a name, with each other or a global one
                symbols[f"{name}@{len(symbols)}"] = symbols[name]
            if not name.startswith("$") and (binding != "LOCAL" or kind != "NOTYPE"):
                symbols[name] = (int(address, 16), int(size, 0), kind == "FUNC")
    with path.open("rb") as file:
        segments = [
            [each[field] for field in ("p_paddr", "p_vaddr", "p_memsz", "p_offset", "p_filesz")]
            for each in ELFFile(file).iter_segments("PT_LOAD")
        ]
    return {"symbols": symbols, "segments": segments}


def load(path: Path) -> Program:
    """Read any ELF file."""
    content = path.read_bytes()
    inputs = ("description", source_digest(Path(__file__)), hashlib.sha256(content).hexdigest())
    description = cached(inputs, ".json", lambda output: output.write_text(json.dumps(_describe(path))))
    described = json.loads(description.read_text())
    return Program(
        path,
        {name: Symbol(*fields) for name, fields in described["symbols"].items()},
        [Segment(load, run, size, content[at : at + n]) for load, run, size, at, n in described["segments"]],
    )


def evaluate(
    target: Target, flags: Sequence[str], expressions: Sequence[str], headers: Sequence[str]
) -> list[int]:
    """The values that the target's compiler gives to constant expressions."""
    lines = [f'#include "{header}"' for header in headers]
    lines.append(f"const long long lab_values[] = {{{', '.join(expressions)}}};")
    plain = (*target.flags, *flags, "-fno-lto", "-fno-sanitize=all")
    compiled = compile_file(target.compiler, plain, text_file("\n".join(lines), ".c"))
    with compiled.open("rb") as file:
        elf = ELFFile(file)
        data = next(each for each in elf.iter_sections() if each.name.endswith("data.lab_values")).data()
    return [
        int.from_bytes(data[8 * i : 8 * i + 8], target.byte_order, signed=True)
        for i in range(len(expressions))
    ]
