"""Key files as people really save them: each reads like the clean one, or gets a message with the cause."""

import base64
import binascii
import contextlib
import json
import os
import quopri
import random
import re
import stat
import textwrap

import pytest
from asn1crypto import core, parser
from hypothesis import given
from hypothesis import strategies as st
from package.support import ONE_PER_SECURE_FAMILY, SECURE_SETS, flipped, vectors

import wattle
from lab.keys import key_of
from wattle import InvalidKeyError, PrivateKey, PublicKey, _armor, _keyfile
from wattle.hazmat import scheme

NOTE = "Schlüssel für das Gateway: naïve café, 2024-05-01\n"


def rewrapped(pem, width):
    first, *body, last = pem.splitlines()
    return "\n".join([first, *re.findall(f".{{1,{width}}}", "".join(body)), last])


SAVED_TEXT = {
    "clean": lambda text: text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "NEL": lambda text: text.replace("\n", "\x85").encode(),
    "line separators in UTF-16": lambda text: text.replace("\n", "\u2028").encode("utf-16"),
    "wide spaces": lambda text: textwrap.indent(text, "\u3000").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-le"),
    "UTF-16 with half a character": lambda text: text.encode("utf-16") + b"\n",
    "UTF-32": lambda text: text.encode("utf-32"),
    "DOS end of file": lambda text: text.encode() + b"\x1a",
    "indented": lambda text: textwrap.indent(text, " \t ").encode(),
    "no-break spaces": lambda text: textwrap.indent(text, "\xa0\xa0").encode("cp1252"),
    "blank lines": lambda text: text.replace("\n", " \n\n").encode(),
    "quoted twice": lambda text: ("On Monday you wrote:\n" + textwrap.indent(text, "> > ")).encode(),
    "one line": lambda text: text.replace("\n", " ").encode(),
    "one line without spaces": lambda text: text.replace("\n", "").encode(),
    "Markdown": lambda text: f"The key:\n```\n{text}```\n".encode(),
    "Latin-1 around": lambda text: (NOTE + text + NOTE).encode("latin-1"),
    "Shift JIS around": lambda text: f"公開鍵の表示\n{text}よろしく".encode("shift_jis"),
    "UTF-16 around": lambda text: f"Открытый ключ\n{text}谢谢".encode("utf-16"),
}
SAVED_PEM = SAVED_TEXT | {
    "wrapped at 76": lambda pem: rewrapped(pem, 76).encode(),
    "wrapped at 13": lambda pem: rewrapped(pem, 13).encode(),
    "reflowed": lambda pem: textwrap.fill(pem, 62).encode(),
    "reflowed and quoted": lambda pem: textwrap.indent(textwrap.fill(pem, 20), "> ").encode(),
    "invisible characters": lambda pem: pem.replace("\n", "\u200b\n\u200e").encode(),
    "terminal colours": lambda pem: f"\x1b[1;32m{pem}\x1b[0m".encode(),
    "JSON string": lambda pem: json.dumps(pem.replace("\n", "\r\n")).encode(),
    "quoted-printable": lambda pem: quopri.encodestring(rewrapped(pem, 200).encode()),
    "quoted-printable with its line ends": lambda pem: binascii.b2a_qp(
        pem.replace("\n", " \t\r\n").encode(), quotetabs=True, istext=False
    ),
    "no padding": lambda pem: pem.replace("=", "").encode(),
    "in JSON": lambda pem: json.dumps({"name": "gateway", "key": pem}).encode(),
    "in JSON made safe for HTML": lambda pem: (
        json.dumps(pem).replace("+", r"\u002B").replace("=", r"\u003d").replace("/", r"\/").encode()
    ),
    "sent and quoted": lambda pem: (pem + textwrap.indent(pem, "> ")).encode(),
    "appended in UTF-16": lambda pem: b"my key\r\n" + pem.encode("utf-16"),
    "after what looks like a mark": lambda pem: f"яю\n{pem}".encode("cp1251"),
    "after what looks like a longer mark": lambda pem: f"\0\n{pem}".encode("utf-16"),
    "beside a certificate": lambda pem: (_armor.wrap("CERTIFICATE", b"other") + pem).encode(),
    "in a signed mail": lambda pem: (
        "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n"
        + re.sub("(?m)^-", "- -", pem)
        + "-----BEGIN PGP SIGNATURE-----\n\nAAAA\n=AAAA\n-----END PGP SIGNATURE-----\n"
    ).encode(),
}
LIKE_DECORATION = ["3D", "20", "0A", "0D", "//", "+", "0x", "n", "x", "u002B"]
HEX_STYLES = [
    bytes.hex,
    lambda data: data.hex().upper(),
    lambda data: "0x" + data.hex(),
    lambda data: textwrap.fill(data.hex(), 61),
    lambda data: textwrap.fill(data.hex(" "), 48),
    lambda data: "\n".join(re.findall(".{1,45}", data.hex(":").upper())),
    lambda data: "pk = " + data.hex(),
    lambda data: "public key: " + data.hex(":"),
    lambda data: (
        "const uint8_t key[] = {" + textwrap.fill(", ".join(f"0x{byte:02x}" for byte in data)) + "};"
    ),
]


def both_halves(set_name):
    return key_of(set_name), key_of(set_name).public_key


def der_of(key):
    return base64.b64decode("".join(key.to_pem().splitlines()[1:-1]))


def pkcs8(case, form):
    """ML-KEM-768's forms, from the bytes that OpenSSL 3.5 writes."""
    algorithm, seed, key = "020100 300b0609608648016503040402", case["keygen_random"], case["private_key"]
    return bytes.fromhex(
        {
            "seed-only": f"3054 {algorithm} 0442 8040 {seed.hex()}",
            "priv-only": f"30820978 {algorithm} 04820964 04820960 {key.hex()}",
            "seed-priv": f"308209be {algorithm} 048209aa 308209a6 0440 {seed.hex()} 04820960 {key.hex()}",
        }[form]
    )


def mlkem768_cases():
    return [case for case in vectors("mlkem")["cases"] if case["set"] == "ML-KEM-768"]


@pytest.mark.parametrize("name", SECURE_SETS)
def test_every_set_is_saved_and_loaded(name, folder):
    for key, path in zip(both_halves(name), ("a.key", "a.pub"), strict=True):
        key.save(path)
        loaded = type(key).load(path, allow_legacy=True)
        assert (loaded.set_name, loaded.to_bytes()) == (name, key.to_bytes())
        assert loaded.fingerprint == key.fingerprint
        with pytest.raises(FileExistsError):
            key.save(path)
    assert stat.S_IMODE(os.stat("a.key").st_mode) == 0o600
    assert sorted(os.listdir()) == ["a.key", "a.pub"]


@pytest.mark.parametrize("way", SAVED_PEM)
def test_pem_as_people_save_it(way):
    for key in (half for name in ONE_PER_SECURE_FAMILY for half in both_halves(name)):
        assert type(key).parse(SAVED_PEM[way](key.to_pem())).to_pem() == key.to_pem()


@pytest.mark.parametrize("way", SAVED_PEM)
@given(digits=st.lists(st.sampled_from(LIKE_DECORATION), min_size=1, max_size=3), size=st.integers(1, 200))
def test_digits_that_look_like_decoration_are_kept(way, digits, size):
    data = base64.b64decode("".join(digits) * 400)[:size]
    assert set(_armor.unwrap(SAVED_PEM[way](_armor.wrap("PUBLIC KEY", data)))) == {("PUBLICKEY", data)}


@pytest.mark.parametrize("digits", LIKE_DECORATION)
@pytest.mark.parametrize("line_end", ["\n", "=\n", "=\r\n", "=\r"])
def test_a_line_may_start_with_such_digits(digits, line_end):
    rest = "A" * (8 - len(digits))
    pem = f"-----BEGIN PUBLIC KEY-----\nAAAA{line_end}{digits} {rest}\n-----END PUBLIC KEY-----"
    assert _armor.unwrap(pem.encode()) == [("PUBLICKEY", base64.b64decode(f"AAAA{digits}{rest}"))]


@pytest.mark.parametrize("way", SAVED_TEXT)
def test_hex_as_people_save_it(way):
    for key in (*both_halves("mlkem768"), key_of("ees743ep1")):
        for style in HEX_STYLES:
            content = SAVED_TEXT[way](style(key.to_bytes()) + "\n")
            assert type(key).parse(content, key.set_name).to_bytes() == key.to_bytes()


def test_bytes_that_name_their_set_need_none():
    for key in (*both_halves("mlkem1024"), *both_halves("ees743ep1")):
        data = der_of(key)
        for content in (data, data.hex(), base64.encodebytes(data)):
            assert type(key).parse(content).to_pem() == key.to_pem()
    assert PrivateKey.parse(der_of(key_of("mlkem768")) + b"\r\n").set_name == "mlkem768"


@pytest.mark.parametrize("start", [b"", b"\x30\x82\x04\x82\x30", b"\x01\xbb\x08\x00", b"\xff\xfe", b" \n"])
def test_bare_bytes_may_begin_like_anything(start):
    public = start + key_of("sntrup761").public_key.to_bytes()[len(start) :]
    seed = start + bytes(range(len(start), 64))
    assert PublicKey.parse(public, "sntrup761").to_bytes() == public
    assert PrivateKey.parse(seed, "mlkem512").to_bytes() == seed
    with pytest.raises(InvalidKeyError, match=r"--set.*fits sntrup761|libntru"):
        PublicKey.parse(public)


@pytest.mark.parametrize(
    ("encode", "command"),
    [(base64.b64encode, "base64 -d"), (base64.encodebytes, "base64 -d"), (binascii.hexlify, "xxd -r -p")],
)
def test_an_encoded_key_file_is_to_be_decoded_first(encode, command):
    for key in (*both_halves("mlkem768"), key_of("sntrup761")):
        pem = key.to_pem()
        for file in (pem.encode(), pem.encode("utf-16"), key.to_bytes().hex().encode(), encode(pem.encode())):
            with pytest.raises(InvalidKeyError, match=f"decode it first, with `{command}`"):
                type(key).parse(encode(file), key.set_name)


def test_the_ntru_references_der_is_named():
    """The algorithm's OID is the reference's; the rest is a SubjectPublicKeyInfo of any length."""
    algorithm = core.SequenceOf([core.ObjectIdentifier("1.3.6.1.4.1.8342.1.1.1.1")], spec=core.Any).dump()
    for length in (610, 1022, 1184 - 25):
        der = parser.emit(
            0, 1, 16, algorithm + core.OctetBitString(random.Random(1).randbytes(length)).dump()
        )
        for content in (der, der.hex(), base64.b64encode(der), _armor.wrap("PUBLIC KEY", der)):
            with pytest.raises(InvalidKeyError, match="NTRUEncrypt key in the NTRU reference's DER"):
                PublicKey.parse(content)


@given(data=st.data())
def test_lost_or_added_characters_never_give_another_key(data):
    key = data.draw(st.sampled_from(both_halves("mlkem768")))
    text = data.draw(
        st.sampled_from([key.to_pem(), key.to_bytes().hex(), base64.b64encode(der_of(key)).decode()])
    )
    start = data.draw(st.integers(0, len(text)))
    stray = data.draw(st.text(max_size=1) | st.sampled_from([*LIKE_DECORATION, "=", "\\", "\u0410"]))
    for edited in (text[:start] + stray + text[start:], text[:start] + "\xe9" + text[start + 1 :]):
        with contextlib.suppress(InvalidKeyError):
            assert type(key).parse(edited, "mlkem768").to_bytes() == key.to_bytes()


def test_text_of_a_seeds_length_is_not_a_seed():
    for text in (
        "ab" * 32,
        "correct horse battery staple".ljust(64, "!"),
        "word" * 16,
        "déjà vu".ljust(62, "!"),
    ):
        with pytest.raises(InvalidKeyError):
            PrivateKey.parse(text, "mlkem768")
    assert PrivateKey.parse(bytes(64), "mlkem768").to_bytes() == bytes(64)


def test_a_file_may_hold_both_halves():
    private, public = both_halves("sntrup761")
    for text in (private.to_pem() + public.to_pem(), public.to_pem() + private.to_pem()):
        assert PublicKey.parse(text) == public
        assert PrivateKey.parse(text).to_bytes() == private.to_bytes()


def test_mlkem_files_have_the_standard_bytes():
    case = mlkem768_cases()[0]
    key = PrivateKey.from_bytes(case["keygen_random"], "mlkem768")
    assert der_of(key) == pkcs8(case, "seed-only")
    spki = bytes.fromhex("308204b2 300b0609608648016503040402 038204a100")
    assert der_of(key.public_key) == spki + case["public_key"]
    for form, written in [("seed-only",) * 2, ("seed-priv", "seed-only"), ("priv-only",) * 2]:
        read = PrivateKey.parse(pkcs8(case, form))
        assert (der_of(read), read.public_key) == (pkcs8(case, written), key.public_key)


def test_pkcs8_may_carry_the_public_key():
    case, other = mlkem768_cases()[:2]
    start = bytes.fromhex("308204f9 020101") + pkcs8(case, "seed-only")[5:] + bytes.fromhex("818204a100")
    assert PrivateKey.parse(start + case["public_key"]).to_bytes() == case["keygen_random"]
    with pytest.raises(InvalidKeyError, match="disagrees with the public key"):
        PrivateKey.parse(start + other["public_key"])


def test_ntru_private_keys_in_their_other_forms():
    for case in vectors("ntru-eess")["alt_keys"]:
        key = PrivateKey.parse(case["private_key"], allow_legacy=True)
        assert key.public_key.to_bytes() == case["public_key"]


def test_libntru_keys_are_refused_by_name():
    for case in vectors("libntru-keys")["cases"]:
        for data in (case["public_key"], case["private_key"]):
            for content, set_name in [(data, None), (data, case["set"]), (data.hex().encode(), None)]:
                with pytest.raises(InvalidKeyError, match="libntru's format"):
                    _keyfile.parse(content, None, set_name)


def nested(depth):
    der = b""
    for _ in range(depth):
        der = b"\x30\x83" + len(der).to_bytes(3, "big") + der
    return der


def bad_private_keys():
    pem = key_of("sntrup761").to_pem()
    lines = pem.splitlines(keepends=True)
    case, other = mlkem768_cases()[:2]
    der = pkcs8(case, "seed-only")
    x25519 = bytes.fromhex("302e020100300506032b656e04220420") + bytes(32)
    return [
        ("is empty", b""),
        ("is empty", "\ufeff\r\n".encode("utf-16")),
        ("over 1 MB", pem + " " * 1_000_000),
        ("not PEM, hex or base64", "Dear Bob, the key is attached.\n"),
        ("is an encrypted file", key_of("mlkem768").public_key.encrypt(b"")),
        ("SSH key", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 me@home\n"),
        ("needs plain hyphens", pem.replace("-----", "\u2014\u2013")),
        ("it holds '#'", textwrap.indent(pem, "# ")),
        (r"hex is damaged: it holds '\\\\'", "".join(f"\\x{byte:02x}" for byte in der)),
        ("bare seed in base64", base64.b64encode(case["keygen_random"])),
        ("no END line", pem[:500]),
        ("no BEGIN line", pem[500:]),
        ("BEGIN and END lines disagree", pem.replace("END WATTLE SNTRUP761", "END WATTLE SNTRUP653")),
        ("has 1715 bytes", "".join(lines[:3] + lines[4:])),
        (r"it holds '\?'", pem[:100] + "?" + pem[101:]),
        ("a set that this Wattle lacks", pem.replace("761 P", "999 P")),
        ("public key, where a private key belongs", key_of("mlkem768").public_key.to_pem()),
        ("not a pair", pem + key_of("mlkem768").to_pem()),
        ("holds 3 keys", pem + key_of("mlkem768").to_pem() + key_of("mlkem512").to_pem()),
        ("OPENSSH PRIVATE KEY", _armor.wrap("OPENSSH PRIVATE KEY", b"x")),
        ("password", _armor.wrap("ENCRYPTED PRIVATE KEY", b"x")),
        (r"another algorithm \(x25519\)", x25519),
        ("odd number of digits", der.hex()[:-1]),
        ("hex is damaged: it holds 'O'", der.hex().replace("0", "O", 1)),
        ("interrupted", f"{der[:40].hex()}\nand then\n{der[40:].hex()}"),
        ("cut short", der[:-1]),
        ("not one sequence", der + der),
        ("seed disagrees", pkcs8(case | {"private_key": other["private_key"]}, "seed-priv")),
        ("seed disagrees", flipped(pkcs8(case, "seed-priv"), -1)),
        ("malformed", flipped(pkcs8(case, "priv-only"), -40)),
        (
            "parts do not agree",
            pkcs8(case | {"private_key": bytes(1152) + case["private_key"][1152:]}, "priv-only"),
        ),
        ("DER is malformed", nested(5000)),
        ("DER is malformed", b"\x30\x80" * 400_000),
        ("DER is malformed", b"\x30\x83\x0c\x35\x00" + b"\x30\x02\x05\x00" * 200_000),
        ("no END line", "-" * 499_000 + "-BEGIN PRIVATE KEY-" + "-" * 499_000),
        ("no set has a key of that length", bytes(range(200))),
    ]


def test_each_bad_file_gets_its_cause():
    for cause, content in bad_private_keys():
        with pytest.raises(InvalidKeyError, match=cause):
            PrivateKey.parse(content)


def test_the_wrong_kind_or_set_is_named(folder):
    key_of("mlkem768").save("my key")
    with pytest.raises(InvalidKeyError, match="my key: this is a private key, where a public key belongs"):
        PublicKey.load("my key")
    with pytest.raises(InvalidKeyError, match="belongs to mlkem768, not mlkem512"):
        PrivateKey.load(folder / "my key", "mlkem512")
    with pytest.raises(InvalidKeyError, match="not a key of mlkem512; their length fits mlkem768"):
        PublicKey.parse(key_of("mlkem768").public_key.to_bytes(), "mlkem512")
    with pytest.raises(InvalidKeyError, match="over 1 MB"):
        PublicKey.load("/dev/zero")


@pytest.mark.parametrize("name", ["sntrup761", "ees743ep1"])
def test_a_private_key_with_anothers_public_half_is_refused(name):
    public, private = scheme(name).keygen()
    other = scheme(name).keygen()[0]
    with pytest.raises(InvalidKeyError, match="parts do not agree"):
        PrivateKey.from_bytes(private.replace(public[5:], other[5:]), name)


def test_weak_sets_take_consent_at_every_door():
    key = key_of("ees443ep1")
    for door in (
        lambda **consent: PrivateKey.generate("ees443ep1", **consent),
        lambda **consent: PrivateKey.parse(key.to_pem(), **consent),
        lambda **consent: PublicKey.from_bytes(key.public_key.to_bytes(), "ees443ep1", **consent),
        lambda **consent: wattle.hpke.Suite("ees443ep1", **consent),
    ):
        with pytest.raises(wattle.LegacySetError, match=r"94 bits.*allow_legacy=True"):
            door()
        door(allow_legacy=True)
    for door in (PrivateKey.generate, wattle.hpke.Suite):
        with pytest.raises(wattle.InputError, match="not CCA-secure"):
            door("rlwe512", allow_legacy=True)


def test_a_key_shows_no_secret():
    key = key_of("mlkem768")
    assert repr(key) == f"<wattle.PrivateKey mlkem768 {key.fingerprint[:16]}>"
    assert repr(key.to_bytes()) not in repr(vars(key))
