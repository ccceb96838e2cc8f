"""Formatting, static analysis, compiler warnings and types: python -m tools.lint [CHECK ...]"""

import ast
import os
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lab import ROOT, TARGETS, BuildError, build
from lab.cache import cached, run_tool, source_digest, tool_identity

LIBRARY_TARGETS = (
    "host",
    "host-portable",
    "host-indexing",
    "atmega1284",
    "avr-nomul",
    "cortex-m0",
    "cortex-m4",
    "rv32imc",
)
SUPPORT_TARGETS = ("host", "cortex-m0", "atmega1284")
FROZEN = "tests/release/*/*"  # what was released stays as it was, whatever today's tools think of it


def files(*patterns: str) -> list[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    listed = run_tool([*command, *patterns, f":(exclude){FROZEN}"])
    return [ROOT / name for name in listed.split("\0") if (ROOT / name).is_file()]


def complaints(*command: str | Path) -> str:
    """What a tool printed, if it failed."""
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace", check=False)
    return "" if done.returncode == 0 else done.stdout + done.stderr or f"{command[0]} failed"


def for_each(check: Callable[[Path], str], paths: Iterable[Path]) -> str:
    with ThreadPoolExecutor(int(os.environ.get("JOBS") or os.cpu_count() or 1)) as pool:
        return "".join(pool.map(check, paths))


def c_format() -> str:
    return complaints("clang-format", "--dry-run", "--Werror", *files("*.c", "*.h", "*.cpp", "*.ino"))


def _warnings(target_name: str, source: Path, *flags: str) -> str:
    target = TARGETS[target_name]
    found = build.warnings_of(build.compile_file(target.compiler, (*target.flags, *flags), source))
    return found and f"for {target_name}:\n{found}"


def _library_warnings(source: Path) -> str:
    try:
        return next(filter(None, (_warnings(target, source) for target in LIBRARY_TARGETS)), "")
    except BuildError as error:
        return str(error)


def _support_warnings(source: Path) -> str:
    """C of the tests and the lab is written for some target: it is judged on the first that compiles it."""
    errors = []
    for target in SUPPORT_TARGETS:
        try:
            return _warnings(target, source, "-Wno-missing-prototypes")
        except BuildError as error:
            errors.append(str(error))
    return "".join(errors)


def warnings() -> str:
    in_library = for_each(_library_warnings, build.library_sources())
    return in_library + for_each(_support_warnings, files("tests/*.c", "lab/*.c"))


def _differs_on_small_chips(source: Path) -> bool:
    if not source.is_relative_to(ROOT / "src"):
        return False
    one, other = (
        build.compile_file("gcc", TARGETS[each].flags, source) for each in ("host", "host-indexing")
    )
    return one.read_bytes() != other.read_bytes()


def _tidy(source: Path) -> str:
    """On the host's C, and for the library also on the C that the small chips run."""
    variants = [[], ["-DWATTLE_SECRET_INDEXING=1"]] if _differs_on_small_chips(source) else [[]]
    command = ["clang-tidy", "--quiet", str(source.relative_to(ROOT)), "--", "-std=gnu99", "-Isrc", "-I."]
    inputs = (
        tool_identity("clang-tidy"),
        command,
        source_digest(source),
        source_digest(ROOT / ".clang-tidy"),
    )

    def analyse(output: Path) -> None:
        output.write_text(next(filter(None, (complaints(*command, *flags) for flags in variants)), ""))

    return cached(inputs, ".tidy", analyse).read_text()


def _compiles_on_host(source: Path) -> bool:
    try:
        _warnings("host", source, "-Wno-missing-prototypes")
    except BuildError:
        return False
    return True


def tidy() -> str:
    return for_each(_tidy, [*files("src/*.c"), *filter(_compiles_on_host, files("tests/*.c", "lab/*.c"))])


def names() -> str:
    """The Arduino and vendor IDEs put all objects in one folder, and some file systems ignore case."""
    headers = [path.name.lower() for path in files("src/*.h")]
    stems = [path.stem.lower() for path in build.library_sources()]
    found = [f"two files in src/ are named {name}\n" for name, n in Counter(headers + stems).items() if n > 1]
    for target in SUPPORT_TARGETS:
        objects = build.compile_library(TARGETS[target])
        for line in run_tool(["readelf", "--syms", "--wide", *objects]).splitlines():
            *_, binding, _, section, name = ["", "", "", "", *line.split()]
            if binding in ("GLOBAL", "WEAK") and section != "UND" and not name.startswith("wattle_"):
                found.append(f"the symbol {name} lacks the prefix wattle_ on {target}\n")
    return "".join(found)


def _private_imports() -> str:
    """Ruff's own rule cannot tell a private member from a private module, which the tree may import."""
    sources = files("*.py")
    modules = {path.stem for path in sources} | {path.parent.name for path in sources}
    return "".join(
        f"{path.relative_to(ROOT)}:{node.lineno}: {alias.name} is private to its module\n"
        for path in sources
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if alias.name.startswith("_") and not alias.name.endswith("__") and alias.name not in modules
    )


def python_style() -> str:
    ruff = (sys.executable, "-m", "ruff")
    found = complaints(*ruff, "check", "--output-format=concise") + complaints(*ruff, "format", "--diff")
    return found + _private_imports()


def python_types() -> str:
    """The package again as Windows sees it, which finds any call that only POSIX has."""
    mypy = (sys.executable, "-m", "mypy")
    windows = ("--platform=win32", "--cache-dir=.mypy_cache/win32", "python/wattle")
    return complaints(*mypy) + complaints(*mypy, *windows)


CHECKS = {check.__name__: check for check in (c_format, python_style, python_types, warnings, names, tidy)}


def main(chosen: list[str]) -> int:
    if not set(chosen) <= set(CHECKS):
        print(f"the checks are {', '.join(CHECKS)}", file=sys.stderr)
        return 2
    failed = False
    for name in chosen or CHECKS:
        found = CHECKS[name]()
        print(f"{name}: FAILED\n{found}" if found else f"{name}: ok", flush=True)
        failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
