"""The references are those of today's source, and leave nothing out."""

import re

import lab
from lab.cache import run_tool
from manual import pages
from tools import reference


def test_each_part_is_up_to_date():
    stale = [
        name
        for page, name, text in reference.parts()
        if f"{name} -->\n\n{text}\n\n<!--" not in page.read_text()
    ]
    assert stale == [], "run `make reference`"


def test_every_public_call_has_an_entry():
    source = run_tool(["gcc", "-E", "-P", lab.ROOT / "src" / "wattle.h"])
    calls = set(re.findall(r'visibility\("default"\)[^;]*?\b(wattle_\w+)\(', source))
    titles = re.findall(r"^#### .*", "".join(map(pages.read, pages.PAGES)), re.MULTILINE)
    assert len(calls) > 70
    assert calls - set(re.findall(r"\w+", " ".join(titles))) == set()
