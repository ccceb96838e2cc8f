"""Frama-C's two provers. Each gives its objections to a tree, and none means that the proof holds."""

import csv
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from .tool import run

# The size of a register, and the flags that choose the C that such a processor runs: see c/traits.h.
MACHINES = {
    "int16": (16, ""),
    "int16-small": (16, "-DWATTLE_SMALL=1 -DWATTLE_STORAGE_FLASH=0"),
    "int32": (32, "-DUNALIGNED_WORDS"),
    "host64": (64, "-DUNALIGNED_WORDS"),
}

EVA = """
    -eva -eva-no-show-progress -eva-msg-key=-initial-state,-final-states -eva-print-callstacks
    -eva-alloc-builtin=fresh -eva-no-alloc-returns-null -eva-stop-at-nth-alarm=1
    -eva-split-limit=4096 -eva-split-return=full -eva-unroll-recursive-calls=2
    -metrics -metrics-by-function -metrics-eva-cover
"""
WP = "-wp -wp-rte -wp-prover=cvc4 -wp-timeout=20 -wp-par=1"
# The solver is limited by its steps, so that a busy machine gives the same verdict.
# The smoke tests look for claims whose conditions contradict each other.
LENGTHS = """
    -wp-model=Typed+cast -wp-no-pruning -wp-no-ground -wp-steps=1000000 -wp-timeout=300
    -permissive -kernel-warn-key=annot:missing-spec=active -cg-no-services -cg-no-function-pointers
    -wp-smoke-tests -wp-smoke-timeout=1 -wp-no-smoke-dead-code -wp-no-smoke-dead-call -wp-no-smoke-dead-loop
"""


def _frama_c(machine: str, flags: str) -> list[str]:
    """A function that has neither a body nor a contract is an error, as is a contract that cannot be read."""
    bits, traits = MACHINES[machine]
    portable = "-Isrc -DWATTLE_PORTABLE -U__GNUC__ -U__x86_64__ -include proofs/c/traits.h"
    return [
        *("frama-c", "-c11", f"-machdep=x86_{bits}", "-warn-invalid-pointer"),
        f"-cpp-extra-args={portable} -DINT_BITS={min(bits, 32)} {traits} {flags}",
        "-kernel-warn-key=annot:missing-spec=abort,annot-error=abort",
        "proofs/c/world.c",
    ]


def _sources(root: Path, patterns: str) -> list[str]:
    found = [sorted(root.glob(f"src/wattle/{pattern}.c")) for pattern in patterns.split()]
    assert all(found), f"some of {patterns} names no file"
    return [str(path.relative_to(root)) for paths in found for path in paths]


@dataclass(frozen=True)
class Eva:
    """Follow every execution of a harness in c/ at once, and look for undefined behaviour."""

    harness: str
    covers: str = ""  # files under src/wattle whose every statement the analysis must reach
    uses: str = ""  # other files
    reaches: str = ""  # other functions that it must reach in full
    dead: Mapping[str, int] = field(default_factory=dict)  # how many statements of a function it may miss
    contracts: str = ""  # functions that stand for their contracts, which are proved elsewhere
    invariants: str = ""  # functions that are followed, but whose loop invariants and hints are Wp's to prove
    unrolled: str = ""  # functions whose paths, and so whose loops' turns, are kept apart
    forgetful: bool = False  # record only main and `reaches`: long loops gain, repeated calls lose
    options: str = ""
    flags: str = ""

    def objections(self, root: Path, scratch: Path, machine: str) -> list[str]:
        covered, report = _sources(root, self.covers), scratch / "properties.csv"
        command = [*_frama_c(machine, self.flags), *covered, *_sources(root, self.uses)]
        command += [f"proofs/c/{name}.c" for name in self.harness.split()]
        command += [f"-eva-use-spec={name}" for name in self.contracts.split()]
        command += [f"-eva-slevel-function={name}:100000" for name in ["main", *self.unrolled.split()]]
        if self.forgetful:
            command.append(",-".join(["-eva-no-results-function=@all", "main", *self.reaches.split()]))
        command += [*EVA.split(), *self.options.split(), "-then", f"-report-csv={report}"]
        report.unlink(missing_ok=True)
        log = run(command, root, scratch, may_fail=True)
        alarms = [" ".join(alarm.split()) for alarm in re.findall(r"\[eva:alarm\] (.*(?:\n .*)*)", log)]
        # Invariants and hints may be WP's to prove: the report below decides.
        if alarms := [alarm for alarm in alarms if not re.search("loop invariant|'hint'", alarm)]:
            return alarms
        assert report.exists() and " 0 alarms generated" in log, f"Frama-C failed:\n{log[-3000:]}"
        return self._unproved(report) + self._unreached(log, covered)

    def _unproved(self, report: Path) -> list[str]:
        left_to_wp = f"{self.contracts} {self.invariants}".split()
        with report.open() as rows:
            return [
                "{file}:{line}: {property kind} is not proved: {property}".format_map(row)
                for row in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE)
                if row["status"] not in ("Valid", "Considered valid", "Dead")
                and row["function"] not in left_to_wp
                and row["property kind"] != "precondition"  # each call has a row of its own
            ]

    def _unreached(self, log: str, covered: list[str]) -> list[str]:
        """Code that the analysis never enters would raise no alarm."""
        defined = re.findall(r"Stats for function <(.*)/(\w+)>", log)
        assert {file for file, _ in defined} >= set(covered), "Frama-C lists no function in some file"
        wanted = ["main", *(name for file, name in defined if file in covered), *self.reaches.split()]
        counts = re.findall(r"(\w+): (\d+) stmts out of (\d+)", log)
        missed = {name: int(total) - int(reached) for name, reached, total in counts}
        return [
            f"{missed.get(name, 'all')} statements of {name} were not reached"
            for name in wanted
            if name not in self.contracts.split() and missed.get(name, math.inf) > self.dead.get(name, 0)
        ]


@dataclass(frozen=True)
class Wp:
    """Prove that functions keep their contracts, and are free of undefined behaviour, for all arguments."""

    file: str
    functions: str
    options: str = ""

    def objections(self, root: Path, scratch: Path, machine: str) -> list[str]:
        arguments = [*_sources(root, f"{self.file} core/io core/callback"), *self.options.split()]
        return _failed_goals(_wp(root, scratch, machine, self.functions.split(), arguments))


@dataclass(frozen=True)
class EveryLength:
    """The same for the claims of a harness in c/lengths/. What it gives no contract is inlined."""

    harness: str
    options: str = ""

    def objections(self, root: Path, scratch: Path, machine: str) -> list[str]:
        path, calls = Path("proofs/c/lengths", self.harness), scratch / "calls.dot"
        claims = _prototypes((root / path).read_text().partition("/* The claims. */")[2])
        kept = ",-".join(["-inline-calls=@all", *_prototypes(_with_its_headers(root / path))])
        arguments = [str(path), kept, *LENGTHS.split(), f"-cg={calls}", *self.options.split()]
        log = _wp(root, scratch, machine, claims, arguments)
        unknown = re.findall(r"Neither code nor specification for function (\w+)", log)
        edges = re.findall(r'(\w+)"? -> "?(\w+)', calls.read_text())
        assert edges, "Frama-C lists no call"
        guessed = [
            f"{callee} has no contract" for caller, callee in edges if caller in claims and callee in unknown
        ]
        missed = [f"{claim} has no goal" for claim in claims if f"Goal typed_cast_{claim}_" not in log]
        return guessed + missed + _failed_goals(log)


def _prototypes(harness: str) -> list[str]:
    return re.findall(r"^\w[\w *]*\b(\w+)\(", harness, re.M)


def _with_its_headers(path: Path) -> str:
    text = path.read_text()
    headers = re.findall(r'#include "(\w+\.h)"', text)
    return text + "".join(_with_its_headers(path.with_name(header)) for header in headers)


def _wp(root: Path, scratch: Path, machine: str, functions: list[str], arguments: list[str]) -> str:
    run(["why3", "config", "detect"], root, scratch)
    command = [*_frama_c(machine, ""), *WP.split(), f"-wp-fct={','.join(functions)}", *arguments]
    return run(command, root, scratch)


def _failed_goals(log: str) -> list[str]:
    proved, goals = re.findall(r"Proved goals: +(\d+) / (\d+)", log)[0]
    assert int(goals) > 0, "there was nothing to prove"
    return [] if proved == goals else re.findall(r"Goal (\S+)(?! : Valid)(?: :|$)", log, re.M) or [log]
