"""Prepared keys: the header for a device, run on a simulated chip against the gateway's plain key,
and the private key that prepares itself.
"""

import random
from pathlib import Path

import pytest
from package.support import SECURE_SETS, assert_refused, flipped, output_of, run

import lab
from lab.keys import key_of
from wattle import DecryptionError, PrivateKey, _prepared, hpke

SEAL = """
int seal(uint8_t out[18], const wattle_sink *enc, const wattle_rng *rng)
{
    static uint64_t work[WATTLE_HPKE_WORK(HUB_WORK) / 8 + 1];
    const wattle_link_gateway *gateway = &hub;
    wattle_hpke_inputs inputs = {0};
    wattle_hpke state;

    return wattle_hpke_encap(gateway->kem, &state, enc, &gateway->public_key, rng, work, sizeof work) ||
           wattle_hpke_schedule(gateway->kdf, &state, NULL, &inputs, work, sizeof work) ||
           wattle_hpke_seal(&state, out, 18, (const uint8_t *)"21", 2, NULL, 0);
}
"""


def sealed_on(target, header):
    """The cycles, `enc` and the ciphertext of firmware that includes `header`."""
    m = lab.machine(target, ["seal"], extra_sources=[lab.c_source(header.decode() + SEAL)])
    out, enc = m.buffer(18), m.sink()
    result = m.call("seal", out, enc, m.rng(random.Random(0).randbytes(8192)))
    assert result.value == 0
    return result.cycles, bytes(enc.data), out.read()


@pytest.mark.parametrize(
    ("set_name", "target"),
    [
        ("mlkem768", "atmega1284"),
        ("sntrup653", "cortex-m0"),
        pytest.param("xwing", "cortex-m0", marks=pytest.mark.wide),
        pytest.param("mlkem512", "cortex-m0", marks=pytest.mark.wide),
        pytest.param("mlkem1024", "cortex-m0", marks=pytest.mark.wide),
    ],
)
def test_a_prepared_header_sends_the_same_bytes_sooner(folder, set_name, target):
    key = key_of(set_name)
    key.public_key.save("hub.pub")
    command = ("header", "-k", "hub.pub", "--name", "hub")
    plain_cycles, *plain = sealed_on(target, output_of(*command))
    cycles, enc, ciphertext = sealed_on(target, output_of(*command, "--prepared"))
    assert hpke.Suite(set_name).recipient(key.to_bytes(), enc).open(ciphertext) == b"21"
    assert [enc, ciphertext] == plain
    assert cycles < plain_cycles


def test_a_set_without_a_prepared_form_is_refused(folder):
    key_of("ees743ep1").public_key.save("hub.pub")
    assert_refused(
        run("header", "-k", "hub.pub", "--prepared", "-o", "hub.h"), "ees743ep1 has no prepared form"
    )
    assert not Path("hub.h").exists()


@pytest.mark.parametrize("set_name", [name for name in SECURE_SETS if name[:3] != "ees"] + ["ees743ep1"])
def test_a_private_key_prepares_itself_once_and_answers_as_before(set_name, monkeypatch):
    prepared, prepare = [], _prepared.prepare
    monkeypatch.setattr(_prepared, "prepare", lambda *given: prepared.append(given) or prepare(*given))
    key, suite = PrivateKey.from_bytes(key_of(set_name).to_bytes(), set_name), hpke.Suite(set_name)
    enc, sender = suite.sender(key.public_key)
    for use in range(40):
        assert suite.recipient(key, enc).export(b"", 32) == sender.export(b"", 32)
        assert len(prepared) == (use >= 32 and set_name != "ees743ep1")
    assert key.decrypt(key.public_key.encrypt(b"21")) == b"21"
    with pytest.raises(DecryptionError, match="cut short"):
        suite.recipient(key, enc[:-1])
    if prepared:
        rejections = {suite.recipient(k, flipped(enc, 0)).export(b"", 32) for k in (key, key.to_bytes())}
        assert len(rejections - {sender.export(b"", 32)}) == len(rejections) == 1
