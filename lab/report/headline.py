"""The README's table. A test measures it afresh."""

from collections.abc import Callable, Sequence

from lab.markdown import table
from lab.scheme import PREPARED

from .figures import verbs

SETS = ("mlkem768", "xwing", "sntrup653", "ees743ep1", "ees443ep1")
PREPARED_SETS = ("mlkem768", "xwing")
TARGETS = ("atmega1284", "cortex-m0", "cortex-m4")


def cycles_table(measured: Callable[[str], float], published: Callable[[str], float | None]) -> str:
    """Both functions take a key of the benchmark."""

    def cell(key: str) -> str:
        best = published(key)
        return f"{measured(key) / 1000:,.0f}" + (f" ({best / 1000:,.0f})" if best else "")

    def rows(sets: Sequence[str], form: str = "") -> list[list[str]]:
        return [
            [
                name,
                *(
                    cell(f"{name}{form}/{verb}/{target}/cycles")
                    for target in TARGETS
                    for verb in verbs(name)[1:]
                ),
            ]
            for name in sets
        ]

    columns = [f"{chip} {verb}" for chip in ("AVR", "M0", "M4") for verb in ("encrypt", "decrypt")]
    plain = table(["plain keys: thousands of cycles (best published)", *columns], rows(SETS))
    prepared = table(["prepared keys: thousands of cycles", *columns], rows(PREPARED_SETS, PREPARED))
    return f"{plain}\n{prepared}"
