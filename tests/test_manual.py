"""The README's figures are the benchmark's, and every link in the manual leads somewhere."""

import re

import pytest

from lab import ROOT
from lab.bench import Bench, _targets
from lab.report import headline, verbs

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "lab" / "README.md"])


def test_the_headline_figures_are_what_the_benchmark_measures():
    bench, (targets, _) = Bench(), _targets.load()
    for name in headline.SETS:
        for target in headline.TARGETS:
            bench.scheme(name, target, verbs(name)[1:], arduino=False)
    table = headline.cycles_table(
        bench.figures.__getitem__, lambda key: key in targets and targets[key].published
    )
    assert table in (ROOT / "README.md").read_text(), "run `make report`"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
