"""What holds for every page: its examples are run, and what it links to or names is there."""

import functools
import importlib
import re
import shlex
from pathlib import Path

import click
import pytest

from lab import ROOT
from lab.bench import Bench, _targets
from lab.cache import run_tool
from lab.report import headline
from lab.report.figures import verbs
from lab.scheme import PREPARED
from manual import pages
from wattle import _cli

every_page = pytest.mark.parametrize("page", pages.PAGES)


@pytest.mark.reference_compilers
def test_the_headline_figures_are_what_the_benchmark_measures():
    bench, (targets, _) = Bench(), _targets.load()
    for name in (*headline.SETS, *(each + PREPARED for each in headline.PREPARED_SETS)):
        for target in headline.TARGETS:
            bench.scheme(name, target, verbs(name)[1:], arduino=False)
    table = headline.cycles_table(
        bench.figures.__getitem__, lambda key: key in targets and targets[key].published
    )
    assert table in pages.read("README.md"), "run `make report`"


def test_every_example_has_a_test():
    for module in Path(__file__).parent.glob("test_*.py"):
        importlib.import_module(f"manual.{module.stem}")
    assert [example[:3] for example in pages.unclaimed] == []


@every_page
def test_no_example_hides_in_an_indented_block(page):
    assert re.findall(r"\n\n {4}\S.*|\n +```", pages.prose(page)) == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", pages.prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@every_page
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", pages.prose(page)):
        target = (ROOT / page).parent / name if name else ROOT / page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def quoted(page, pattern):
    """What a page has between backticks, if all of it matches."""
    spans = [" ".join(span.split()) for span in pages.prose(page).split("`")[1::2]]
    return [span for span in spans if re.fullmatch(pattern, span)]


@functools.cache
def tracked():
    return run_tool(["git", "ls-files", "--cached", "--others", "--exclude-standard"]).splitlines()


@every_page
def test_the_names_of_files(page):
    """A path may leave out its first folders."""
    paths = quoted(page, r"(?!build/|/)([\w.-]+/)+([\w-]+\.\w+)?|\w+\.(c|h|S|sv|py|inc)")
    assert [path for path in paths if not any(f"/{path}" in f"/{name}" for name in tracked())] == []


@functools.cache
def identifiers():
    sources = [name for name in tracked() if re.search(r"\.(c|h|S|inc|cpp|sv|py)$|CMakeLists", name)]
    return set(re.findall(r"(?i)\bwattle_\w+", "".join((ROOT / name).read_text() for name in sources)))


@every_page
def test_the_names_in_c(page):
    names = [re.match(r"\w+", span)[0] for span in quoted(page, r"(?i)wattle_\w*[a-z0-9](\(.*\))?")]
    assert [name for name in names if name not in identifiers()] == []


@every_page
def test_the_names_of_make_targets(page):
    targets = re.findall(r"make ([a-z-]+)", run_tool(["make", "--no-print-directory", "help"]))
    assert [span for span in quoted(page, r"make \S+.*") if span.split()[1] not in (*targets, "help")] == []


@every_page
def test_the_names_of_commands_and_flags(page):
    for span in quoted(page, r"wattle [a-z].*"):
        command, words = _cli.command, shlex.split(span)[1:]
        while words and isinstance(command, click.Group):
            command = command.get_command(None, words.pop(0))
            assert command is not None, span
        flags = {flag for parameter in command.params for flag in parameter.opts} | {"--help"}
        assert {word for word in words if re.match(r"--?[a-z]", word)} <= flags, span
