"""ML-KEM, against the outputs of mlkem-native."""

from dataclasses import replace

from families import ERR_KEY, Case, Family, fresh_secrets, kem_case
from lab.scheme import PREPARED, decrypts
from models.mlkem import Model, shake128

SETS = ["mlkem512", "mlkem768", "mlkem1024"]


def read(vectors):
    yield from (kem_case(entry) for entry in vectors["cases"] + vectors["rejected"])
    yield from (kem_case(entry, random=bytes(32), error=ERR_KEY) for entry in vectors["invalid_public_keys"])
    yield from (kem_case(entry, error=ERR_KEY) for entry in vectors["invalid_private_keys"])


def modelled_case(name, seed, message, xof=shake128):
    reference = Model(name, xof)
    pk, sk = reference.keygen(seed)
    ciphertext, secret = reference.encaps(pk, message)
    keys = {"keygen_random": seed, "public_key": pk, "private_key": sk}
    return Case(name, **keys, random=message, ciphertext=ciphertext, secret=secret)


def secret_spans(set_name, private_key):
    """s and z. In a plain key the public key and its hash lie between them; in a prepared one they come
    last, but for the checksum."""
    size, end = int(set_name.removeprefix("mlkem").removesuffix(PREPARED)) * 3 // 2, len(private_key)
    return [(end - 36 - size, end)] if set_name.endswith(PREPARED) else [(0, size), (end - 32, end)]


def with_secrets(case, fill):
    key = bytearray(case.private_key)
    for start, stop in secret_spans(case.set, key):
        key[start:stop] = fill(stop - start)
    return bytes(key)


def time_class(operation, case):
    """The public key, which in key generation follows from d."""
    if operation == "keygen":
        return case.keygen_random[:32]
    return with_secrets(case, bytes) if decrypts(operation) else case.public_key


def vary(operation, case, random):
    """Key generation can only vary z here; tests/mlkem varies its noise under one matrix."""
    if operation == "keygen":
        return replace(case, keygen_random=case.keygen_random[:32] + random.randbytes(32))
    if decrypts(operation):
        private_key = with_secrets(case, random.randbytes)
        return replace(case, private_key=private_key, ciphertext=random.randbytes(len(case.ciphertext)))
    return fresh_secrets(operation, case, random)


FAMILY = Family(
    name="mlkem",
    sets=[*SETS, *(name + PREPARED for name in SETS)],
    focus=["mlkem768", "mlkem512", "mlkem1024"],
    vector_file="mlkem.json",
    read=read,
    secret_spans=secret_spans,
    time_class=time_class,
    vary=vary,
)
