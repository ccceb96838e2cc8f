"""A header's first line says who may include it, and the folders include each other as the manual draws."""

import re

import lab
from tools.reference.c import PUBLIC_MARK

SOURCES = lab.ROOT / "src" / "wattle"
PACKAGE_MARK = "/* Header for the Python package alone. */\n"
HEADERS = {path.relative_to(SOURCES).as_posix(): path.read_text() for path in SOURCES.rglob("*.h")}


def marked(mark):
    return {name for name, text in HEADERS.items() if text.startswith(mark)}


def test_the_public_headers_are_those_that_wattle_h_names():
    named = re.findall(r"\bwattle/([\w/]+\.h)", SOURCES.with_suffix(".h").read_text())
    assert marked(PUBLIC_MARK) == set(named) > {"core/base.h"}


def test_an_internal_header_exports_nothing():
    exporting = {name for name, text in HEADERS.items() if "WATTLE_API" in text}
    assert exporting - marked(PUBLIC_MARK) == marked(PACKAGE_MARK)


def test_only_their_own_source_files_and_the_binding_include_the_headers_for_the_package():
    for name in marked(PACKAGE_MARK):
        include = re.compile(rf'#include "[^"]*{(SOURCES / name).name}"')
        users = [path for path in SOURCES.parent.rglob("*.*") if include.search(path.read_text())]
        own = (SOURCES / name).parent.glob(f"{(SOURCES / name).stem}*.c")
        assert set(users) == {*own, SOURCES / "binding" / "binding.c"}


def test_the_architecture_draws_every_include_between_folders():
    """All include core. A kernel includes its contract, and so may reach anywhere."""
    page = (lab.ROOT / "docs" / "how-it-works" / "architecture.md").read_text()
    drawing = re.sub(r'\[".*?"\]', "", re.search(r"subgraph src.*?\n    end", page, re.DOTALL)[0])
    drawn = {
        (user, used)
        for users, useds in re.findall(r"^ +(.+) --> (.+)$", drawing, re.MULTILINE)
        for user in users.split(" & ")
        for used in useds.split(" & ")
    }
    found = {
        (path.parent.name, used)
        for path in SOURCES.glob("*/*.*")
        for used in re.findall(r'#include "\.\./(\w+)/', path.read_text())
        if path.parent.name != "arch" and used != "core"
    }
    assert found == {(user, used) for user, used in drawn if used != "core"}
