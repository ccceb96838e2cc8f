"""The core under Verilator: builds a model with bench/harness.cpp, and runs operations on it."""

import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lab import ROOT
from lab.cache import cached, run_tool, text_file, tool_identity
from wattle import fpga

from . import vectors
from .design import SOURCES, Design

HARNESS = ROOT / "rtl" / "bench" / "harness.cpp"
ERASE_CYCLES = 513  # after a reset, before the first instruction is served


def _compile(*arguments: str | Path) -> None:
    include = Path(run_tool(["verilator", "--getenv", "VERILATOR_ROOT"]).strip()) / "include"
    run_tool(["g++", "-std=c++17", f"-I{include}", f"-I{include}/vltstd", "-pthread", *arguments])


def _runtime() -> Path:
    """Verilator's own library, compiled once for all models."""
    source = text_file('#include "verilated.cpp"\n#include "verilated_threads.cpp"', ".cc")
    inputs = (tool_identity("verilator"), tool_identity("g++"), source.name)
    return cached(inputs, ".o", lambda output: _compile("-c", source, "-o", output))


def build(
    parameters: Mapping[str, int],
    sources: Sequence[Path] = SOURCES,
    options: Sequence[str] = ("-Wall",),
    optimisation: str = "-O1",
) -> Path:
    """The harness around wattle_ntru, as a program. It is rebuilt only when an input has changed."""
    arguments = [*options, *(f"-G{name}={value}" for name, value in parameters.items())]
    runtime = _runtime()

    def make(program: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            run_tool(
                ["verilator", "--cc", "--top-module", "wattle_ntru", "--Mdir", folder, *arguments, *sources]
            )
            # One translation unit, as parsing Verilator's headers takes longer than most of its files.
            parts = [*sorted(Path(folder).glob("*.cpp")), HARNESS]
            whole = Path(folder) / "whole.cc"
            whole.write_text("".join(f'#include "{part}"\n' for part in parts))
            _compile(optimisation, f"-I{folder}", whole, runtime, "-o", program)

    contents = [path.read_bytes() for path in [HARNESS, *sources]]
    return cached((runtime.name, arguments, optimisation, contents), ".model", make)


class Stalls(NamedTuple):
    """The chance, in percent, that each bus rests in a cycle."""

    pdi: int = 0
    sdi: int = 0
    rdi: int = 0
    do: int = 0
    seed: int = 0


class Outcome(NamedTuple):
    ended: bool  # with a status, before the limit
    cycles: int  # from the first word in to the status
    timing: int  # a digest of the cycles in which input words moved
    taken: tuple[int, int, int]  # words of PDI, SDI and RDI
    reply: list[int]


class Model:
    """A core that has just been reset. Use it in a `with` block."""

    def __init__(self, program: Path, set_name: str) -> None:
        self.driver = fpga.Driver(set_name)
        self.set_name = set_name
        self.stalls = Stalls()
        self._process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.reset()

    def __enter__(self) -> "Model":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()

    def reset(self, wait: int = ERASE_CYCLES) -> None:
        """Reset for one cycle, then wait."""
        assert not self.exchange(fpga.Request(()), limit=wait, reset=True).reply

    def exchange(
        self, request: fpga.Request, rdi: Sequence[int] = (), *, limit: int = 200_000, reset: bool = False
    ) -> Outcome:
        """Offer the words until a status comes, or for `limit` cycles."""
        stalls = self.stalls
        numbers = [int(reset), limit, stalls.seed, stalls.do]
        for stall, words in ((stalls.pdi, request.pdi), (stalls.sdi, request.sdi), (stalls.rdi, rdi)):
            numbers += [stall, len(words), *words]
        assert self._process.stdin and self._process.stdout
        print(*(f"{number:x}" for number in numbers), file=self._process.stdin, flush=True)
        answer = [int(number, 16) for number in self._process.stdout.readline().split()]
        if not answer:
            raise RuntimeError("the harness stopped; its reason is on standard error")
        ended, elapsed, timing, pdi_taken, sdi_taken, rdi_taken, *reply = answer
        return Outcome(bool(ended), elapsed, timing, (pdi_taken, sdi_taken, rdi_taken), reply)

    def complete(self, request: fpga.Request, salts: Iterable[bytes] = ()) -> Outcome:
        """As `exchange`, for a request that must end having taken exactly the words offered."""
        rdi = [word for salt in salts for word in self.driver.salt(salt)]
        outcome = self.exchange(request, rdi)
        assert outcome.ended, "the core hangs"
        assert outcome.taken == (len(request.pdi), len(request.sdi), len(rdi)), "the core left words untaken"
        return outcome

    def perform(self, request: fpga.Request, salts: Iterable[bytes] = ()) -> bytes:
        return request.result(self.complete(request, salts).reply)

    def load(self, public_key: bytes, private_key: bytes) -> None:
        self.perform(self.driver.load_public_key(public_key))
        self.perform(self.driver.load_private_key(private_key))

    def encrypt(self, message: bytes, *salts: bytes) -> bytes:
        return self.perform(self.driver.encrypt(message), salts)

    def decrypt(self, ciphertext: bytes) -> bytes:
        return self.perform(self.driver.decrypt(ciphertext))


def cycles(design: Design) -> tuple[int, int]:
    """To encrypt and to decrypt the longest message, with no stalls."""
    case = vectors.longest(design.set_name)
    with Model(build(design.parameters), design.set_name) as core:
        core.load(case.public_key, case.private_key)
        encrypt, decrypt = core.driver.encrypt(case.message), core.driver.decrypt(case.ciphertext)
        there, back = core.complete(encrypt, case.salts), core.complete(decrypt)
    assert (encrypt.result(there.reply), decrypt.result(back.reply)) == (case.ciphertext, case.message)
    return there.cycles, back.cycles
