"""ML-KEM's prepared keys, byte for byte. tests/schemes has what all prepared sets share."""

import hashlib

import pytest

import lab
from families import prepared
from families.mlkem import FAMILY, SETS
from lab.scheme import PREPARED, roots_for
from models.mlkem import Model

# Version 1, for the first key of the vectors: SHA-256 of the public key and then the private one.
FROZEN = {
    "mlkem512": "4b4d2f8e75f063d26e42730cadd1dbb2ea87fdec28187ed8854dc9483b3c65bd",
    "mlkem768": "07c7e6887c84e4162b9836404c925ad8696e4796e8e8dca072a90934ddc795c7",
    "mlkem1024": "66719cb55f64b5a8a8dc3193e03a0635d030a1009ebb38243ce11b28764c6aa1",
}


@pytest.mark.parametrize("name", SETS)
def test_the_bytes_are_the_models_and_stay_as_they_are(name):
    plain, reference = FAMILY.good_case(name, "keygen"), Model(name)
    case, secret_part = prepared(plain), plain.private_key[: 384 * reference.k] + plain.private_key[-32:]
    assert case.public_key == reference.prepare(plain.public_key)
    assert case.private_key == reference.prepare(plain.public_key, secret_part)
    assert hashlib.sha256(case.public_key + case.private_key).hexdigest() == FROZEN[name]


@pytest.mark.parametrize("target", ["atmega1284", "cortex-m0"])
def test_firmware_that_names_only_a_prepared_set_links_no_matrix_sampler(target):
    def linked(form):
        roots = roots_for([f"mlkem768{form}"], ["encrypt", "stream", "decrypt", "decrypt_stream"])
        roots += [f"wattle_hpke_mlkem768{form}_{side}" for side in ("sender", "recipient")]
        return set(lab.build.link(lab.TARGETS[target], roots).symbols)

    sampler = {"wattle_mlkem_multiply_by_sample", "wattle_mlkem_hash_key", "wattle_mlkem_is_reduced"}
    assert sampler <= linked("")
    assert not {*sampler, "wattle_mlkem_start_xof"} & linked(PREPARED)
