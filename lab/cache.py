"""A cache of build products, named by a hash of all that went into them. Processes may share it."""

import fcntl
import functools
import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from .errors import BuildError

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("WATTLE_CACHE", ROOT / "build" / "cache")).resolve()

_INCLUDE = re.compile(rb'^\s*[#.]\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


def cached(inputs: object, suffix: str, make: Callable[[Path], object]) -> Path:
    """The file for `inputs`. If it is missing, `make` writes it under another name first."""
    digest = hashlib.sha256(repr(inputs).encode()).hexdigest()
    path = CACHE / digest[:2] / (digest[2:32] + suffix)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        lock, partial = path.with_suffix(".lock"), path.with_suffix(f".{os.getpid()}{path.suffix}")
        with lock.open("w") as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            try:
                if not path.exists():
                    make(partial)
                    partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
                lock.unlink(missing_ok=True)
    return path


def text_file(text: str, suffix: str) -> Path:
    return cached(text, suffix, lambda path: path.write_text(text + "\n"))


def run_tool(command: Sequence[str | Path]) -> str:
    """Run a build tool at the root of the tree, and return what it printed."""
    if shutil.which(command[0]) is None:
        raise BuildError(f"{command[0]} is not installed; `make setup` installs it")
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        raise BuildError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


@functools.cache
def tool_identity(name: str) -> tuple[str, int, int]:
    """Changes when the tool is upgraded."""
    found = shutil.which(name)
    if found is None:
        raise BuildError(f"{name} is not installed; `make setup` installs it")
    status = Path(found).stat()
    return name, status.st_size, int(status.st_mtime)


@functools.cache
def _scan(path: Path) -> tuple[bytes, tuple[Path, ...]]:
    text = path.read_bytes()
    places = (path.parent, ROOT / "src", ROOT)
    included = [place / name.decode() for name in _INCLUDE.findall(text) for place in places]
    return hashlib.sha256(text).digest(), tuple(each.resolve() for each in included if each.is_file())


@functools.cache
def source_digest(path: Path) -> str:
    """A hash of a source file and every file of the tree that it might include."""
    files = [path]
    digest = hashlib.sha256()
    for file in files:
        content, included = _scan(file)
        digest.update(content)
        files.extend(each for each in included if each not in files)
    return digest.hexdigest()
