"""RV32IMC, in instructions: the kernels of its back end, and the main set of each family."""

import random

import lab
from lab import symmetric
from lab.scheme import PREPARED

from . import Bench, mlkem, sym

TARGET = "rv32imc"


def run(bench: Bench) -> None:
    machine, draw = lab.machine(TARGET, symmetric.ROOTS), random.Random(0).randbytes
    for name in ("keccak/permute", "ascon/permute12"):
        _, call, arguments = sym.CALLS[name]
        bench.record_call(f"{name}/{TARGET}", call(machine, draw, *arguments))
    mlkem.transforms(bench, TARGET)
    for name in mlkem.SETS:
        bench.scheme(name, TARGET, mlkem.OPERATIONS, profile=False)
    bench.flash("mlkem768", TARGET, mlkem.OPERATIONS)
    for name in ("mlkem768" + PREPARED, "sntrup761"):
        bench.scheme(name, TARGET, ["encaps", "decaps"], profile=False)
    bench.scheme("ees743ep1", TARGET, ["encrypt", "decrypt"], profile=False)
