"""The README's table. A test measures it afresh."""

from collections.abc import Callable

from lab.markdown import table

from .figures import verbs

SETS = ("mlkem768", "sntrup653", "ees743ep1", "ees443ep1")
TARGETS = ("atmega1284", "cortex-m0")


def cycles_table(measured: Callable[[str], float], published: Callable[[str], float | None]) -> str:
    """Both functions take a key of the benchmark."""

    def cell(key: str) -> str:
        best = published(key)
        return f"{measured(key) / 1000:,.0f}" + (f" ({best / 1000:,.0f})" if best else "")

    header = [
        "thousands of cycles (best published)",
        "AVR encrypt",
        "AVR decrypt",
        "M0 encrypt",
        "M0 decrypt",
    ]
    rows = [
        [name, *(cell(f"{name}/{verb}/{target}/cycles") for target in TARGETS for verb in verbs(name)[1:])]
        for name in SETS
    ]
    return table(header, rows)
