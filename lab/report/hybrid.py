"""What the hybrid costs on each chip, for docs/how-to/hybrid.md."""

from lab.bench._targets import number
from lab.markdown import table

from .figures import Figures

CHIPS = {"atmega1284": "ATmega1284", "cortex-m0": "Cortex-M0", "cortex-m4": "Cortex-M4"}
CALLS = {
    "x25519/ladder": "X25519 alone",
    "xwing/keygen": "key generation",
    "xwing/encaps": "encapsulation",
    "xwing_prepared/encaps": "encapsulation, prepared key",
    "mlkem768/encaps": "for comparison, `mlkem768`'s encapsulation",
    "xwing/decaps": "decapsulation",
    "xwing_prepared/decaps": "decapsulation, prepared key",
}
STREAMED = {"xwing": "`xwing`", "xwing_prepared": "`xwing`, prepared key", "mlkem768": "`mlkem768`"}
METRICS = {"cycles": "cycles", "ram": "RAM", "flash": "flash, less the key", "gap": "longest gap"}


def costs(figures: Figures) -> str:
    def by_chip(title: str, metric: str, unit: int) -> str:
        keys = {name: [f"{call}/{chip}/{metric}" for chip in CHIPS] for call, name in CALLS.items()}
        lines = [
            (name, *(number(round(figures[key]["measured"] / unit)) for key in row))
            for name, row in keys.items()
            if row[0] in figures
        ]
        return table((title, *CHIPS.values()), lines)

    streamed = [
        (name, *(number(figures[f"{subject}/stream/atmega328p/{metric}"]["measured"]) for metric in METRICS))
        for subject, name in STREAMED.items()
    ]
    return "\n".join(
        [
            by_chip("thousands of cycles", "cycles", 1000),
            by_chip("bytes of RAM: workspace and stack", "ram", 1),
            by_chip("bytes of flash", "flash", 1),
            table(("streamed, on an Uno's ATmega328P", *METRICS.values()), streamed),
        ]
    )
