"""The example of the page on Streamlined NTRU Prime."""

import lab
from families.sntrup import FAMILY
from manual import pages

EXAMPLE = pages.claim("docs/how-it-works/sntrup.md", "c")


def test_a_prepared_key_gives_the_vector_s_ciphertext_and_secret():
    m = lab.machine("host", ["prepare", "verify", "encapsulate"], extra_sources=[lab.c_source(EXAMPLE)])
    case = FAMILY.good_case("sntrup653", "encrypt")
    prepared = m.buffer(m.constant("WATTLE_SNTRUP653_PREPARED_PUBLIC_KEY_BYTES"))
    assert m.call("prepare", prepared, case.public_key).value == 0
    key, ct, secret = m.source(prepared.read()), m.sink(), m.buffer(32)
    assert m.call("verify", key).value == 0
    assert m.call("encapsulate", ct, secret, key, m.rng(case.random)).value == 0
    assert (ct.data, secret.read()) == (case.ciphertext, case.secret)
