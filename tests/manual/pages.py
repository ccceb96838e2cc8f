"""The manual's pages and their examples."""

import doctest
import re
from typing import NamedTuple

from lab import ROOT

PAGES = sorted(
    str(path.relative_to(ROOT))
    for pattern in ("*.md", "docs/**/*.md", "lab/*.md")
    for path in ROOT.glob(pattern)
)
FENCED = re.compile(r"^```(\w*)\n(.*?)^```\n", re.DOTALL | re.MULTILINE)
GENERATED = re.compile(r"<!-- generated: .*?<!-- end -->", re.DOTALL)
DIAGRAMS = ("text", "mermaid")


class Example(NamedTuple):
    page: str
    heading: str
    language: str
    text: str


def read(page):
    return (ROOT / page).read_text()


def prose(page):
    return FENCED.sub("", read(page))


def _examples(page):
    """A generated part holds declarations, not examples."""
    text = GENERATED.sub("", read(page))
    for block in FENCED.finditer(text):
        if block[1] not in DIAGRAMS:
            headings = re.findall(r"^#+ (.*)", FENCED.sub("", text[: block.start()]), re.MULTILINE)
            yield Example(page, headings[-1], block[1], block[2])


EXAMPLES = [example for page in PAGES for example in _examples(page)]
unclaimed = set(EXAMPLES)


def claim(page, language, *headings):
    """A page's examples in one language, or only those under some headings, for a test to run.

    Call it on import: test_pages.py fails if an example is left unclaimed.
    """
    found = [
        example
        for example in EXAMPLES
        if (example.page, example.language) == (page, language)
        if not headings or example.heading in headings
    ]
    assert found, f"{page} has no {language} example under {headings}"
    unclaimed.difference_update(found)
    return "".join(example.text for example in found)


def commands(script):
    """The lines of a shell example, without their comments."""
    return [line.partition(" #")[0].strip() for line in script.splitlines()]


def run_session(text, **names):
    """Run a Python session, and compare what it prints."""
    session = doctest.DocTestParser().get_doctest(text, names, "the manual", None, 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert failed == 0 < attempted
