"""Cross-build the Python package's wheels, with Zig's C compiler for every system.

python -m tools.wheels [--into FOLDER] [NAME...]
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
LIBRARY = "wattle/libwattle.native.so"  # its name on every system


class Platform(NamedTuple):
    target: str  # Zig's name, which fixes the oldest system that loads the library
    tag: str  # pip's name for the same
    flags: tuple[str, ...] = ("-fvisibility=hidden",)


PLATFORMS = {
    "windows-x86_64": Platform(
        "x86_64-windows-gnu", "win_amd64", ()
    ),  # its linker exports what is not hidden
    "macos-arm64": Platform("aarch64-macos.11.0", "macosx_11_0_arm64"),
    "macos-x86_64": Platform("x86_64-macos.11.0", "macosx_11_0_x86_64"),
    "linux-x86_64": Platform("x86_64-linux-gnu.2.28", "manylinux_2_28_x86_64"),
    "linux-aarch64": Platform("aarch64-linux-gnu.2.28", "manylinux_2_28_aarch64"),
    "linux-armv7": Platform("arm-linux-gnueabihf.2.28", "manylinux_2_28_armv7l"),
}


def _run(*arguments: str | Path) -> None:
    """Run a Python module, and show its output only if it fails."""
    caches = dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), str(ROOT / "build" / "zig"))
    done = subprocess.run(
        [sys.executable, "-m", *arguments], cwd=ROOT, env=os.environ | caches, capture_output=True, text=True
    )
    if done.returncode != 0:
        raise RuntimeError(f"{arguments[0]} failed:\n{done.stdout}{done.stderr}")


def compile_c(name: str, output: Path, *arguments: str | Path) -> None:
    """Compile and link for the platform `name`."""
    target = PLATFORMS[name].target
    _run("ziglang", "cc", "-target", target, "-std=gnu99", "-O3", "-s", "-Isrc", "-o", output, *arguments)


def build(name: str, into: Path) -> Path:
    """The package's own back end supplies all but the library and the tag. Returns the wheel."""
    platform = PLATFORMS[name]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        settings = ("-Cwheel.cmake=false", "-Cwheel.platlib=true")
        _run("build", "--wheel", "--no-isolation", *settings, "--outdir", folder)
        (bare,) = folder.glob("*.whl")
        tree = folder / "tree"
        with zipfile.ZipFile(bare) as archive:
            archive.extractall(tree)

        library = folder / Path(LIBRARY).name  # outside the tree, as a linker may leave more beside it
        sources = sorted(ROOT.glob("src/**/*.c"))  # the assembly is for microcontrollers only
        compile_c(name, library, "-shared", "-fPIC", *platform.flags, *sources)
        library.replace(tree / LIBRARY)

        (description,) = tree.glob("*.dist-info/WHEEL")
        tag = f"py3-none-{platform.tag}"
        description.write_text(re.sub(r"(?m)^Tag: .*", f"Tag: {tag}", description.read_text()))
        into.mkdir(parents=True, exist_ok=True)
        _run("wheel", "pack", "--dest-dir", into.absolute(), tree)
        return into / f"{description.parent.stem}-{tag}.whl"


def main() -> None:
    parser = argparse.ArgumentParser(description="Cross-build the Python package's wheels.")
    parser.add_argument("names", metavar="NAME", nargs="*", help=f"of {', '.join(PLATFORMS)}; all by default")
    parser.add_argument("--into", metavar="FOLDER", type=Path, default=ROOT / "dist")
    options = parser.parse_args()
    if not set(options.names) <= set(PLATFORMS):
        parser.error(f"the platforms are {', '.join(PLATFORMS)}")
    try:
        for name in options.names or PLATFORMS:
            print(build(name, options.into), flush=True)
    except RuntimeError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
