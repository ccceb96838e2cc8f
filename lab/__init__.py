"""Build the library for any target and call its functions from Python. See README.md in this folder."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from . import build, worktree
from .board import Board
from .cache import ROOT, text_file
from .errors import BuildError, DoesNotFit, Fault, LabError
from .machines import SIMULATED_MACHINES, UNWRITTEN, Machine, MonitoredMachine, SimulatedMachine
from .platforms import ARDUINO_FLAGS, PORTABLE_FLAGS, SMALL_FLAGS, TARGETS
from .values import Buffer, Result, u8, u16, u32, u64

__all__ = [
    "ARDUINO_FLAGS",
    "DRBG_ROOTS",
    "PORTABLE_FLAGS",
    "ROOT",
    "SMALL_FLAGS",
    "TARGETS",
    "UNWRITTEN",
    "Board",
    "Buffer",
    "BuildError",
    "DoesNotFit",
    "Fault",
    "LabError",
    "Machine",
    "Result",
    "SimulatedMachine",
    "asm_source",
    "c_source",
    "flash_cost",
    "machine",
    "u8",
    "u16",
    "u32",
    "u64",
]

worktree.add_to_path()  # the lab's modules import the package of this tree

DRBG_ROOTS = ("wattle_drbg_init", "wattle_drbg_fill")


def c_source(text: str) -> Path:
    """A file for `extra_sources`. It may include "wattle.h", and paths from src/ or the root of the tree."""
    return text_file(text, ".c")


def asm_source(text: str) -> Path:
    return text_file(text, ".S")


def machine(
    target: str,
    roots: Iterable[str] | None = None,
    *,
    flags: Sequence[str] = (),
    extra_sources: Iterable[Path | str] = (),
    ram: int | None = None,
    flash: int | None = None,
    compiler: str | None = None,
) -> Machine:
    """Link `roots` for a target and start it. `flags` follow -O2; `ram` and `flash` resize a chip."""
    if target not in TARGETS:
        raise LabError(f"no target {target!r}; there are {', '.join(TARGETS)}")
    chosen = TARGETS[target]
    chosen = replace(
        chosen, ram=ram or chosen.ram, flash=flash or chosen.flash, compiler=compiler or chosen.compiler
    )
    program = build.link(chosen, roots, flags, [ROOT / source for source in extra_sources])
    if not chosen.simulated:
        return MonitoredMachine(chosen, flags, program)
    return SIMULATED_MACHINES[chosen.kind](chosen, flags, program)


def flash_cost(
    target: str,
    roots: Iterable[str],
    *,
    flags: Sequence[str] = (),
    extra_sources: Iterable[Path | str] = (),
    beside: Sequence[str] = DRBG_ROOTS,
) -> int:
    """The bytes of flash that `roots` add to a program that already has the symbols of `beside`."""
    sources = [ROOT / source for source in extra_sources]
    whole = build.link(TARGETS[target], [*roots, *beside], flags, sources)
    return whole.flash - (build.link(TARGETS[target], beside, flags, sources).flash if beside else 0)
