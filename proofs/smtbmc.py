"""yosys-smtbmc, on the assertions in rtl/src."""

import re
from dataclasses import dataclass
from pathlib import Path

from rtl.design import SOURCES

from .tool import run

DEPTH = 6  # cycles, of the base case and of the inductive step
ON_THE_BUSES = ["wattle_ntru_axis", "wattle_ntru", "wattle_skid", "wattle_control"]


@dataclass(frozen=True)
class Smtbmc:
    """Prove by induction that the assertions always hold, with the datapath's outputs left arbitrary."""

    def objections(self, root: Path, scratch: Path, degree: str) -> list[str]:
        model = scratch / "core.smt2"
        datapath = [f"rtl/src/{path.name}" for path in SOURCES[1:] if path.stem not in ON_THE_BUSES]
        script = [
            f"read_verilog -sv rtl/src/{SOURCES[0].name}",
            f"read_verilog -sv -lib {' '.join(datapath)}",
            f"read_verilog -sv -formal -defer {' '.join(f'rtl/src/{name}.sv' for name in ON_THE_BUSES)}",
            f"hierarchy -check -top wattle_ntru_axis -chparam N {degree}",
            "proc; flatten",
            "cutpoint t:*wattle_*",
            "prep",
            "select -assert-min 20 t:$assert",
            "dffunmap",
            f"write_smt2 -wires {model}",
        ]
        run(["yosys", "-p", "; ".join(script)], root, scratch)
        for step in ([], ["-i"]):
            command = [
                "yosys-smtbmc",
                "-s",
                "z3",
                "--unroll",
                "--noprogress",
                "-t",
                str(DEPTH),
                *step,
                str(model),
            ]
            log = run(command, root, scratch, may_fail=True)
            if "Status: PASSED" not in log:
                return re.findall(r"Assert failed.*", log) or [log]
        return []
