"""Ring-LWE has no outside vectors. Ours come from the model, as tests/rlwe/test_rlwe.py checks."""

from dataclasses import replace

from families import ERR_DECRYPT, ERR_KEY, Case, Family
from models.rlwe import SETS


def with_coefficient(model, data, index, value):
    values = model.unpack(data)
    values[index] = value
    return model.pack(values)


def refusals(case):
    """The least and the greatest bad coefficient, at the ends of each polynomial."""
    model = SETS[case.set]
    places = [(0, model.q), (-1, model.q), (model.n - 1, 2**model.bits - 1)]
    for index, value in places:
        refused = Case(case.set, label=f"coefficient {index} is {value}", error=ERR_KEY)
        public_key, private_key, ciphertext = (
            with_coefficient(model, data, index, value)
            for data in (case.public_key, case.private_key, case.ciphertext)
        )
        yield replace(refused, public_key=public_key, random=case.random, message=case.message)
        yield replace(refused, private_key=private_key, ciphertext=case.ciphertext)
        yield replace(refused, private_key=case.private_key, ciphertext=ciphertext, error=ERR_DECRYPT)


def read(vectors):
    for name, entries in vectors["sets"].items():
        cases = [Case(name, **{key: bytes.fromhex(text) for key, text in each.items()}) for each in entries]
        yield from cases
        yield from refusals(cases[0])


FAMILY = Family(
    name="rlwe",
    sets=list(SETS),
    focus=["rlwe256", "rlwe512_vartime"],
    vector_file="rlwe.json",
    read=read,
    secret_spans=lambda name, key: [(0, len(key))],
    # A refusal depends on the public ciphertext alone, and comes before the decoding.
    time_class=lambda operation, case: case.error,
    indexes_by_public_draws=lambda operation: operation == "keygen",
    constant_time=lambda name, operation: operation == "decrypt" or not SETS[name].vartime,
)
