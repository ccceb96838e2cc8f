"""NTRUEncrypt, against its vector file and keys that are damaged here."""

from dataclasses import replace

from families import ERR_DECRYPT, ERR_KEY, ERR_SIZE, Case, Family
from models.ntru import SETS, pack, unpack


def stored_as_trits(name, key):
    p = SETS[name]
    return len(p.d) == 1 and len(key) == p.public_len + (p.n + 4) // 5


def changed(data, at, value):
    data = bytearray(data)
    data[at] = value
    return bytes(data)


def damaged_headers(key, public_len):
    yield "an unknown tag", changed(key, 0, 0x03)
    yield "another OID length", changed(key, 1, 0x04)
    yield "another set's OID", changed(key, 4, key[4] ^ 1)
    yield "a filler bit after h", changed(key, public_len - 1, key[public_len - 1] | 1)


def damaged_bodies(name, body, as_trits):
    p = SETS[name]
    if as_trits:
        zero = next(i for i, byte in enumerate(body) if byte % 3 == 0)
        one = next(i for i, byte in enumerate(body) if byte % 3 == 1)
        low = next(i for i, byte in enumerate(body) if byte < 13)
        yield "a trit byte of 243 or more", changed(body, low, body[low] + 243)
        yield "a +1 too many", changed(body, zero, body[zero] + 1)
        yield "a -1 too many", changed(body, zero, body[zero] + 2)
        yield "a +1 too few", changed(body, one, body[one] - 1)
        yield "a -1 in place of a +1", changed(body, one, body[one] + 1)
        yield "a trit beyond N", changed(body, -1, body[-1] + 81)
        yield "only ones", bytes([121]) * (len(body) - 1) + b"\1"
        return
    good = unpack(p.index_bits, 2 * sum(p.d), body)
    yield "an index of N", pack(p.index_bits, [p.n, *good[1:]])
    yield "the greatest index last", pack(p.index_bits, [*good[:-1], 2**p.index_bits - 1])
    yield "an index twice", pack(p.index_bits, [good[1], *good[1:]])
    yield "an index with both signs", pack(p.index_bits, [*good[:-1], good[-2 * p.d[-1]]])
    if p.index_bits * len(good) % 8:
        yield "a filler bit after the indices", changed(body, -1, body[-1] | 1)


def malformed_keys(good):
    p, key = SETS[good.set], good.private_key
    as_trits = stored_as_trits(good.set, key)
    encrypting = Case(good.set, random=good.random, message=good.message, error=ERR_KEY)
    decrypting = Case(good.set, ciphertext=good.ciphertext, error=ERR_KEY)
    for why, public in damaged_headers(good.public_key, p.public_len):
        yield replace(encrypting, label=why, public_key=public)
    for why, private in damaged_headers(key, p.public_len):
        yield replace(decrypting, label=why, private_key=private)
    other_form = changed(key, 0, 0xFF if as_trits else 0xFE)
    yield replace(decrypting, label="the tag of the other form", private_key=other_form)
    for why, body in damaged_bodies(good.set, key[p.public_len :], as_trits):
        yield replace(decrypting, label=why, private_key=key[: p.public_len] + body)


def read(document):
    first_of_set = {}
    for entry in document["cases"] + document.get("alt_keys", []):
        fields = {k: bytes.fromhex(entry[k]) for k in ("public_key", "private_key", "message", "ciphertext")}
        salts = bytes.fromhex("".join([*entry.get("rejected_b", []), entry["b"]]))
        seeds = bytes.fromhex(entry["seed_f"] + entry["seed_g"]) if "seed_f" in entry else None
        case = Case(entry["set"], entry.get("note", ""), keygen_random=seeds, random=salts, **fields)
        first_of_set.setdefault(case.set, case)
        yield case
    for entry in document["invalid"] + document["noncanonical"]:
        fields = {k: bytes.fromhex(entry[k]) for k in ("private_key", "ciphertext")}
        error = ERR_SIZE if entry["fails"] == ["size"] else ERR_DECRYPT
        yield Case(entry["set"], entry["why"], error=error, **fields)
    for name in FOCUS:
        if name in first_of_set:
            yield from malformed_keys(first_of_set[name])


def time_class(operation, case):
    """Decryption's time depends on the key's form, and its path on the tag; encryption's on the length."""
    return case.private_key[0] if operation == "decrypt" else len(case.message or b"")


# Product form with SHA-256, and a plain set with SHA-1, a key of trits and frequent retries.
FOCUS = ("ees443ep1", "ees401ep1")

FAMILY = Family(
    name="ntru",
    sets=tuple(SETS),
    focus=FOCUS,
    vector_file="ntru-eess.json",
    read=read,
    secret_spans=lambda name, key: [(SETS[name].public_len, len(key))],
    time_class=time_class,
)
