"""X-Wing, against the outputs of CIRCL and Bouncy Castle."""

from dataclasses import replace

from families import ERR_DECRYPT, ERR_KEY, Case, Family, fresh_secrets
from lab.scheme import PREPARED, decrypts

P = 2**255 - 19
ORDER_EIGHT = [
    0x00B8495F16056286FDB1329CEB8D09DA6AC49FF1FAE35616AEB8413B7C7AEBE0,
    0x57119FD0DD4E22D8868E1C58C45C44045BEF839C55B1D0B1248C50A3BC959C5F,
]
SMALL_ORDER = [0, 1, P - 1, P, P + 1, *ORDER_EIGHT]  # the values of u for which X25519 gives zero

FIELDS = {
    "seed": "private_key",
    "public_key": "public_key",
    "encaps_random": "random",
    "ciphertext": "ciphertext",
    "shared_secret": "secret",
}


def case_of(entry):
    values = {ours: bytes.fromhex(entry[theirs]) for theirs, ours in FIELDS.items() if entry.get(theirs)}
    if "public_key" in values:
        values["keygen_random"] = values["private_key"]
    return Case("xwing", entry.get("comment", ""), **values, error=0 if "secret" in values else ERR_DECRYPT)


def read(vectors):
    cases = [case_of(entry) for entry in vectors["xwing"] + vectors["xwing_decaps"]]
    key = cases[0].public_key
    invalid = {
        "a coefficient of 4095": b"\xff\xff" + key[2:],
        "a point of order 8": key[:-32] + ORDER_EIGHT[0].to_bytes(32, "little"),
    }
    return cases + [
        Case("xwing", why, public_key=key, random=cases[0].random, error=ERR_KEY)
        for why, key in invalid.items()
    ]


def secret_spans(set_name, private_key):
    """The seed; in a prepared key, ML-KEM's s, z and checksum with sk_x, and the last checksum."""
    end = len(private_key)
    return [(end - 68 - 1188, end - 36), (end - 4, end)] if set_name.endswith(PREPARED) else [(0, end)]


def with_secrets(case, fill):
    """Only a prepared key's secrets can change without its public key."""
    key = bytearray(case.private_key)
    for start, stop in secret_spans(case.set, key) if case.set.endswith(PREPARED) else []:
        key[start:stop] = fill(stop - start)
    return bytes(key)


def time_class(operation, case):
    """The public key, which follows from the seed, and whether a ciphertext's point is refused."""
    if operation == "keygen":
        return case.keygen_random
    return (with_secrets(case, bytes), case.error) if decrypts(operation) else case.public_key


def vary(operation, case, random):
    if decrypts(operation):
        private_key = with_secrets(case, random.randbytes)
        return replace(case, private_key=private_key, ciphertext=random.randbytes(len(case.ciphertext)))
    return fresh_secrets(operation, case, random)


FAMILY = Family(
    name="xwing",
    sets=["xwing", "xwing" + PREPARED],
    focus=["xwing"],
    vector_file="xwing-age.json",
    read=read,
    secret_spans=secret_spans,
    time_class=time_class,
    vary=vary,
    keygen_is_comparable=False,
)
