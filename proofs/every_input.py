"""Where there are few enough inputs, the proof is to try them all."""

from dataclasses import dataclass
from pathlib import Path

from .tool import run


@dataclass(frozen=True)
class EveryInput:
    flags: str

    def objections(self, root: Path, scratch: Path, compiler: str) -> list[str]:
        program = str(scratch / "every_input")
        sources = ["proofs/c/every_input.c", "src/wattle/core/ntt.c", "src/wattle/core/ntt_tables.c"]
        run(
            [compiler, "-O2", "-Isrc", "-DWATTLE_PORTABLE", self.flags, *sources, "-o", program],
            root,
            scratch,
        )
        verdict = run([program], root, scratch, may_fail=True)
        return [] if verdict == "every input passes\n" else [verdict]
