"""The benchmark's results, and what the manual calls them."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from lab.bench._targets import PEERS
from lab.scheme import is_kem

Row = Mapping[str, Any]  # a figure as in the JSON, with the four parts of its key
Figures = Mapping[str, Row]  # by key

CHIPS = {"atmega1284": "ATmega1284", "cortex-m0": "Cortex-M0 (model)"}
TARGET_TITLES = {
    "atmega1284": "ATmega1284",
    "atmega1284-small": "ATmega1284, the small build at -Os -flto",
    "atmega328p": "ATmega328P, where the small build is the default",
    "atmega328p-small": "ATmega328P, the small build at -Os -flto",
    "atmega328p-fast": "ATmega328P, with WATTLE_SMALL=0",
    "atmega2560": "ATmega2560",
    "cortex-m0": "Cortex-M0, a model without flash wait states",
    "cortex-m0-small": "Cortex-M0, the small build at -Os -flto",
    "cortex-m3": "Cortex-M3, on the Cortex-M4's model",
    "cortex-m4": "Cortex-M4, a model without flash wait states",
    "cortex-m4-nofpu": "Cortex-M4, without an FPU",
    "cortex-m4-indexing": "Cortex-M4, with secret indexing",
    "rv32imc": "RV32IMC, in instructions",
    "host": "Host",
}
TOPIC_TITLES = {
    "ntru": "NTRUEncrypt",
    "sntrup": "Streamlined NTRU Prime",
    "mlkem": "ML-KEM",
    "xwing": "X-Wing",
    "rlwe": "Ring-LWE",
    "sym": "Hashes and ciphers",
    "rv32": "RISC-V",
    "node": "The node link",
    "link": "The first link, and sketches",
    "boards": "Boards",
    "gateway": "The gateway",
    "page": "The gateway's page",
    "files": "Encrypted files",
}
METRIC_TITLES = {
    "cycles": "cycles",
    "instructions": "instructions",
    "cycles_os": "at -Os -flto",
    "cycles_portable": "in portable C",
    "ram": "RAM",
    "total_ram": "RAM with buffers",
    "stack": "stack",
    "flash": "flash",
    "gap": "longest gap",
    "multiplies": "MULS",
}


class Results(NamedTuple):
    figures: Figures
    sources: Mapping[str, str]  # the citations
    profiles: Mapping[str, Mapping[str, list[int]]]


def load(path: Path) -> Results:
    document = json.loads(path.read_text())
    parts = ("subject", "operation", "target", "metric")
    rows = [row | dict(zip(parts, row["key"].split("/"), strict=True)) for row in document["figures"]]
    figures = {row["key"]: row for row in rows if "measured" in row and row["target"] != PEERS}
    return Results(figures, document["sources"], document["profiles"])


def verbs(set_name: str) -> tuple[str, str, str]:
    return ("keygen", "encaps", "decaps") if is_kem(set_name) else ("keygen", "encrypt", "decrypt")


def words(name: str) -> str:
    return METRIC_TITLES.get(name, name.replace("mb_", "MB_").replace("_", " ").replace("+", " + "))


def natural(text: str) -> list[str]:
    """A key that sorts ees1087ep1 after ees887ep1."""
    return [part.zfill(8) if part.isdigit() else part for part in re.split(r"(\d+)", text)]
