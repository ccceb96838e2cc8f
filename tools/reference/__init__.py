"""The C and Python references, made from the source's own comments: python -m tools.reference

A page of docs/reference/ asks for a part with a mark such as `<!-- generated: mlkem.h -->` or
`<!-- generated: wattle.hpke -->`, and has its own examples and caveats around it.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from lab import ROOT

from . import c, python

_MARK = re.compile(r"<!-- generated: (\w+\.h|wattle(?:\.\w+)*) -->")


def parts() -> Iterator[tuple[Path, str, str]]:
    """Each part's page, name and text."""
    for page in sorted((ROOT / "docs" / "reference").glob("*.md")):
        for name in _MARK.findall(page.read_text()):
            text = c.render(name) if name.endswith(".h") else python.render(name)
            yield page, name, re.sub(r"\bdocs/([\w/-]+\.md)", r"[docs/\1](../\1)", text)
