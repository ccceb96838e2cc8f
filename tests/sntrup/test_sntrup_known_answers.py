"""The first record of NIST's known-answer files, by its SHA-256.

NIST's generator takes a new key after every request, so a file depends on whether a polynomial is drawn in
one request or a word at a time. The bulk digests, and the first three by words, are those of PQClean's
META.yml files; the other three come from running PQClean with its requests split.
"""

import hashlib

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

import lab
from lab.scheme import OK, Call, Case, roots_for, sizes_from_macros
from models.sntrup import SETS

DIGESTS = {
    ("sntrup653", "bulk"): "0d8643f1c81a20f4de836542224c49f01a3d4498d612f98577d76710896ed7fc",
    ("sntrup761", "bulk"): "afc42c3a5b10f4ef69654250097ebda9b9564570f4086744b24a6daf2bd1f89a",
    ("sntrup857", "bulk"): "8e58185a923122f15522eba1626f7f01f5bd5aa4503c1245df88f0e31a22d967",
    ("sntrup953", "bulk"): "8c786712c07f62d81a1f5e3952db73d0b789d55ca72fd601ba23d20a309bf85c",
    ("sntrup1013", "bulk"): "bbc3d76c65da19761a671321c7a1aefa3d2abaf876c1b1d7c892c71665bf6a0e",
    ("sntrup1277", "bulk"): "d87346476ee6d70d6a8b27f811bf3cf20c1bd2b2d836f64c9c83348d5769865a",
    ("sntrup653", "word"): "91dae8987131825001061f9d194bbfde53b3d17f3962f6992a3ec5fa3cf141d7",
    ("sntrup761", "word"): "2eba10673b9077530ba9c063d22f2534e415a6da42985c333c6baee133cc0ff1",
    ("sntrup857", "word"): "eb63dfbd70483c57c558f00db8211a723255c0c86e395ab4ce88148a623b2d27",
    ("sntrup953", "word"): "3bd03d074960bfb2ffd525419afa6c230801ffb0b1e2680094efb4d5a7d43f2c",
    ("sntrup1013", "word"): "f1304c75ab8857ea18a91ba17590960d9c053390094059f2bca19370896f0688",
    ("sntrup1277", "word"): "12d98f148872df2c65bee121dcffaac156a96891239fdaa3b59b494c4bb04b15",
}


class NistGenerator:
    """AES-256 CTR_DRBG without a derivation function."""

    def __init__(self, seed):
        self.key, self.counter = bytes(32), 0
        self.draw(0, seed)

    def draw(self, length, mixed_in=bytes(48)):
        first = ((self.counter + 1) % 2**128).to_bytes(16, "big")
        stream = Cipher(algorithms.AES(self.key), modes.CTR(first)).encryptor()
        out = stream.update(bytes(length + -length % 16))[:length]
        state = stream.update(mixed_in)
        self.key, self.counter = state[:32], int.from_bytes(state[32:], "big")
        return out


@pytest.mark.parametrize("target", ["host", "host-indexing"])
@pytest.mark.parametrize(("name", "style"), DIGESTS)
def test_first_record(name, style, target):
    p = SETS[name].p
    seed = NistGenerator(bytes(range(48))).draw(48)
    generator = NistGenerator(seed)

    def polynomial():
        return generator.draw(4 * p) if style == "bulk" else b"".join(generator.draw(4) for _ in range(p))

    # No record needs a second g.
    case = Case(
        name, keygen_random=polynomial() + polynomial() + generator.draw((p + 3) // 4), random=polynomial()
    )
    m = lab.machine(target, roots_for(list(SETS)))
    for operation in ("keygen", "encrypt"):
        call = Call(m, sizes_from_macros(m, list(SETS))[name], operation, case)
        assert call.run().value == OK
        case = call.completed()
    fields = {
        "seed": seed,
        "pk": case.public_key,
        "sk": case.private_key,
        "ct": case.ciphertext,
        "ss": case.secret,
    }
    record = "count = 0\n" + "".join(f"{key} = {value.hex().upper()}\n" for key, value in fields.items())
    assert hashlib.sha256(record.encode()).hexdigest() == DIGESTS[name, style]
