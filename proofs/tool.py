"""Running a prover."""

import os
import subprocess
from pathlib import Path

LONGEST_SECONDS = 3600


def run(command: list[str], root: Path, scratch: Path, may_fail: bool = False) -> str:
    """What the command printed, which also stays in `scratch`."""
    environment = {**os.environ, "PWD": str(root), "WHY3CONFIG": str(scratch / "why3.conf")}
    log = scratch / f"{Path(command[0]).name}.log"
    with log.open("w") as output:
        done = subprocess.run(
            command, cwd=root, env=environment, stdout=output, stderr=output, timeout=LONGEST_SECONDS
        )
    assert may_fail or done.returncode == 0, f"{command[0]} failed:\n{log.read_text()[-3000:]}"
    return log.read_text()
