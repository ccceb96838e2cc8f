"""What a compiler made of a C file: the routines that it calls, and the branches that it added.

valgrind shows that no branch in the source depends on a secret, but only runs the host's code. Elsewhere a
compiler may add branches of its own, as for the carry of a 64-bit sum on Xtensa. So each conditional branch
in the object code is traced to its statement, which must ask for one.
"""

import functools
import re
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import lab
from lab.cache import run_tool

DIVISION = "division"


class Processor(NamedTuple):
    compiler: str
    flags: tuple
    branch: str  # the mnemonics of conditional branches and skips


# In one section, since avr-objdump confuses the lines of sections that all start at zero.
_WITH_LINES = ("-gdwarf-4", "-fno-function-sections")


def _of(target, branch, flags=_WITH_LINES):
    return Processor(lab.TARGETS[target].compiler, (*lab.TARGETS[target].flags, *flags), branch)


_CONDITION = "(eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)"
_THUMB = rf"b{_CONDITION}(\.[nw])?|cbn?z|tb[bh]"

PROCESSORS = {
    "x86-64": _of("host", r"j(?!mp)\w+", ()),  # the very objects that the other tests run
    "avr": _of("atmega1284", r"br(?!eak)\w+|cpse|sb[ri][cs]"),
    "cortex-m0": _of("cortex-m0", _THUMB),
    "cortex-m4": _of("cortex-m4", _THUMB),
    "rv32": _of("rv32imc", r"b\w+"),
    "xtensa": _of("lx106", r"b(?!reak)[\w.]+"),
}


class ObjectCode:
    def __init__(self, processor, flags, source):
        self._processor = chosen = PROCESSORS[processor]
        self._path = lab.build.compile_file(chosen.compiler, (*chosen.flags, *flags), source)

    @functools.cached_property
    def _listing(self):
        objdump = self._processor.compiler.removesuffix("gcc") + "objdump"
        return run_tool([objdump, "--disassemble", "--line-numbers", "--no-show-raw-insn", self._path])

    def outside_uses(self):
        """Divisions, by instruction or by routine, and the names of other symbols from outside."""
        undefined = re.findall(r" UND (\S+)", run_tool(["readelf", "--syms", "--wide", self._path]))
        names = [name for name in undefined if "wattle_" not in name]
        uses = {DIVISION if re.search("div|mod", name) else name for name in names}
        # Also idivl, udivhi, divsd, vdiv.f32 and remu.
        return uses | {DIVISION for _ in re.findall(r":\t([a-z]*div|rem)", self._listing)}

    def added_branches(self):
        """The statements that have a conditional branch and do not ask for one."""
        found, place, previous = set(), None, None
        for line in self._listing.splitlines():
            if source := re.match(r"(/.+?):(\d+)", line):
                # A cached object may have been compiled in another folder.
                place = Path(re.sub(r".*(?=/src/wattle/)", str(lab.ROOT), source[1], count=1)), int(source[2])
            elif instruction := re.match(r" *[0-9a-f]+:\t(\S+)", line):
                # AVR shifts and copies by a loop that counts with DEC. The audit's traces cover those.
                if re.fullmatch(self._processor.branch, instruction[1]) and previous != "dec":
                    found.add(_statements(place[0])[place[1] - 1])
                previous = instruction[1]
        return {statement for statement in found if not _asks_for_a_branch(statement)}


def _without_comments(path):
    return re.sub(r"(?s)/\*.*?\*/", lambda comment: "\n" * comment[0].count("\n"), path.read_text())


@functools.cache
def _statements(path):
    """For each line of a file, the whole statement that it is part of."""
    lines = [line.strip() for line in _without_comments(path).splitlines()]
    numbers = [0, *accumulate(bool(re.search(r"^#|^$|[;{}]$", line)) for line in lines)]
    statements = {}
    for number, line in zip(numbers, lines, strict=False):
        statements[number] = f"{statements.get(number, '')} {line}".strip()
    return [statements[number] for number in numbers[:-1]]


@functools.cache
def _branching():
    """A pattern for C's ways to ask for a branch, and for the library's macros that use one."""
    text = "".join(map(_without_comments, (lab.ROOT / "src").rglob("*.[ch]"))).replace("\\\n", "")
    macros = re.findall(r"(?m)^#define (\w+)(.*)", text)
    words = {"if", "for", "while", "switch", "memcpy", "memmove", "memset"}  # the last three by their length
    while True:
        pattern = re.compile(rf"\b({'|'.join(words)})\b|\?|&&|\|\|")
        more = {name for name, body in macros if pattern.search(body.replace("while (0)", ""))} - words
        if not more:
            return pattern
        words |= more


def _asks_for_a_branch(statement):
    return _branching().search(statement) is not None
