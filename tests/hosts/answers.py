"""One known answer of each set, in the form that known_answers.c reads and writes."""

from typing import NamedTuple

from package.support import vectors

from families import xwing
from wattle import _sets


class Answer(NamedTuple):
    family: str
    set_name: str
    message: bytes
    random: bytes
    output: bytes


def known_answers():
    found = {}
    for case in vectors("mlkem")["cases"] + vectors("sntrup")["cases"] + vectors("ntru-eess")["cases"]:
        parameters = _sets.find(case["set"])
        if parameters.is_kem:
            random, end = case["keygen_random"] + case["encaps_random"], case["shared_secret"] * 2
        else:
            salts = b"".join(map(bytes.fromhex, case.get("rejected_b", []))) + case["b"]
            random, end = case["seed_f"] + case["seed_g"] + salts, case["message"]
        output = case["public_key"] + case["private_key"] + case["ciphertext"] + end
        name = parameters.name
        found[name] = Answer(parameters.family, name, case.get("message", b""), random, output)
    case = xwing.FAMILY.good_case("xwing", "keygen")
    output = case.public_key + case.private_key + case.ciphertext + case.secret * 2
    found["xwing"] = Answer("xwing", "xwing", b"", case.keygen_random + case.random, output)
    return [*found.values()]
