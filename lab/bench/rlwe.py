"""Ring-LWE: every operation of the four sets on both chips, and the two samplers."""

import statistics

import lab

from ._bench import Bench

CHIPS = ("atmega1284", "cortex-m0")
SAMPLERS = {"": ("cdt", "cdt"), "_vartime": ("knuth_yao", "walk")}  # by suffix: the method and its table
SAMPLES = 128  # a call
VARIANCES = {256: 20.36, 512: 23.61}


def sampler(bench: Bench, target: str, n: int, suffix: str) -> None:
    """The mean cycles for one polynomial, with its ChaCha20 stream and apart from it."""
    method, table = SAMPLERS[suffix]
    function, table = f"wattle_rlwe_noise_by_{method}", f"wattle_rlwe{n}_{table}"
    machine = lab.machine(target, [function, table, "wattle_rlwe_coins_start"])
    (size,) = machine.constants("sizeof(wattle_rlwe_coins)", include=["wattle/rlwe/rlwe_sample.h"])
    calls, cycles, stream, values = 32, 0, 0, []
    with machine.scope():
        coins, out = machine.buffer(bytes(size)), machine.buffer(2 * SAMPLES)
        machine.call("wattle_rlwe_coins_start", coins, 0)
        for _ in range(calls):
            result = machine.call(function, out, coins, table, profile=True)
            cycles += result.cycles
            stream += result.profile["wattle_chacha20_block"].cycles
            values += out.ints("i16")
    if abs(statistics.pvariance(values, 0) / VARIANCES[n] - 1) > 0.1:
        raise lab.Fault(f"{function} on {target} has the wrong variance")
    bench.record(f"rlwe{n}{suffix}/sample/{target}/cycles", cycles * n // (calls * SAMPLES))
    # The paper's generator was a hardware AES engine, which ran beside its sampler.
    bench.record(f"rlwe{n}{suffix}/sample-alone/{target}/cycles", (cycles - stream) * n // (calls * SAMPLES))


def run(bench: Bench) -> None:
    for target in CHIPS:
        for n in VARIANCES:
            for suffix in SAMPLERS:
                bench.scheme(f"rlwe{n}{suffix}", target, ["keygen", "encrypt", "stream", "decrypt"])
                bench.flash(f"rlwe{n}{suffix}", target, ["keygen", "encrypt", "decrypt"])
                sampler(bench, target, n, suffix)
    bench.scheme("rlwe256", "atmega328p", ["stream"])
    for n in VARIANCES:
        bench.scheme(f"rlwe{n}", "cortex-m4", ["keygen", "encrypt", "decrypt"], profile=False)
