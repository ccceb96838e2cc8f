"""What `make report` writes: the papers' tables redrawn, charts, the studies and the README's figures."""

from collections.abc import Mapping
from typing import Any

from lab.scheme import is_kem

# The benchmark's rows by key.
Figures = Mapping[str, Mapping[str, Any]]

CHIPS = {"atmega1284": "ATmega1284", "cortex-m0": "Cortex-M0 (model)"}


def verbs(set_name: str) -> tuple[str, str, str]:
    return ("keygen", "encaps", "decaps") if is_kem(set_name) else ("keygen", "encrypt", "decrypt")
