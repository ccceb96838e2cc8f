"""Compile a sketch as the Arduino IDE would, with Debian's core and this tree as the library."""

import fcntl
import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from wattle import PublicKey
from wattle._cli.header import c_header

from .cache import ROOT, cached, run_tool, text_file, tool_identity
from .errors import BuildError

BOARDS = {"atmega328p": "arduino:avr:uno", "atmega2560": "arduino:avr:mega:cpu=atmega2560"}

_HARDWARE = "/usr/share/arduino/hardware"
_BUILDER = (
    *("arduino-builder", "-compile", "-warnings", "all", "-tools", "/usr/bin"),
    *("-hardware", _HARDWARE, "-hardware", "/usr/share/arduino-builder"),
    "-prefs=compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__",  # for the core's own WString.cpp
)

# The core's own warnings, and the notice that Debian's old builder gives for any hidden folder, such as .ci.
_NOT_OURS = ("/usr/share/", "WARNING: Spurious .")


def example(name: str, key: PublicKey | None = None) -> dict[str, str]:
    """An example's files, with `key` in place of its placeholder: prepared, if the sketch asks for that."""
    files = {path.name: path.read_text() for path in sorted((ROOT / "examples" / name).iterdir())}
    if key is not None:
        prepared = "--prepared" in files[f"{name}.ino"]
        files["gateway_key.h"] = c_header(key, "shake256", "gateway_key", prepared=prepared)
    return files


def compile_sketch(files: Mapping[str, str], target: str = "atmega328p") -> Path:
    """The ELF file of a sketch with one .ino file. A warning outside Arduino's core is an error."""
    library = [(path.name, path.read_bytes()) for path in sorted((ROOT / "src").rglob("*.*"))]
    inputs = (tool_identity("avr-gcc"), _BUILDER, target, sorted(files.items()), library)
    return cached(inputs, ".elf", lambda output: _build(files, target, output))


def check_sketch(source: str, target: str = "atmega328p") -> None:
    """Raise BuildError unless the IDE's compiler accepts this C++. It links nothing, and so is quick."""
    core = Path(_HARDWARE, "arduino", "avr")
    folders = (ROOT / "src", core / "cores" / "arduino", core / "variants" / "standard")
    flags = (f"-mmcu={target}", "-std=gnu++11", "-fpermissive", "-Os", "-DARDUINO=10819", "-DF_CPU=16000000L")
    run_tool(
        [
            "avr-g++",
            "-S",
            "-o",
            os.devnull,
            *flags,
            *(f"-I{each}" for each in folders),
            text_file(source, ".cpp"),
        ]
    )


def _build(files: Mapping[str, str], target: str, output: Path) -> None:
    """Every sketch takes its turn in one folder, so that the builder keeps the library's objects."""
    folder = ROOT / "build" / "arduino" / target
    sketch, objects, library = folder / "Sketch", folder / "objects", folder / "libraries" / "Wattle"
    library.parent.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if library.is_symlink():
            library.unlink()
        library.symlink_to(ROOT)
        for stale in (sketch, objects / "sketch"):
            shutil.rmtree(stale, ignore_errors=True)
        sketch.mkdir()
        objects.mkdir(exist_ok=True)
        for name, text in files.items():
            (sketch / ("Sketch.ino" if name.endswith(".ino") else name)).write_text(text)
        places = ("-libraries", library.parent, "-fqbn", BOARDS[target], "-build-path", objects)
        done = subprocess.run(
            [*_BUILDER, *places, sketch / "Sketch.ino"], capture_output=True, text=True, check=False
        )
        log = done.stdout + done.stderr
        ours = [
            line for line in log.splitlines() if "warning" in line.lower() and not line.startswith(_NOT_OURS)
        ]
        if any("/libraries/" in line for line in ours):
            shutil.rmtree(objects)  # or the next build would skip the file, and its warning
        if ours or done.returncode != 0:
            raise BuildError(f"the sketch did not compile cleanly:\n{log}")
        shutil.copy(objects / "Sketch.ino.elf", output)
