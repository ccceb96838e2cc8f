"""The four models of the Cortex-M0 paper, over its 16 sets."""

from . import Study
from ._ntru import Replaced, per_try

PAPER = "Guillen et al., *Towards Post-quantum Security for IoT Endpoints with NTRU*"

PLAIN = [
    *(f"ees{n}ep1" for n in (401, 449, 677)),
    "ees1087ep2",
    *(f"ees{n}ep1" for n in (541, 613, 887, 1171, 659, 761, 1087, 1499)),
]
PRODUCT_FORM = ["ees401ep2", "ees443ep1", "ees587ep1", "ees743ep1"]
STRAIGHT, TIME_INDEPENDENT, *PATTERNS = range(1, 6)
PRODUCT = "__wrap_wattle_ntru_factor_product"


def span(ratios: list[float], form: str) -> str:
    return f"{min(ratios):{form}} to {max(ratios):{form}}"


def run() -> list[Study]:
    build = Replaced("cortex-m0", PLAIN + PRODUCT_FORM, ["wattle_ntru_factor_product"], ["ntru_cortex_m0.c"])
    products, finding = {}, {}
    for name in PLAIN + PRODUCT_FORM:
        profiles = build.profiles(name, [STRAIGHT, TIME_INDEPENDENT, *(PATTERNS if name in PLAIN else [])])
        products[name] = [per_try(profile, PRODUCT) for profile in profiles]
        finding[name] = [per_try(profile, "find_patterns") for profile in profiles[3:]]
    models = Study(
        "Models A, B and C",
        "Cycles of r * h inside one encryption, on the Cortex-M0 model. The first twelve sets are the "
        "paper's model A and the last four, in product form, its model B. From silicon, with flash wait "
        "states that our model lacks, it gives 994,571 (A) and 1,408,005 (C) for ees761ep1, and 325,349 "
        "(B) and 449,453 (C) for ees443ep1.",
        ["Set", "A or B", "C, time-independent", "Wattle"],
        [[name, row[1], row[2], row[0]] for name, row in products.items()],
        "Wrapping by a mask at every step costs "
        f"{span([r[2] / r[1] - 1 for r in products.values()], '.0%')} more. Wattle wraps once in 96 "
        "coefficients and keeps its sums in registers, so it is constant time and "
        f"{span([r[1] / r[0] for r in products.values()], '.1f')} times as fast as the unprotected loop.",
    )
    best = [1 - min(products[name][3:]) / products[name][1] for name in PLAIN]
    behind = [min(products[name][3:]) / products[name][0] for name in PLAIN]
    patterns = Study(
        "Model D, patterns",
        "The same product for one r, with pairs of terms up to 32 apart shared as patterns. Each total "
        "includes finding them, which is in brackets. The paper gives 625,740 for ees401ep1 and 696,190 "
        "for ees761ep1, overlapping, from silicon.",
        ["Set", "A", "Unmixed", "Mixed", "Overlapping"],
        [
            [n, products[n][1], *(f"{t:,} ({f:,})" for t, f in zip(products[n][3:], finding[n], strict=True))]
            for n in PLAIN
        ],
        f"The best kind saves {span(best, '.0%')} of model A, most where r is densest. Its time shows how "
        f"the terms of a secret lie, and it still takes {span(behind, '.1f')} times as long as Wattle's "
        "product.",
    )
    return [models, patterns]
