"""Building and loading the libraries that are timed. The peers are black boxes."""

import ctypes
import ctypes.util
import functools
import shutil
import sys
import tempfile
from pathlib import Path

from lab import ROOT, BuildError, worktree
from lab.cache import cached, run_tool, source_digest, tool_identity

OQS_SYS_VERSION = "0.11.0"
_OQS_MANIFEST = f"""
[package]
name = "peer"
version = "0.0.0"
[lib]
path = "lib.rs"
[workspace]
[dependencies]
oqs-sys = {{ version = "={OQS_SYS_VERSION}", default-features = false }}
"""
# Unless it is asked for by name, a minimal build leaves the vector code out.
_OQS_VECTOR_CODE = ("KEM_ntruprime_sntrup761_avx2", *(f"KEM_ml_kem_{n}_x86_64" for n in (512, 768, 1024)))
_OQS_ALGORITHMS = ("KEM_ntruprime_sntrup761", *(f"KEM_ml_kem_{n}" for n in (512, 768, 1024)))
_OQS_OPTIONS = (
    "-DCMAKE_BUILD_TYPE=Release",
    "-DBUILD_SHARED_LIBS=ON",
    "-DOQS_BUILD_ONLY_LIB=ON",
    "-DOQS_DIST_BUILD=ON",
    "-DOQS_USE_OPENSSL=OFF",
    f"-DOQS_MINIMAL_BUILD={';'.join(_OQS_ALGORITHMS + _OQS_VECTOR_CODE)}",
)


def _cmake(source: Path, build: Path, *options: str) -> None:
    run_tool(["cmake", "-S", source, "-B", build, "-G", "Ninja", *options])
    run_tool(["cmake", "--build", build, "--parallel", "1"])


def _build_liboqs(output: Path) -> None:
    if shutil.which("cargo") is None:
        raise BuildError("cargo is needed to fetch liboqs, which comes in the crate oqs-sys; install Rust")
    print(f"Fetching the crate oqs-sys {OQS_SYS_VERSION} and building its liboqs, once", file=sys.stderr)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "Cargo.toml").write_text(_OQS_MANIFEST)
        (folder / "lib.rs").touch()
        run_tool(["cargo", "vendor", "--manifest-path", folder / "Cargo.toml", folder / "vendor"])
        _cmake(folder / "vendor/oqs-sys/liboqs", folder / "build", *_OQS_OPTIONS)
        configuration = (folder / "build/include/oqs/oqsconfig.h").read_text()
        for option in _OQS_VECTOR_CODE:
            if f"#define OQS_ENABLE_{option} 1" not in configuration:
                raise BuildError(f"liboqs was built without {option}, which would flatter Wattle")
        shutil.copy(folder / "build/lib/liboqs.so", output)


@functools.cache
def liboqs() -> ctypes.CDLL:
    inputs = (OQS_SYS_VERSION, _OQS_OPTIONS, tool_identity("cc"))
    return ctypes.CDLL(str(cached(inputs, ".so", _build_liboqs)))


@functools.cache
def libntru() -> ctypes.CDLL:
    name = ctypes.util.find_library("ntru")
    if name is None:
        raise BuildError("libntru is not installed; `make bench-host` installs Debian's libntru-0.5-dev")
    return ctypes.CDLL(name)


@functools.cache
def wattle(*, portable: bool = False) -> ctypes.CDLL:
    """The shared library as CMake builds it for users."""
    if not portable:
        return ctypes.CDLL(str(worktree.use()))
    build = ROOT / "build" / "cmake-portable"
    _cmake(ROOT, build, "-DWATTLE_PORTABLE=ON")
    return ctypes.CDLL(str(build / "libwattle.so"))


@functools.cache
def timer() -> ctypes.CDLL:
    source = Path(__file__).with_name("timer.c")
    command: list[str | Path] = ["cc", "-O2", "-shared", "-fPIC", "-fno-semantic-interposition", source]
    library = ctypes.CDLL(
        str(cached(source_digest(source), ".so", lambda so: run_tool([*command, "-o", so])))
    )
    library.time_calls.argtypes = [ctypes.c_void_p, ctypes.c_size_t]
    library.time_calls.restype = ctypes.c_double
    return library
