"""The examples of the pages on the C interface, HPKE and the hybrid."""

import os

import pytest

import lab
from lab import worktree
from manual import pages
from wattle import PrivateKey

INSTALL = pages.claim("docs/reference/c-interface.md", "sh")
PROGRAMS = {
    name: pages.claim("docs/reference/c-schemes.md", "c", name)
    for name in ("A shared secret", "A short message")
}
PROGRAMS["Prepared keys"] = pages.claim("docs/reference/c-interface.md", "c")
PROGRAMS["The hybrid"] = pages.claim("docs/how-to/hybrid.md", "c")
HPKE = pages.claim("docs/reference/hpke.md", "c")


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_compiles_without_a_warning_and_succeeds(name, shell):
    (shell.folder / "example.c").write_text(PROGRAMS[name])
    shell.variables |= {"SOURCES": lab.ROOT / "src", "LIBRARY": worktree.use()}
    shell.run('cc -std=c99 -Wall -Wextra -Wpedantic -Werror -I"$SOURCES" example.c "$LIBRARY"')
    shell.run('LD_PRELOAD="$LIBRARY" ./a.out')


def test_installing_the_library(shell):
    """The system's folders are stood in for by one of the test's own."""
    for name in ("CMakeLists.txt", "cmake", "src"):
        (shell.folder / name).symlink_to(lab.ROOT / name)
    (shell.folder / "example.c").write_text(PROGRAMS["Prepared keys"])
    shell.variables["DESTDIR"] = shell.folder / "system"
    shell.provide("sudo", 'exec "$@"')
    shell.provide("ldconfig", 'ln -s "$DESTDIR"/usr/local/lib* found')
    libraries = shell.folder / "found"
    shell.variables |= {"LD_LIBRARY_PATH": libraries, "PKG_CONFIG_PATH": libraries / "pkgconfig"}
    shell.compile_quickly()
    shell.run(INSTALL)
    assert str(libraries) in shell.run("ldd a.out")


def test_the_hpke_page(package):
    m = lab.machine("host", ["send_one", "receive_one"], extra_sources=[lab.c_source(HPKE)])
    key, enc, sealed, opened = PrivateKey.generate("mlkem768"), m.sink(), m.buffer(20), m.buffer(4)
    public_key = m.source(key.public_key.to_bytes())
    assert m.call("send_one", enc, sealed, b"21.5", public_key, m.rng(os.urandom)).value == 0
    assert m.call("receive_one", opened, enc.data, sealed, key.to_bytes()).value == 0
    assert opened.read() == b"21.5"
