"""The project as users install it, outside the checkout: with pip, and as a C library."""

import os
import platform
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import tomli
from package.support import ONE_PER_SECURE_FAMILY

import wattle
from lab import worktree

ROOT = worktree.ROOT
PROGRAM = """
#include <string.h>
#include <wattle.h>

static uint8_t pk[WATTLE_EES401EP2_PUBLIC_KEY_BYTES], sk[WATTLE_EES401EP2_PRIVATE_KEY_BYTES];
static uint8_t ct[WATTLE_EES401EP2_CIPHERTEXT_BYTES], msg[WATTLE_EES401EP2_MESSAGE_BYTES];
static WATTLE_WORKSPACE(work, WATTLE_EES401EP2_KEYGEN_WORK + WATTLE_EES401EP2_DECRYPT_WORK);

int main(void)
{
    static const uint8_t reading[] = "21.5", seed[WATTLE_DRBG_SEED_BYTES] = {1};
    const wattle_ntru_set *set = &wattle_ees401ep2;
    wattle_drbg drbg;
    wattle_rng rng = {wattle_drbg_fill, &drbg};
    size_t len;

    wattle_drbg_init(&drbg, seed);
    return wattle_ntru_keygen(set, pk, sizeof pk, sk, sizeof sk, &rng, work, sizeof work) ||
           wattle_ntru_encrypt(set, ct, sizeof ct, reading, 4, pk, sizeof pk, &rng, work, sizeof work) ||
           wattle_ntru_decrypt(set, msg, sizeof msg, &len, ct, sizeof ct, sk, sizeof sk, work, sizeof work) ||
           len != 4 || memcmp(msg, reading, 4) != 0;
}
"""


def shell(*command, input=None, **variables):
    """Run a command that cannot see the working tree's Python."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
    result = subprocess.run(command, input=input, env=environment, capture_output=True)
    assert result.returncode == 0, (result.stdout + result.stderr).decode(errors="replace")
    return result.stdout


def pip_install(folder, *arguments):
    shell(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    programs = folder / "venv" / "bin"
    shell(sys.executable, "-m", "pip", "--python", programs / "python", "install", "--no-compile", *arguments)
    return programs


def assert_works(programs):
    shell(programs / "wattle", "keygen", "-o", "alice")
    file = shell(programs / "wattle", "encrypt", "-k", "alice.pub", input=b"21.5")
    assert shell(programs / "wattle", "decrypt", "-k", "alice.key", input=file) == b"21.5"
    assert wattle.PrivateKey.load("alice.key").decrypt(file) == b"21.5"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the source distribution, which must therefore be complete."""
    folder = tmp_path_factory.mktemp("dist")
    shell(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def installed_wheel(wheel, tmp_path_factory):
    return pip_install(tmp_path_factory.mktemp("user"), wheel)


def test_the_wheel_holds_the_package_alone(wheel):
    assert wheel.name.startswith(f"wattle_pqc-{wattle.__version__}-py3-none-")
    names = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    files = [
        path for kind in ("py", "html", "css", "js", "svg") for path in worktree.PACKAGES.rglob(f"*.{kind}")
    ]
    ours = {str(path.relative_to(worktree.PACKAGES)) for path in files}
    assert names == ours | {"wattle/libwattle.native.so", "wattle/py.typed"}


def test_installed_from_a_wheel(installed_wheel, folder):
    assert_works(installed_wheel)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 chooses its kernels at run time")
def test_the_wheel_runs_without_avx2(installed_wheel, folder):
    """qemu faults on any instruction that the chosen processor lacks."""
    for name in ONE_PER_SECURE_FAMILY:
        key = wattle.PrivateKey.generate(name)
        key.save(f"{name}.key")
        Path(f"{name}.in").write_bytes(key.public_key.encrypt(bytes(5000)))
    script = """if True:
        import sys, wattle
        for name in sys.argv[1:]:
            data = wattle.PrivateKey.load(f"{name}.key").decrypt(open(f"{name}.in", "rb").read())
            key = wattle.PrivateKey.generate(name)
            key.save(f"{name}.new")
            open(f"{name}.out", "wb").write(key.public_key.encrypt(data))
    """
    shell("qemu-x86_64", "-cpu", "Nehalem", installed_wheel / "python", "-c", script, *ONE_PER_SECURE_FAMILY)
    for name in ONE_PER_SECURE_FAMILY:
        assert wattle.PrivateKey.load(f"{name}.new").decrypt(Path(f"{name}.out").read_bytes()) == bytes(5000)


def test_installed_from_a_git_url(folder):
    repository = folder / "repository"
    for name in ("cmake", "docs", "python", "src"):
        shutil.copytree(ROOT / name, repository / name)
    for name in (".gitignore", "CMakeLists.txt", "LICENSE", "pyproject.toml"):
        shutil.copy(ROOT / name, repository)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    for step in (["init"], ["add", "."], [*identity, "commit", "-m", "Copy the tree"]):
        shell("git", "-C", repository, *step)
    # Unoptimised, which is quick to compile, and shows that such a build works too.
    assert_works(
        pip_install(folder, "--config-settings=cmake.build-type=Debug", f"git+{repository.as_uri()}")
    )


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """The C library, installed and then moved."""
    folder = tmp_path_factory.mktemp("c")
    shell("cmake", "--install", worktree.BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def cmake_project(lines, *options):
    Path("main.c").write_text(PROGRAM)
    Path("CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.18)\nproject(user C)\n" + lines)
    shell("cmake", "-B", "build", "-G", "Ninja", *options)
    shell("cmake", "--build", "build")


@pytest.mark.parametrize("target", ["wattle::wattle", "wattle::shared"])
def test_a_c_program_finds_the_cmake_package(target, prefix, folder):
    cmake_project(
        f"find_package(wattle {wattle.__version__} REQUIRED)\n"
        f"add_executable(main main.c)\ntarget_link_libraries(main {target})",
        f"-DCMAKE_PREFIX_PATH={prefix}",
    )
    shell("build/main")
    assert (b"libwattle" in shell("readelf", "--dynamic", "build/main")) == (target == "wattle::shared")


@pytest.mark.parametrize("compiler", ["gcc -std=c99", "gcc -static", "g++ -x c++"])
def test_a_c_program_finds_pkg_config(compiler, prefix, folder):
    (description,) = prefix.rglob("wattle.pc")
    flags = shell("pkg-config", "--cflags", "--libs", "wattle", PKG_CONFIG_PATH=description.parent).decode()
    Path("main.c").write_text(PROGRAM)
    shell(*compiler.split(), "-Wall", "-Wextra", "-Wpedantic", "-Werror", "main.c", *flags.split())
    shell("./a.out", LD_LIBRARY_PATH=description.parent.parent)


def test_the_shared_library_needs_only_libc_and_no_executable_stack(library):
    headers = shell("readelf", "--dynamic", "--program-headers", "--wide", library).decode()
    assert re.findall(r"NEEDED.*\[(.*)\]", headers) == ["libc.so.6"]
    assert re.search(r"GNU_STACK.* RW ", headers)


@pytest.mark.parametrize(
    ("compiler", "flags", "link_flags"),
    [
        ("avr-gcc", "-mmcu=atmega1284 -Os", ""),
        pytest.param(
            "arm-none-eabi-gcc", "-mcpu=cortex-m0 -Os", "--specs=nosys.specs", marks=pytest.mark.slow
        ),
    ],
)
def test_firmware_adds_the_tree_as_a_subdirectory(compiler, flags, link_flags, folder):
    cmake_project(
        f'add_subdirectory("{ROOT}" wattle)\n'
        "add_executable(main main.c)\ntarget_link_libraries(main wattle::wattle)",
        "-DCMAKE_SYSTEM_NAME=Generic",
        f"-DCMAKE_C_COMPILER={compiler}",
        f"-DCMAKE_C_FLAGS={flags}",
        f"-DCMAKE_EXE_LINKER_FLAGS=-Wl,--gc-sections {link_flags}",
    )
    symbols = shell("readelf", "--syms", "--wide", "build/main").decode()
    assert "wattle_ntru_decrypt" in symbols
    assert not re.search("mlkem|sntrup_[a-z]+$|ees743ep1", symbols, re.MULTILINE)


def test_the_version_is_the_same_everywhere():
    assert f'#define WATTLE_VERSION "{wattle.__version__}"' in (ROOT / "src/wattle/core/base.h").read_text()
    assert f'\nversion = "{wattle.__version__}"' in (ROOT / "pyproject.toml").read_text()


def test_the_package_declares_each_library_that_it_imports():
    imported = set()
    for path in (worktree.PACKAGES / "wattle").rglob("*.py"):
        imported.update(
            re.findall(r"^ *(?:from|import) ([a-z]\w*)[\w.]*(?: import | as |$)", path.read_text(), re.M)
        )
    project = tomli.loads((worktree.ROOT / "pyproject.toml").read_text())["project"]
    declared = {re.match(r"[\w-]+", each)[0].replace("-", "_") for each in project["dependencies"]}
    by_another_name = {"paho": "paho_mqtt", "serial": "pyserial", "werkzeug": "flask", "jinja2": "flask"}
    ours = sys.stdlib_module_names | {"wattle", "tomllib"}
    assert {by_another_name.get(name, name) for name in imported - ours} == declared
