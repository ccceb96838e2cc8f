"""Where there are few enough inputs, the proof is to try them all."""

from dataclasses import dataclass
from pathlib import Path

from .tool import run

# A harness includes its sources, and what it does not call is dropped before linking.
OPTIONS = "-O3 -march=native -fwhole-program -Isrc -DWATTLE_PORTABLE"


@dataclass(frozen=True)
class EveryInput:
    harness: str
    flags: str = ""

    def objections(self, root: Path, scratch: Path, compiler: str) -> list[str]:
        program = str(scratch / self.harness)
        source = f"proofs/c/{self.harness}.c"
        run([compiler, *OPTIONS.split(), *self.flags.split(), source, "-o", program], root, scratch)
        verdict = run([program], root, scratch, may_fail=True)
        return [] if verdict == "every input passes\n" else [verdict]
