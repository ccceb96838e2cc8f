"""The sets' sizes, for docs/reference/sets.md."""

from collections import defaultdict
from collections.abc import Iterable

from lab import machine
from lab.bench._targets import number
from lab.markdown import table
from lab.scheme import Sizes, family_of, sizes_from_macros
from wattle import _sets

from .figures import CHIPS, TOPIC_TITLES, Row, natural

NAMES = sorted((entry.name for entry in _sets.ALL), key=natural)


def sizes_on(target: str) -> dict[str, Sizes]:
    return sizes_from_macros(machine(target, ["wattle_wipe"]), NAMES)


def sets() -> str:
    sizes = sizes_on("host")
    header = ("set", "standing", "Core-SVP bits", "public key", "private key", "ciphertext", "message")
    lines = [
        (e.name, e.standing, str(e.core_svp_bits), *(number(size or None) for size in sizes[e.name][:4]))
        for e in _sets.ALL
    ]
    return table(header, lines, 2)


def workspaces() -> str:
    chips, operations = [sizes_on(chip) for chip in CHIPS], ("keygen", "encrypt", "stream", "decrypt")
    lines = [
        (name, *(" / ".join(number(getattr(sizes[name], op)) for sizes in chips) for op in operations))
        for name in NAMES
    ]
    return table(("set", *operations), lines)


def stack_and_flash(rows: Iterable[Row]) -> str:
    most: dict[tuple[str, str, str], float] = defaultdict(float)
    for row in rows:
        if row["subject"] in NAMES:
            key = family_of(row["subject"]), row["metric"], row["target"]
            most[key] = max(most[key], row["measured"])
    lines = [
        (
            TOPIC_TITLES[family],
            *(" / ".join(number(most[family, what, chip]) for chip in CHIPS) for what in ("stack", "flash")),
        )
        for family in dict.fromkeys(map(family_of, NAMES))
    ]
    return table(("family", "most stack", "most flash"), lines)
