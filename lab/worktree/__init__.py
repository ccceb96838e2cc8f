"""Run the Python package straight from the working tree, over a freshly built library.

python -m lab.worktree keygen -o gateway    # the `wattle` command, without installing it
"""

import fcntl
import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ROOT / "python"
BUILD = ROOT / "build" / "cmake"
COMMAND = [sys.executable, "-m", "wattle"]


def add_to_path() -> None:
    """Let this process and its children import the tree's `wattle`. Importing it needs no library."""
    if str(PACKAGES) not in sys.path:
        sys.path.insert(0, str(PACKAGES))
    inherited = [entry for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    os.environ["PYTHONPATH"] = os.pathsep.join(dict.fromkeys([str(PACKAGES), *inherited]))


@functools.cache
def use() -> Path:
    """Bring the package's library up to date with src/, and return its path."""
    add_to_path()
    library = PACKAGES / "wattle" / "libwattle.native.so"
    BUILD.mkdir(parents=True, exist_ok=True)
    with (BUILD / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (BUILD / "build.ninja").exists():
            _cmake("-S", ROOT, "-B", BUILD, "-G", "Ninja")
        _cmake("--build", BUILD, "--parallel", "1")
        built = BUILD / ("libwattle.dylib" if sys.platform == "darwin" else "libwattle.so")
        if not library.exists() or library.read_bytes() != built.read_bytes():
            # Renamed into place, as a running process may have the old one mapped.
            Path(shutil.copy(built, BUILD / "staged")).replace(library)
    return library


def _cmake(*arguments: str | Path) -> None:
    result = subprocess.run(["cmake", *arguments], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise RuntimeError(f"the library did not build:\n{result.stdout}{result.stderr}")
