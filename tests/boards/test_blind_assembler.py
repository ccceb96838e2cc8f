"""Some Arduino cores tell the assembler nothing of the processor. Its kernels must still suit the C."""

import pytest

from families import all_families
from lab import build as builder
from lab.scheme import operations_of
from schemes.harness import Build, Rig, check_case


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "macros"),
    [("cortex-m0", ()), ("cortex-m4", ()), ("cortex-m4", ("-DNRF52833_XXAA",))],
    ids=["m0", "m4-unnamed", "m4-named-by-a-macro"],
)
def test_the_known_answers(target, macros, monkeypatch):
    compile_file = builder.compile_file

    def blindly(compiler, flags, source):
        return compile_file(compiler, macros if source.suffix == ".S" else flags, source)

    monkeypatch.setattr(builder, "compile_file", blindly)
    for family in all_families():
        rig, name = Rig(family, Build(target)), family.focus[0]
        for operation in set(operations_of(name)) - {"keygen"}:
            check_case(rig, operation, family.good_case(name, operation))
