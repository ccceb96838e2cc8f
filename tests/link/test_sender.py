"""The link's C sender: its bytes against a model, its rules, and the small chips against the host."""

import ctypes
import functools
import itertools
import random

import pytest
from cryptography.hazmat.primitives.asymmetric import mlkem
from link.rig import IO, KEY, OK, RNG, SIZE, STORE, numbers, sent

import lab
from lab.keys import key_of
from lab.sensor import ChipSensor, Sensor, Store, chip_roots
from models import link as model
from wattle import PrivateKey
from wattle.link import Identity

pytestmark = pytest.mark.usefixtures("package")

PSK, SEED = bytes(range(32)), bytes(range(32, 64))
SETS = ["mlkem768", "sntrup653", "ees743ep1"]


def fresh_store(psk=PSK, seed=SEED, device=0x0A0B0C):
    return Store(Identity(device, psk, seed).store())


def sensor_of(set_name="mlkem768", **options):
    return Sensor(key_of(set_name).public_key, fresh_store(), **options)


def kinds(frames):
    """Runs of fragments as E, and each reading as r."""
    runs = itertools.groupby(frames, lambda frame: frame[0])
    return "".join("E" if kind == 0x12 else "r" * len(list(run)) for kind, run in runs)


@pytest.mark.parametrize("frame_bytes", [32, 76, 1100, 4096])  # 76 and 1100 divide mlkem768's enc exactly
@pytest.mark.parametrize("set_name", ["mlkem768", "ees743ep1"])
def test_every_byte_is_the_models(set_name, frame_bytes):
    key, chance = key_of(set_name), random.Random(frame_bytes)
    device, entropy = model.Device(0x0A0B0C, PSK, SEED), chance.randbytes(32)
    sensor = sensor_of(set_name, frame_bytes=frame_bytes, entropy=lambda: entropy)
    for _ in range(7):  # round the ring of five
        assert sensor.store.data == device.store()
        sensor.reboot()
        readings = [b"", chance.randbytes(frame_bytes - 26), b"21.5"]
        frames = sent(sensor, *readings)
        device.advance(entropy)
        enc = b"".join(frame[8:-4] for frame in frames[:-3])
        if set_name == "mlkem768":
            device.schedule(0x41, mlkem.MLKEM768PrivateKey.from_seed_bytes(key.to_bytes()).decapsulate(enc))
        else:
            device.schedule(0xE610, model.stream(device.coins, 32))
        assert frames == device.fragments(enc, frame_bytes) + [
            device.reading(*each) for each in enumerate(readings)
        ]


@pytest.mark.parametrize("set_name", SETS)
def test_enc_is_the_same_in_any_workspace(set_name):
    sensor = sensor_of(set_name)
    first = sent(sensor, b"0")[:-1]
    sensor.work_bytes = lab.machine("host").constant(
        f"WATTLE_LINK_WORK(WATTLE_{set_name.upper()}_STREAM_WORK, 32)"
    )
    assert sensor.repeat() == OK
    assert sensor.take() == first
    sensor.work_bytes -= 1
    assert sensor.repeat() == sensor.start() == sensor.send(b"1") == SIZE


def test_enc_is_repeated_at_the_users_rate_without_touching_the_store_or_the_count():
    sensor = sensor_of(repeat_every=3)
    frames = sent(sensor, b"")
    stored = bytes(sensor.store.data)
    frames += sent(sensor, *[b""] * 7)
    assert sensor.repeat() == OK
    frames += sent(sensor, *[b""] * 4)
    assert kinds(frames) == "ErrrErrrErrErrrEr"
    assert [numbers(frame)[1:] for frame in frames if frame[0] == 0x11] == [(1, n) for n in range(12)]
    assert sensor.store.data == stored
    assert kinds(sent(sensor_of(repeat_every=0), *[b""] * 17)) == "E" + "r" * 16 + "Er"


def test_never_means_never():
    assert kinds(sent(sensor_of(), *[b""] * 65540)).count("E") == 1


def test_a_session_starts_on_request_and_when_its_counter_runs_out():
    sensor = sensor_of()
    assert sensor.start() == sensor.start() == OK
    sequence = ctypes.c_uint32.from_buffer(sensor.link, ctypes.sizeof(ctypes.c_void_p))  # after `config`
    sequence.value = 2**24 - 1
    frames = sent(sensor, b"last", b"next")
    assert kinds(frames) == "ErEr"
    assert [numbers(frame)[1:] for frame in frames if frame[0] == 0x11] == [(2, 2**24 - 1), (3, 0)]


@pytest.mark.parametrize(("frame_bytes", "length"), [(32, 7), (31, 0), (0, 0), (4097, 0)])
def test_a_wrong_size_costs_nothing(frame_bytes, length):
    sensor = sensor_of(frame_bytes=frame_bytes)
    assert sensor.send(bytes(length)) == SIZE
    assert (sensor.frames, sensor.store.data) == ([], fresh_store().data)


def test_a_radio_that_fails_at_any_frame_costs_no_session_and_repeats_no_nonce():
    whole = sent(sensor_of(frame_bytes=200), b"a", b"b")
    for failing in range(len(whole) - 1):
        sensor, calls = sensor_of(frame_bytes=200), itertools.count()
        sensor.radio_works = lambda calls=calls, failing=failing: next(calls) != failing
        assert sensor.send(b"a") == IO
        assert sensor.take() == whole[:failing]
        if whole[failing][0] == 0x11:
            assert sent(sensor, b"b") == whole[-1:]
        else:
            assert sent(sensor, b"a", b"b") == whole


def test_a_repeat_that_fails_does_not_restart_the_count():
    sensor = sensor_of()
    whole = sent(sensor_of(), b"a", b"b")
    sent(sensor, b"a")
    sensor.radio_works = lambda: False
    assert sensor.repeat() == IO
    sensor.radio_works = lambda: True
    assert sent(sensor, b"b") == whole[:-2] + whole[-1:]


def test_failing_entropy_sends_and_writes_nothing():
    sensor = sensor_of(entropy=lambda: None)
    assert sensor.send(b"") == RNG
    assert (sensor.frames, sensor.store.data) == ([], fresh_store().data)


def test_a_malformed_key_does_not_wear_the_store():
    sensor = sensor_of()
    sensor._key[:2] = b"\xff\xff"
    assert sensor.send(b"") == KEY
    stored = bytes(sensor.store.data)
    assert sensor.send(b"") == KEY
    assert (sensor.frames, sensor.store.data) == ([], stored)


def test_a_new_identity_ends_the_old_ones_session():
    sensor = sensor_of()
    sent(sensor, b"")
    sensor.store.data[:] = fresh_store(SEED, PSK, device=9).data
    assert (sensor.repeat(), sensor.frames) == (STORE, [])
    assert {numbers(frame)[:2] for frame in sent(sensor, b"")} == {(9, 1)}


@functools.cache
def machine(target, set_name, kdf="shake256"):
    return lab.machine(target, chip_roots(set_name, kdf))


@pytest.mark.parametrize("target", ["atmega2560", "cortex-m0", "asan", "valgrind"])
@pytest.mark.parametrize(
    ("set_name", "kdf"), [*((name, "shake256") for name in SETS), ("mlkem512", "hkdf-sha256")]
)
def test_each_target_sends_the_hosts_bytes_and_leaves_no_secret(target, set_name, kdf):
    m, key = machine(target, set_name, kdf), key_of(set_name)
    psk, seed = map(random.Random(1).randbytes, (32, 32))
    host = Sensor(key.public_key, fresh_store(psk, seed), kdf=kdf)
    device = model.Device(0x0A0B0C, psk, seed)
    device.advance()
    with m.scope():
        chip = ChipSensor(m, key.public_key, fresh_store(psk, seed), kdf=kdf)
        results = [chip.call("send", reading) for reading in (b"one", b"second")]
        assert [(result.value, result.errors) for result in results] == [(OK, 0)] * 2
        assert chip.frames == sent(host, b"one", b"second")
        assert chip.store.data == host.store.data
        if isinstance(m, lab.SimulatedMachine):
            ram = m.ram()
            for secret in (psk, seed, device.seed, model.first_draw(psk, 16), model.stream(device.coins, 32)):
                assert not any(secret[start : start + 8] in ram for start in range(0, len(secret), 8))
            assert ram.count(device.coins) == 1


@pytest.mark.parametrize("target", ["atmega2560", "cortex-m0"])
def test_the_instructions_run_do_not_depend_on_the_secrets(target):
    m, chance, traces = machine(target, "mlkem768"), random.Random(2), set()
    public_key = PrivateKey.from_bytes(bytes(64), "mlkem768").public_key
    for secret in (bytes, lambda size: b"\xff" * size, chance.randbytes):
        with m.scope():
            chip = ChipSensor(m, public_key, fresh_store(secret(32), secret(32)))
            result = chip.call("send", secret(6))
            traces.add((result.value, result.cycles, result.trace))
    assert [value for value, *_ in traces] == [OK]


def test_firmware_links_only_its_own_kem_direction_and_kdf():
    symbols = " ".join(machine("atmega2560", "mlkem768").program.symbols)
    assert "wattle_mlkem_encaps_stream" in symbols
    for unwanted in ("ntru", "sha256", "hmac", "decap", "keygen", "recipient", "aead_open", "mlkem512"):
        assert unwanted not in symbols
