"""The rules of Arduino's Library Manager, by arduino-lint's numbers. A blank `url` still breaks LP056."""

import re
from pathlib import PurePosixPath

from lab import ROOT
from lab.cache import run_tool

FIELDS = dict(line.split("=", 1) for line in (ROOT / "library.properties").read_text().splitlines())
NAME = r"[A-Za-z0-9][\w.-]{0,62}"


def files():
    return [PurePosixPath(name) for name in run_tool(["git", "ls-files"]).splitlines()]


def test_the_properties():
    assert re.fullmatch(NAME, FIELDS["name"])  # LP008 to LP011
    assert not re.search("(?i)arduino|library", FIELDS["name"] + FIELDS["maintainer"])  # LP012 to 016, 057
    assert re.fullmatch(r"\d+\.\d+\.\d+", FIELDS["version"])  # LP021
    assert all(FIELDS[key] for key in ("author", "maintainer", "sentence", "architectures"))  # LP024 to 044
    assert not FIELDS["paragraph"].startswith(FIELDS["sentence"])  # LP036
    assert FIELDS["category"] == "Communication"  # LP038
    assert "url" in FIELDS  # LP040
    assert (ROOT / "src" / FIELDS["includes"]).exists()  # LP052


def test_no_forbidden_file():
    """LS004 to LS007, and LP004."""
    forbidden = r"\.gitmodules|\.development|.*\.exe|src/library\.properties"
    assert [
        path for path in files() if re.fullmatch(forbidden, str(path)) or (ROOT / path).is_symlink()
    ] == []


def test_each_sketch_is_an_example_in_a_folder_of_its_name():
    """LD003, and SS001 to SS004."""
    sketches = [str(path) for path in files() if path.suffix in (".ino", ".pde")]
    assert sketches
    assert [name for name in sketches if not re.fullmatch(rf"examples/(.+/)?({NAME})/\2\.ino", name)] == []
