"""The papers' other methods, measured beside the library's. None of this is shipped.

Each module here is one paper, with `PAPER` (its authors and title) and `run() -> list[Study]`. It raises
`lab.Fault` unless every method gives the library's result. `make report` writes them to
docs/how-it-works/studies.md.
"""

import importlib
import pkgutil
from collections.abc import Sequence
from dataclasses import dataclass
from types import ModuleType

import lab


@dataclass(frozen=True)
class Study:
    title: str
    method: str  # what was measured, and on which simulator
    header: Sequence[str]
    rows: Sequence[Sequence[str | int]]
    conclusion: str  # a few lines, whose figures are computed from the rows


def require_equal(found: object, expected: object, what: str) -> None:
    if found != expected:
        raise lab.Fault(f"{what} disagrees with the library")


def papers() -> list[ModuleType]:
    names = sorted(
        module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")
    )
    return [importlib.import_module(f"{__name__}.{name}") for name in names]
