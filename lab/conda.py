"""Programs that Debian lacks, or has too old: conda-forge's, each installed once under build/."""

import fcntl
import shutil
import subprocess
from pathlib import Path

from .errors import BuildError
from .worktree import ROOT

AGE = "age=1.3"


def install(package: str) -> Path:
    """The folder that holds `package`, such as "openssl=3.5". Its programs are in bin/."""
    prefix = ROOT / "build" / "conda" / package.replace("=", "-")
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{prefix}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "installed").exists():
            if shutil.which("micromamba") is None:
                raise BuildError(f"micromamba is missing; it installs {package} from conda-forge")
            subprocess.run(
                ["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", package], check=True
            )
            (prefix / "installed").touch()
    return prefix
