"""HPKE's C calls: vectors made by other implementations, on the host and both chips, and misuse."""

import functools
import json
import random

import pytest

import lab
from wattle import DecryptionError, PrivateKey, _sets, hazmat, hpke

pytestmark = pytest.mark.usefixtures("package")

KEMS = {0x40: "mlkem512", 0x41: "mlkem768", 0x42: "mlkem1024"}
KDFS = {0x01: "wattle_hpke_hkdf_sha256", 0x11: "wattle_hpke_shake256"}
CASES = [
    case
    for case in json.loads((lab.ROOT / "tests" / "vectors" / "hpke.json").read_text())["cases"]
    if case["kem"] in KEMS and case["kdf"] in KDFS and case["aead"] == 3
]
SHAKE = KDFS[0x11]
SECURE_SETS = [entry for entry in _sets.ALL if entry.family != "rlwe"]
SIZE, KEY, DECRYPT, RNG, IO, LIMIT = -1, -2, -3, -4, -5, -8
CONTEXT_BYTES, EXPORTER_BYTES, SEQ_OFFSET = 55, 74, 44

every_case = pytest.mark.parametrize("case", CASES, ids=lambda case: "{kem:x}-{kdf:x}-{mode}".format(**case))


@functools.cache
def machine(target):
    if target == "asan":
        return lab.machine(target)
    calls = [f"wattle_hpke_{name}" for name in ("encap", "schedule", "seal", "export")]
    kems = [f"wattle_hpke_{name}_sender" for name in KEMS.values()]
    return lab.machine(target, [*calls, *kems, *KDFS.values(), "wattle_flash_read"])


def field(record, name):
    return bytes.fromhex(record[name])


class Side:
    """A context on a machine, with a workspace of exactly the published size."""

    def __init__(self, m, set_name="mlkem512", work="WATTLE_HPKE_WORK({}_STREAM_WORK)", kdf=SHAKE):
        self.m, self.set_name, self.kdf = m, set_name, kdf
        self.context, self.exporter = m.buffer(CONTEXT_BYTES, odd=True), m.buffer(EXPORTER_BYTES, odd=True)
        self.work = m.buffer(bytes(m.constant(work.format(f"WATTLE_{set_name.upper()}"))))

    def _in_work(self, name, *arguments, short=0):
        result = self.m.call(f"wattle_hpke_{name}", *arguments, self.work, len(self.work) - short)
        assert not any(self.work.read())
        return result.value

    def encap(self, public_key, rng, sink=None, **options):
        sink = self.m.sink() if sink is None else sink
        source = self.m.struct("wattle_flash_read", self.m.flash(public_key), len(public_key))
        kem = f"wattle_hpke_{self.set_name}_sender"
        return self._in_work("encap", kem, self.context, sink, source, rng, **options), sink.data

    def decap(self, enc, key, **options):
        kem = f"wattle_hpke_{self.set_name}_recipient"
        return self._in_work("decap", kem, self.context, enc, len(enc), key, len(key), **options)

    def schedule(self, info=b"", psk=b"", psk_id=b"", **options):
        inputs = self.m.struct(*(each for part in (info, psk, psk_id) for each in (part or None, len(part))))
        return self._in_work("schedule", self.kdf, self.context, self.exporter, inputs, **options)

    def export(self, context, length, kdf=None):
        with self.m.scope():
            out = self.m.buffer(length)
            code = self._in_work(
                "export", kdf or self.kdf, self.exporter, out, length, context or None, len(context)
            )
            return code or out.read()

    def crypt(self, name, data, aad=b"", *, room, seq=()):
        with self.m.scope():
            out = self.m.buffer(room, odd=True)
            arguments = (out, room, data or None, len(data), aad or None, len(aad))
            return self.m.call(f"wattle_hpke_{name}", self.context, *seq, *arguments).value or out.read()

    def seal(self, message, aad=b""):
        return self.crypt("seal", message, aad, room=len(message) + 16)

    def open(self, sealed, aad=b"", seq=None):
        room = max(0, len(sealed) - 16)
        if seq is None:
            return self.crypt("open", sealed, aad, room=room)
        return self.crypt("open_at", sealed, aad, room=room, seq=[lab.u64(seq)])

    def skip_to(self, seq):
        (self.context + SEQ_OFFSET).write(seq.to_bytes(8, "big"))


def finish_set_up(side, case):
    assert side.schedule(*(field(case, name) for name in ("info", "psk", "psk_id"))) == 0
    for export in case["exports"]:
        assert side.export(field(export, "context"), export["length"]) == field(export, "value")


@every_case
@pytest.mark.parametrize("target", ["asan", "atmega1284", "cortex-m0"])
def test_sender_gives_the_vectors(target, case):
    m = machine(target)
    with m.scope():
        sender = Side(m, KEMS[case["kem"]], kdf=KDFS[case["kdf"]])
        rng = m.rng(field(case, "encap_randomness"))
        assert sender.encap(field(case, "public_key"), rng) == (0, field(case, "enc"))
        finish_set_up(sender, case)
        expected = 0
        for message in case["messages"]:
            if message["seq"] != expected:  # the carries into 256 and 65,536 are still counted, not set
                sender.skip_to(message["seq"])
            assert sender.seal(field(message, "plaintext"), field(message, "aad")) == field(
                message, "ciphertext"
            )
            expected = message["seq"] + 1


@every_case
@pytest.mark.parametrize("form", ["seed", "expanded"])
def test_recipient_opens_the_vectors(case, form):
    m, name, key = machine("asan"), KEMS[case["kem"]], field(case, "private_key")
    work = "WATTLE_HPKE_SEED_WORK({})"
    if form == "expanded":
        key, work = hazmat.scheme(name).keygen_from_seed(key)[1], "WATTLE_HPKE_WORK({}_DECAPS_WORK)"
    with m.scope():
        recipient = Side(m, name, work, KDFS[case["kdf"]])
        assert recipient.decap(field(case, "enc"), key) == 0
        finish_set_up(recipient, case)
        for position, message in reversed(list(enumerate(case["messages"]))):
            arguments = field(message, "ciphertext"), field(message, "aad")
            assert recipient.open(*arguments, seq=message["seq"]) == field(message, "plaintext")
            assert recipient.open(*arguments, seq=message["seq"] + 2**32) == DECRYPT
            assert recipient.open(*arguments) == (DECRYPT if position else field(message, "plaintext"))


@pytest.mark.parametrize("entry", SECURE_SETS, ids=lambda entry: entry.name)
def test_every_set_is_a_kem_with_its_id_and_secret(entry):
    m, scheme = machine("asan"), hazmat.scheme(entry.name)
    public, private = scheme.keygen()
    with m.scope():
        sender, rng = Side(m, entry.name), m.rng(random.Random(entry.name).randbytes)
        code, enc = sender.encap(public, rng)
        secret = scheme.decaps(private, enc) if entry.is_kem else scheme.decrypt(private, enc)
        assert code == 0
        assert sender.context.read()[:32] == secret
        assert entry.is_kem or secret == rng.drawn[:32]
        work = "DECAPS" if entry.is_kem else "DECRYPT"
        recipient = Side(m, entry.name, f"WATTLE_HPKE_WORK({{}}_{work}_WORK)")
        assert recipient.decap(enc, private) == sender.schedule() == recipient.schedule() == 0
        assert sender.exporter.read()[64:] == b"HPKE" + entry.kem_id.to_bytes(2, "big") + b"\0\x11\0\3"
        assert recipient.open(sender.seal(b"21.5")) == b"21.5"


@pytest.mark.parametrize("length", [0, 31, 33])
def test_an_ntru_message_of_another_length_is_no_secret(length):
    key = PrivateKey.generate("ees743ep1")
    enc = hazmat.scheme("ees743ep1").encrypt(key.public_key.to_bytes(), bytes(length))
    with pytest.raises(DecryptionError):
        hpke.Suite("ees743ep1").recipient(key, enc)


@pytest.fixture
def pair():
    """A sender and a recipient, after their KEM and before their schedule."""
    m, case = machine("asan"), CASES[0]
    with m.scope():
        sender, recipient = Side(m), Side(m, work="WATTLE_HPKE_SEED_WORK({})")
        _, enc = sender.encap(field(case, "public_key"), m.rng(bytes(32)))
        assert recipient.decap(enc, field(case, "private_key")) == 0
        yield sender, recipient


def test_calls_out_of_order_are_refused(pair):
    sender, recipient = pair
    assert sender.seal(b"early") == recipient.open(bytes(16)) == KEY
    assert sender.schedule() == recipient.schedule() == 0
    sealed = sender.seal(b"one way")
    assert recipient.seal(b"reply") == sender.open(sealed) == sender.open(sealed, seq=0) == KEY
    assert sender.export(b"", 8, kdf=KDFS[0x01]) == KEY
    assert sender.schedule() == KEY  # it would start the nonces again
    assert sender.seal(b"late") == sender.export(b"", 8) == KEY


@pytest.mark.parametrize(
    "inputs",
    [
        {"psk": bytes(32)},
        {"psk_id": b"7"},
        {"psk": bytes(31), "psk_id": b"7"},
        {"info": bytes(65536)},
        {"psk": bytes(65536), "psk_id": b"7"},
        {"psk": bytes(32), "psk_id": bytes(65536)},
    ],
    ids=lambda inputs: "-".join(f"{name}{len(value)}" for name, value in inputs.items()),
)
def test_inputs_of_neither_mode_wipe_the_context(pair, inputs):
    sender, _ = pair
    assert sender.schedule(**inputs) == SIZE
    assert not any(sender.context.read() + sender.exporter.read())


def test_too_little_room_is_refused_and_costs_no_message(pair):
    sender, recipient = pair
    assert sender.schedule() == recipient.schedule() == 0
    assert sender.crypt("seal", b"1234", room=19) == sender.crypt("seal", b"", room=15) == SIZE
    sealed = sender.seal(b"1234")
    assert recipient.crypt("open", sealed, room=3) == SIZE
    assert recipient.open(sealed[:15]) == recipient.open(sealed[:-1]) == DECRYPT
    assert recipient.open(sealed) == b"1234"
    assert len(sender.export(b"", 65535)) == 65535
    assert sender.export(b"", 65536) == SIZE


def test_the_counter_stops_instead_of_wrapping(pair):
    sender, recipient = pair
    assert sender.schedule() == recipient.schedule() == 0
    for side in pair:
        side.skip_to(2**64 - 2)
    last = sender.seal(b"last")
    assert recipient.open(last, seq=2**64 - 2) == recipient.open(last) == b"last"
    assert sender.seal(b"more") == recipient.open(last) == LIMIT


def test_a_failed_set_up_leaves_nothing(pair):
    sender, recipient = pair
    m, public, seed, enc = sender.m, *(field(CASES[0], name) for name in ("public_key", "private_key", "enc"))
    failures = [
        (sender, RNG, lambda: sender.encap(public, m.rng(bytes(32), fail_at=0))[0]),
        (sender, IO, lambda: sender.encap(public, m.rng(bytes(32)), m.sink(fail_at=3))[0]),
        (sender, KEY, lambda: sender.encap(b"\xff" * len(public), m.rng(bytes(32)))[0]),
        (sender, SIZE, lambda: sender.encap(public, m.rng(bytes(32)), short=1)[0]),
        (recipient, SIZE, lambda: recipient.decap(enc[:-1], seed)),
        (recipient, SIZE, lambda: recipient.decap(enc, seed[:-1])),
        (recipient, SIZE, lambda: recipient.decap(enc, seed, short=1)),
        (recipient, SIZE, lambda: recipient.decap(enc, seed, short=len(recipient.work) - 100)),
    ]
    for side, code, attempt in failures:
        with m.scope():
            side.context.write(b"\x55" * CONTEXT_BYTES)
            assert attempt() == code
            assert not any(side.context.read())
            assert side.schedule() == KEY
