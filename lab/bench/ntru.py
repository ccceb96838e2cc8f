"""NTRUEncrypt on the AVRs and, for every set, on Cortex-M0 and M4; two sets in the small build too."""

from . import Bench

AVR_SETS = ("ees443ep1", "ees587ep1", "ees743ep1")
SMALL_SETS = ("ees443ep1", "ees743ep1")
SETS = (
    *(
        f"ees{n}ep1"
        for n in (401, 439, 443, 449, 541, 587, 593, 613, 659, 677, 743, 761, 887, 1087, 1171, 1499)
    ),
    "ees401ep2",
    "ees1087ep2",
)

# The steps of one encryption, as Cheng et al. split them. The product includes unpacking h.
STEPS = {
    "product": ("wattle_ntru_multiply",),
    "indices": ("hash_seed", "wattle_ntru_sample"),
    "mask": ("wattle_ntru_pack_mod4", "wattle_ntru_make_mask", "wattle_ntru_digits"),
}


def record_steps(bench: Bench, name: str, target: str) -> None:
    profile = bench.profiles[f"{name}/encrypt/{target}"]
    with_callees = {function.partition(".")[0]: entry[2] for function, entry in profile.items()}
    for step, functions in STEPS.items():
        bench.record(f"{name}/{step}/{target}/cycles", sum(with_callees[function] for function in functions))


def run(bench: Bench) -> None:
    for name in AVR_SETS:
        bench.scheme(name, "atmega1284", ["encrypt", "decrypt"], portable=True)
        bench.scheme(name, "atmega1284", ["keygen", "stream"])
        bench.flash(name, "atmega1284", ["encrypt", "decrypt"])
        record_steps(bench, name, "atmega1284")
    for target in ("atmega328p", "atmega328p-fast"):
        bench.scheme("ees443ep1", target, ["stream"])
    for name in SMALL_SETS:
        for target in ("atmega1284-small", "cortex-m0-small"):
            bench.scheme(name, target, ["keygen", "encrypt", "stream", "decrypt"], profile=False)
            bench.flash(name, target, ["encrypt", "decrypt"])
    for name in SETS:
        bench.scheme(name, "cortex-m0", ["keygen", "encrypt", "stream", "decrypt"])
        bench.flash(name, "cortex-m0", ["keygen", "encrypt", "decrypt"])
    for name in AVR_SETS:
        record_steps(bench, name, "cortex-m0")
    for target in ("cortex-m4", "cortex-m4-indexing"):
        for name in SETS:
            bench.scheme(name, target, ["encrypt", "decrypt"], profile=name in SMALL_SETS)
        for name in SMALL_SETS:
            bench.scheme(name, target, ["keygen"], profile=False)
    for target in ("cortex-m4-nofpu", "cortex-m3"):
        bench.scheme("ees743ep1", target, ["encrypt", "decrypt"], profile=False)
