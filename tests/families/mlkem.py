"""ML-KEM, against the outputs of mlkem-native."""

from dataclasses import replace

from families import ERR_KEY, Family, fresh_secrets, kem_case

SETS = ["mlkem512", "mlkem768", "mlkem1024"]


def read(vectors):
    yield from (kem_case(entry) for entry in vectors["cases"] + vectors["rejected"])
    yield from (kem_case(entry, random=bytes(32), error=ERR_KEY) for entry in vectors["invalid_public_keys"])
    yield from (kem_case(entry, error=ERR_KEY) for entry in vectors["invalid_private_keys"])


def secret_spans(set_name, private_key):
    """s and z. Between them lie the public key, which is 32 bytes longer than s, and its hash."""
    return [(0, (len(private_key) - 96) // 2), (len(private_key) - 32, len(private_key))]


def embedded_key(private_key):
    (_, start), (stop, _) = secret_spans("", private_key)
    return private_key[start:stop]


def time_class(operation, case):
    """The public key, which in key generation follows from d."""
    if operation == "keygen":
        return case.keygen_random[:32]
    return embedded_key(case.private_key) if operation == "decrypt" else case.public_key


def vary(operation, case, random):
    """Key generation can only vary z here; tests/mlkem varies its noise under one matrix."""
    if operation == "keygen":
        return replace(case, keygen_random=case.keygen_random[:32] + random.randbytes(32))
    if operation == "decrypt":
        public = embedded_key(case.private_key)
        private_key = random.randbytes(len(public) - 64) + public + random.randbytes(32)
        return replace(case, private_key=private_key, ciphertext=random.randbytes(len(case.ciphertext)))
    return fresh_secrets(operation, case, random)


FAMILY = Family(
    name="mlkem",
    sets=SETS,
    focus=["mlkem768", "mlkem512", "mlkem1024"],
    vector_file="mlkem.json",
    read=read,
    secret_spans=secret_spans,
    time_class=time_class,
    vary=vary,
)
