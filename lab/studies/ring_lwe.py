"""The Ring-LWE paper's products, reduction, storage and scans."""

import random
from pathlib import Path

import lab
from lab.machines import Machine
from lab.values import Argument
from tools import gaussian_tables
from tools.ntt_tables import RINGS, Ring

from . import Study, require_equal

PAPER = "Liu et al., *Efficient Ring-LWE Encryption on 8-bit AVR Processors*"

PAPER_RINGS = RINGS[1:]
TRANSFORMS = ("schoolbook", "move_and_add", "lazy", "move_and_add_counted", "lazy_counted")
LAYOUTS = ("plain", "packed")
SAMPLES = 128  # a call
BY_RING = [f"n = {ring.n}" for ring in PAPER_RINGS]


def avr() -> Machine:
    roots = ["study_walk_by_bit", "study_walk_by_byte", "wattle_rlwe_coins_start"]
    roots += ["wattle_rlwe_noise_by_knuth_yao", "wattle_rlwe_noise_by_cdt"]
    for q, n, *_ in PAPER_RINGS:
        roots += [f"wattle_ntt{q}_forward", f"wattle_rlwe{n}_walk", f"wattle_rlwe{n}_cdt"]
        roots += [f"study_{name}_{q}" for name in ("sams2", *TRANSFORMS)]
        roots += [f"study_{name}_{q}{part}" for name in LAYOUTS for part in ("", "_store", "_load")]
    sources = [Path(__file__).with_name(name) for name in ("ring_lwe.c", "ring_lwe_kernels.S")]
    return lab.machine("atmega1284", roots, extra_sources=sources)


class Transforms:
    """Every transform of one random polynomial, each checked against the library's."""

    def __init__(self, machine: Machine, ring: Ring) -> None:
        q, n = ring.q, ring.n
        values = random.Random(q).choices(range(q), k=n)
        self.results: dict[str, lab.Result] = {}
        self.bytes = {"plain": 2 * n, "packed": n * q.bit_length() // 8}
        with machine.scope():
            twiddles = machine.flash(b"".join(w.to_bytes(2, "little") for w in ring.twiddles()[1:n]))
            a = machine.array("i16", values)
            self.results["library"] = machine.call(f"wattle_ntt{q}_forward", a)
            expected = [x % q for x in a.ints("i16")]
            for name in TRANSFORMS:
                a = machine.array("u16", values)
                self.results[name] = machine.call(f"study_{name}_{q}", a, twiddles)
                require_equal(a.ints("u16"), expected, f"{name} modulo {q}")
            for name in LAYOUTS:
                a, words = machine.array("u16", values), machine.buffer(self.bytes[name])
                machine.call(f"study_{name}_{q}_store", words, a)
                self.results[name] = machine.call(f"study_{name}_{q}", words, twiddles)
                machine.call(f"study_{name}_{q}_load", a, words)
                require_equal(a.ints("u16"), expected, f"{name} storage modulo {q}")

    def ratio(self, name: str, other: str) -> float:
        return self.results[name].cycles / self.results[other].cycles


def cycles(transforms: list[Transforms], name: str) -> list[int]:
    return [each.results[name].cycles for each in transforms]


def both(values: list[float], form: str) -> str:
    return " and ".join(format(value, form) for value in values)


def products(transforms: list[Transforms]) -> Study:
    saved = both([1 - t.ratio("move_and_add", "schoolbook") for t in transforms], ".1%")
    faster = both([t.ratio("move_and_add", "library") for t in transforms], ".1f")
    return Study(
        "Move-and-add products",
        "Cycles of a forward transform in assembly, fully reduced by SAMS2, on a simulated ATmega1284.",
        ["Product", *BY_RING],
        [
            ["column by column", *cycles(transforms, "schoolbook")],
            ["move-and-add", *cycles(transforms, "move_and_add")],
            ["the library's, by a stored twiddle", *cycles(transforms, "library")],
        ],
        f"Move-and-add saves {saved} of a transform: the reductions cost more than the product. The library "
        f"merges the two, reduces no sums until it must, and is {faster} times as fast, in constant time.",
    )


def subtractions(machine: Machine) -> Study:
    census = Path(__file__).with_name("ring_lwe_census.c")
    host = lab.machine("host", ["study_census", "study_remainder"], extra_sources=[census])
    rows: list[list[str | int]] = []
    most, third = [], []
    for q, *_ in PAPER_RINGS:
        draw = random.Random(q).randrange
        for a, w in [(0, 0), (q - 1, q - 1), *((draw(q), draw(q)) for _ in range(500))]:
            left = machine.call(f"study_sams2_{q}", a, w, returns="u16").value
            require_equal((left, left % q), (host.call("study_remainder", a, w, q).value, a * w % q), "SAMS2")
        for operand, bound in (("reduced", q), ("lazy", 1 << q.bit_length())):
            out = host.array("u32", [0] * 9)
            require_equal(host.call("study_census", out, bound, q).value, 0, f"the range of SAMS2 modulo {q}")
            counts = out.ints("u32")
            rows.append([str(q), operand, *counts[:4], sum(counts[4:])])
            if operand == "reduced":
                most.append(max(k for k, count in enumerate(counts) if count))
                third.append(sum(counts[3:]) / sum(counts))
    return Study(
        "SAMS2's final subtractions",
        "How many products of a coefficient and a twiddle need each number of subtractions of q, over all "
        "pairs, on the host; the AVR code gives the same remainders on a sample. The paper has no estimate "
        "for 12289, so that one is ours.",
        ["q", "Coefficient", "0", "1", "2", "3", "4 or more"],
        rows,
        f"The paper says at most two. Modulo 7681 it takes up to {most[0]}, and {third[0]:.1%} of products "
        f"need more than two. Modulo 12289 it takes up to {most[1]}, after a longer estimate: 1/12289 is not "
        "near a short sum of powers of two.",
    )


def laziness(transforms: list[Transforms]) -> Study:
    full, lazy = (
        [t.results[f"{name}_counted"].value for t in transforms] for name in ("move_and_add", "lazy")
    )
    return Study(
        "Lazy reduction",
        "The same transform with values kept below q, or below the next power of two with a last pass to "
        "reduce them. A correction adds or subtracts q once.",
        ["Reduction", *(f"{what}, {ring}" for what in ("Corrections", "Cycles") for ring in BY_RING)],
        [["full", *full, *cycles(transforms, "move_and_add")], ["lazy", *lazy, *cycles(transforms, "lazy")]],
        f"Corrections change by {both([b / a - 1 for a, b in zip(full, lazy, strict=True)], '+.1%')}, and "
        f"cycles by {both([t.ratio('lazy', 'move_and_add') - 1 for t in transforms], '+.1%')}. We do not see "
        "the paper's saving of about 6%: a correction that is spared leaves a larger value, which needs one "
        "later. The gain lies in skipping the tests, as the library does by knowing each layer's bounds.",
    )


def storage(transforms: list[Transforms]) -> Study:
    saved = [1 - t.bytes["packed"] / t.bytes["plain"] for t in transforms]
    return Study(
        "Packed coefficient storage",
        "One transform in C over both layouts, with the same product in assembly.",
        ["Layout", *(f"{what}, {ring}" for what in ("Bytes", "Cycles") for ring in BY_RING)],
        [[name, *(t.bytes[name] for t in transforms), *cycles(transforms, name)] for name in LAYOUTS],
        f"Packing saves {both(saved, '.1%')} of a polynomial and takes "
        f"{both([t.ratio('packed', 'plain') for t in transforms], '.1f')} times as long. The library saves "
        "more by holding fewer polynomials: two, with the key and the ciphertext streamed.",
    )


def sample(machine: Machine, n: int, function: str, *tables: Argument) -> tuple[list[int], int, int]:
    """Four polynomials, and for one the mean cycles of the sampler itself and of ChaCha20."""
    values, total, stream = [], 0, 0
    with machine.scope():
        coins, out = machine.buffer(bytes(128)), machine.buffer(2 * SAMPLES)
        machine.call("wattle_rlwe_coins_start", coins, 0)
        for _ in range(4 * n // SAMPLES):
            result = machine.call(function, out, coins, *tables, profile=True)
            values += out.ints("i16")
            total += result.cycles
            stream += result.profile["wattle_chacha20_block"].cycles
    return values, (total - stream) // 4, stream // 4


def scans(machine: Machine) -> Study:
    own: dict[str, list[int]] = {"by bit": [], "by byte": [], "tables, then by byte": [], "inversion": []}
    streams: dict[str, list[int]] = {name: [] for name in own}
    for n, width in gaussian_tables.WIDTHS.items():
        with machine.scope():
            columns = b"".join(c.to_bytes(8, "little") for c in gaussian_tables.matrix_columns(width))
            matrix = machine.flash(columns), len(gaussian_tables.magnitudes(width))
            runs = [
                sample(machine, n, "study_walk_by_bit", *matrix),
                sample(machine, n, "study_walk_by_byte", *matrix),
                sample(machine, n, "wattle_rlwe_noise_by_knuth_yao", f"wattle_rlwe{n}_walk"),
                sample(machine, n, "wattle_rlwe_noise_by_cdt", f"wattle_rlwe{n}_cdt"),
            ]
        require_equal((runs[0][0], runs[1][0]), (runs[2][0], runs[2][0]), f"a scan for n = {n}")
        for name, (_, sampler_cycles, stream_cycles) in zip(own, runs, strict=True):
            own[name].append(sampler_cycles)
            streams[name].append(stream_cycles)
    bit, byte, tables, inversion = (figures[0] for figures in own.values())
    stream, wider = streams["by bit"][0], streams["inversion"][0]
    return Study(
        "Knuth-Yao by bit, by byte and with tables",
        "Mean cycles for one polynomial, apart from the ChaCha20 stream that feeds it. The three walks "
        "give the same samples. The first two rows are C. The last two are the library's, mostly assembly; "
        "inversion is its constant-time sampler.",
        ["Sampler", *BY_RING, *(f"ChaCha20, {ring}" for ring in BY_RING)],
        [[name, *own[name], *streams[name]] for name in own],
        f"For n = 256, bytes are {bit / byte:.1f} times as fast as bits, and tables with assembly "
        f"{byte / tables:.0f} times as fast again. The stream then costs {stream / tables:.1f} times the "
        "walk, which the paper hides behind hardware AES. With its stream, constant time costs "
        f"{(inversion + wider) / (tables + stream):.1f} times as much.",
    )


def run() -> list[Study]:
    machine = avr()
    transforms = [Transforms(machine, ring) for ring in PAPER_RINGS]
    return [
        products(transforms),
        subtractions(machine),
        laziness(transforms),
        storage(transforms),
        scans(machine),
    ]
