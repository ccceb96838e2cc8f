"""Making and checking prepared keys. tests/schemes runs the vectors with them."""

import hashlib
import io
import random
import zlib
from dataclasses import replace

import pytest

import lab
from families.sntrup import FAMILY
from lab.scheme import (
    ERR_IO,
    ERR_KEY,
    ERR_SIZE,
    OK,
    PREPARED,
    Call,
    prepare,
    preparing_roots,
    roots_for,
    sizes_from_macros,
)
from models import sntrup as model

NAMES = list(model.SETS)
KINDS = ("public_key", "private_key")
HOSTS = ["host", "asan", "asan-indexing"]
CHIPS = ["atmega1284", "atmega1284-small", "cortex-m0", "cortex-m4", "big-endian"]

# Version 1, frozen: SHA-256 of the prepared public and private keys of each set's first vector.
SAMPLES = {
    "sntrup653": "e37e123f2d0b609539ba55c3d5eaaa7d41bbc160d511267c49758ee0d9e07e30",
    "sntrup761": "63a1b2107dc71410e7be41df146f2fbb2660d731a0919199bb19f6db06664b32",
    "sntrup857": "d80c8f5f6f71959448ef313853a45e9a656489004c04e6e90c9ef5ceda6ca4ab",
    "sntrup953": "a20daa1cd5fa143aa04ad5365f9f3f2075be2a50e1eb268a91aa1940d6cf63f5",
    "sntrup1013": "55a9ea556f96bb41ad41e567638f04879243178104cbeffcd090474efbfa6064",
    "sntrup1277": "f61782a9019e661b1741b0cd7272c8c974ee2f4646ada5451371339ebb9d31e4",
}

every_kind = pytest.mark.parametrize("kind", KINDS)


def machine(target):
    roots = [*roots_for(FAMILY.sets), *preparing_roots(NAMES[0] + PREPARED), "wattle_ram_read"]
    roots += [f"wattle_sntrup_check_prepared_{kind}" for kind in KINDS]
    return lab.machine(target, roots, ram=32 * 1024 if lab.TARGETS[target].simulated else None)


def sizes(m, name):
    return sizes_from_macros(m, FAMILY.sets)[name]


def prepared(m, name, kind, plain):
    return prepare(m, name + PREPARED, sizes(m, name + PREPARED), kind, plain)


def plain_key(name, kind):
    return getattr(FAMILY.cases(name, "keygen")[0], kind)


def framed(s, body, version=1):
    key = b"P" + bytes([version]) + (0xF000 + s.p).to_bytes(2, "little") + body
    return key + zlib.crc32(key).to_bytes(4, "little")


def by_the_manual(s, kind, plain):
    size = (s.p + 3) // 4
    pk = plain if kind == "public_key" else plain[2 * size : -size - 32]
    h = b"".join(
        ((v - s.q // 2) % s.q).to_bytes(2, "little") for v in model.unpack(io.BytesIO(pk), [s.q] * s.p)
    )
    if kind == "public_key":
        return framed(s, h + model.h(4, pk))
    return framed(s, h + plain[-32:] + plain[: 2 * size] + model.h(3, plain[-size - 32 : -32]))


def check(m, name, kind, key):
    with m.scope():
        source = m.struct("wattle_ram_read", m.buffer(key), len(key))
        return m.call(f"wattle_sntrup_check_prepared_{kind}", f"wattle_{name}", source).value


@pytest.mark.parametrize("target", HOSTS + CHIPS)
@pytest.mark.parametrize("name", NAMES)
def test_every_target_prepares_the_frozen_bytes_of_the_manual(target, name):
    m, s, keys = machine(target), model.SETS[name], b""
    for kind in KINDS:
        code, key = prepared(m, name, kind, plain_key(name, kind))
        assert (code, key) == (OK, by_the_manual(s, kind, plain_key(name, kind)))
        assert check(m, name + PREPARED, kind, key) == OK
        keys += key
    assert hashlib.sha256(keys).hexdigest() == SAMPLES[name]


@pytest.mark.parametrize("target", HOSTS)
@pytest.mark.parametrize("name", NAMES)
def test_a_public_key_out_of_range_is_reduced(target, name):
    plain = b"\xff" * len(plain_key(name, "public_key"))
    expected = by_the_manual(model.SETS[name], "public_key", plain)
    assert prepared(machine(target), name, "public_key", plain) == (OK, expected)


def refusal(m, name, kind, plain, *, room=0, work_room=0):
    """The result, which must leave the output and the workspace as they were."""
    size = sizes(m, name.removesuffix(PREPARED) + PREPARED)
    with m.scope():
        out = m.buffer(b"\7" * (getattr(size, kind) + room))
        work = m.buffer(b"\7" * (sizes(m, name).keygen + work_room))
        arguments = out, len(out), plain, len(plain), work, len(work)
        result = m.call(f"wattle_sntrup_prepare_{kind}", f"wattle_{name}", *arguments)
        assert set(out.read() + work.read()) == {7}
        return result.value


@pytest.mark.parametrize("name", NAMES)
def test_every_invalid_key_of_the_vectors_is_refused(name):
    invalid = [case.private_key for case in FAMILY.cases(name, "decrypt") if case.error == ERR_KEY]
    assert {refusal(machine("asan"), name + PREPARED, "private_key", key) for key in invalid} == {ERR_KEY}


@every_kind
def test_wrong_sizes_and_a_plain_set_are_refused(kind):
    m, name = machine("asan"), NAMES[0]
    plain = plain_key(name, kind)
    for wrong in (plain[:-1], plain + b"\0", prepared(m, name, kind, plain)[1]):
        assert refusal(m, name + PREPARED, kind, wrong) == ERR_SIZE
    assert refusal(m, name + PREPARED, kind, plain, room=-1) == ERR_SIZE
    assert refusal(m, name + PREPARED, kind, plain, work_room=-1) == ERR_SIZE
    assert refusal(m, name, kind, plain) == ERR_KEY
    assert check(m, name, kind, plain) == ERR_KEY


def test_a_prepared_set_makes_no_keys():
    m, name = machine("asan"), NAMES[0] + PREPARED
    call = Call(m, sizes(m, name), "keygen", replace(FAMILY.cases(NAMES[0], "keygen")[0], set=name))
    assert call.run().value == ERR_KEY
    assert call.callbacks["rng"].calls == []


@every_kind
def test_the_check_finds_damage_in_any_byte_and_another_version(kind):
    m, name = machine("host"), NAMES[0] + PREPARED
    key = prepared(m, NAMES[0], kind, plain_key(NAMES[0], kind))[1]
    damaged = [key[:at] + bytes([key[at] ^ 1 << at % 8]) + key[at + 1 :] for at in range(len(key))]
    damaged += [framed(model.SETS[NAMES[0]], key[4:-4], version=2), framed(model.SETS[NAMES[1]], key[4:-4])]
    assert {check(m, name, kind, each) for each in damaged} == {ERR_KEY}
    assert check(m, name, kind, key[:-1]) == ERR_SIZE
    for source in (None, m.source(key, fail_at=0), m.source(key, fail_at=5)):
        assert m.call(f"wattle_sntrup_check_prepared_{kind}", f"wattle_{name}", source).value == ERR_IO


@pytest.mark.parametrize("target", HOSTS)
@pytest.mark.parametrize("operation", ["encrypt", "stream", "decrypt"])
def test_operations_refuse_a_wrong_header_and_survive_other_damage(target, operation):
    m, name, kind = machine(target), NAMES[0] + PREPARED, KINDS[operation == "decrypt"]
    case = FAMILY.good_case(name, operation)
    key, words = getattr(case, kind), 2 * model.SETS[NAMES[0]].p
    damaged = [(key[:at] + bytes([key[at] ^ 1]) + key[at + 1 :], ERR_KEY) for at in range(4)]
    damaged += [
        (key[:4] + h + key[4 + words :], OK) for h in (b"\xff" * words, random.Random(0).randbytes(words))
    ]
    if operation == "decrypt":
        damaged.append((key[: words + 36] + b"\x03" + key[words + 37 :], ERR_KEY))  # the digit 3 in f
    for each, expected in damaged:
        with m.scope():
            call = Call(m, sizes(m, name), operation, replace(case, **{kind: each}))
            assert call.run().value == expected
            assert call.outputs["secret"].read() != case.secret
            assert expected == OK or not any(call.outputs["secret"].read())


@pytest.mark.parametrize("target", ["atmega1284", "cortex-m0"])
def test_preparing_a_private_key_takes_one_path_and_wipes_its_workspace(target):
    m, name, seen = machine(target), NAMES[0] + PREPARED, set()
    keys = {case.private_key for case in FAMILY.cases(NAMES[0], "decrypt") if case.error == OK}
    for key in sorted(keys)[:3]:
        with m.scope():
            out, work = m.buffer(sizes(m, name).private_key), m.buffer(sizes(m, name).keygen)
            arguments = out, len(out), key, len(key), work, len(work)
            result = m.call("wattle_sntrup_prepare_private_key", f"wattle_{name}", *arguments)
            seen.add((result.value, result.cycles, result.trace, any(work.read())))
    assert len(keys) > 1
    assert [(value, dirty) for value, _, _, dirty in seen] == [(OK, False)]


@pytest.mark.parametrize("target", ["atmega1284", "cortex-m0"])
def test_firmware_links_only_the_form_that_it_names(target):
    def linked(name, *operations):
        return set(lab.build.link(lab.TARGETS[target], roots_for([name], operations)).symbols)

    decoder = {"wattle_sntrup_decode", "wattle_sntrup_split", "wattle_sntrup_hash_key"}
    frame = {"wattle_prepared_check_header", "wattle_sntrup_read_coefficients"}
    plain, sender = linked(NAMES[0], "encrypt", "decrypt"), linked(NAMES[0] + PREPARED, "encrypt", "stream")
    assert plain & (decoder | frame) == decoder
    assert sender & (decoder | frame) == frame
    assert "wattle_crc32" not in linked(NAMES[0] + PREPARED, "encrypt", "decrypt")


@pytest.mark.parametrize("name", NAMES)
def test_hpke_begins_the_same_context_with_either_form(name):
    roots = [f"wattle_hpke_{each}_{side}" for each in FAMILY.sets for side in ("sender", "recipient")]
    m, contexts = lab.machine("host", [*roots, "wattle_hpke_encap", "wattle_hpke_decap"]), set()
    for form in (name, name + PREPARED):
        case, kem = FAMILY.good_case(form, "encrypt"), f"wattle_hpke_{form}"
        with m.scope():
            sent, received = (m.buffer(bytes(m.constant("sizeof(wattle_hpke)"))) for _ in range(2))
            enc, work = m.sink(), m.buffer(sizes(m, form).encrypt)
            inputs = m.source(case.public_key), m.rng(case.random)
            assert (
                m.call("wattle_hpke_encap", f"{kem}_sender", sent, enc, *inputs, work, len(work)).value == OK
            )
            inputs = enc.data, len(enc.data), case.private_key, len(case.private_key)
            assert (
                m.call("wattle_hpke_decap", f"{kem}_recipient", received, *inputs, work, len(work)).value
                == OK
            )
            assert (enc.data, sent.read()[:32], received.read()[:32]) == (
                case.ciphertext,
                case.secret,
                case.secret,
            )
            contexts.add((sent.read(), received.read()))
    assert len(contexts) == 1
