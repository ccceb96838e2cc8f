"""The parameters beyond the two named configurations."""

import pytest

import lab
from lab.cache import run_tool
from rtl import model, vectors
from rtl.design import DEGREES, SOURCES

from . import words

# With the named configurations and test_rare_paths.py, each set meets every Lanes and every HashCores.
SHAPES = [("ees1087ep1", 24, 4), ("ees1087ep1", 248, 3), ("ees1499ep1", 120, 4), ("ees1499ep1", 248, 1)]


@pytest.mark.parametrize(("set_name", "lanes", "cores"), SHAPES)
def test_the_vectors_in_constant_time(set_name, lanes, cores):
    known, timings = vectors.read(vectors.DEFAULT, set_name), set()
    program = model.build({"N": DEGREES[set_name], "Lanes": lanes, "HashCores": cores}, optimisation="-O0")
    with model.Model(program, set_name) as core:
        for vector in known.valid + known.refused:
            core.load(vector.public_key, vector.private_key)
            request = words.decrypt(vector.ciphertext)
            outcome = core.complete(request)
            timings.add((outcome.cycles, outcome.timing))
            if vector in known.valid:
                assert request.result(outcome.reply) == vector.message, vector.name
                assert core.encrypt(vector.message, *vector.salts) == vector.ciphertext, vector.name
            else:
                assert outcome.reply == [words.FAILURE], vector.name
    assert len(timings) == 1


@pytest.mark.parametrize(
    ("parameter", "message"),
    [
        ("N=1171", "n_must_be"),
        ("Lanes=8", "lanes_must_be"),
        ("Lanes=64", "lanes_must_be"),
        ("Lanes=1016", "lanes_must_be"),
        ("HashCores=0", "hash_cores_must_be"),
        ("HashCores=5", "hash_cores_must_be"),
    ],
)
def test_any_other_value_stops_elaboration(parameter, message):
    with pytest.raises(lab.BuildError, match=f"wattle_error_{message}"):
        run_tool(["verilator", "--lint-only", "--top-module", "wattle_ntru", f"-G{parameter}", *SOURCES])
