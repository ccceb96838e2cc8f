"""The device's store under power cuts, decay and failing memory."""

import ctypes
import itertools
import random
import subprocess

import pytest
from link.rig import HEADER_BYTES, IO, KEY, LIMIT, OK, RECORD_BYTES, SIZE, STORE, numbers, sent

from lab.keys import key_of
from lab.sensor import Sensor, Store
from models import link as model
from wattle import _native
from wattle.link import Identity

pytestmark = pytest.mark.usefixtures("package")

IDENTITY = Identity(7, *map(random.Random(0).randbytes, (32, 32)))
TEARS = (
    lambda old, new: old,
    lambda old, new: new,
    lambda old, new: 0xFF,
    lambda old, new: 0x00,
    lambda old, new: old & new ^ 0x10,
)


def modelled(device=IDENTITY.id, records=5):
    return model.Device(device, IDENTITY.psk, IDENTITY.seed, records).store()


class CutStore(Store):
    """Writes `fuse` more bytes, tears the next one, and is then dead until `fuse` is set again."""

    fuse = None
    tear = None

    def read(self, offset, size):
        return None if self.fuse == -1 else super().read(offset, size)

    def write(self, offset, data):
        if self.fuse is None:
            return super().write(offset, data)
        if self.fuse >= len(data):
            self.fuse -= len(data)
            return super().write(offset, data)
        if self.fuse >= 0:
            torn = self.tear(self.data[offset + self.fuse], data[self.fuse])
            super().write(offset, data[: self.fuse] + bytes([torn]))
        self.fuse = -1
        return 1


def sensor_with(store):
    return Sensor(key_of("mlkem512").public_key, store, frame_bytes=800)


def boot(sensor, fuse=None, tear=None):
    """Start up and send a reading. Returns its frames: none if the power failed."""
    sensor.store.fuse, sensor.store.tear = fuse, tear
    sensor.reboot()
    code = sensor.send(b"x")
    frames = sensor.take()
    assert (code, len(frames)) == ((STORE, 0) if sensor.store.fuse == -1 else (OK, 2))
    return frames


def written_records(store):
    records = (
        store.data[start : start + RECORD_BYTES]
        for start in range(HEADER_BYTES, len(store.data), RECORD_BYTES)
    )
    return [record for record in records if set(record) != {0xFF}]


@pytest.mark.parametrize("records", [2, 3])
def test_no_cut_and_no_cut_in_the_recovery_repeats_a_session(records):
    sensor, chance = sensor_with(CutStore(IDENTITY.store(records))), random.Random(records)
    store, first, timelines = sensor.store, boot(sensor), 0
    start = bytes(store.data)

    def assert_fresh(*boots):
        """Neither a session number nor an `enc`, and so no key, comes twice; and no old seed is left."""
        nonlocal timelines
        sessions = [numbers(frames[0])[1] for frames in boots]
        assert sessions == sorted(set(sessions))
        assert len({frames[0][8:-4] for frames in boots}) == len(boots)
        assert len(written_records(store)) == 1
        timelines += 1

    for cut in range(2 * RECORD_BYTES):
        for tear in TEARS:
            store.data[:] = start
            assert not boot(sensor, cut, tear)
            assert_fresh(first, boot(sensor), boot(sensor))
        for second_cut in itertools.count():
            store.data[:] = start
            assert not boot(sensor, cut, chance.choice(TEARS))
            if recovered := boot(sensor, second_cut, chance.choice(TEARS)):
                assert_fresh(first, recovered, boot(sensor))
                break
            assert_fresh(first, boot(sensor))
    assert timelines > (2 * RECORD_BYTES) ** 2


def test_any_flipped_bit_refuses_or_does_not_matter():
    sensor = sensor_with(CutStore(IDENTITY.store(3)))
    boot(sensor)
    start, expected = bytes(sensor.store.data), boot(sensor)
    for bit in range(8 * len(start)):
        sensor.store.data[:] = start
        sensor.store.data[bit // 8] ^= 1 << bit % 8
        sensor.reboot()
        in_use = bit // 8 < HEADER_BYTES or (bit // 8 - HEADER_BYTES) // RECORD_BYTES == 1
        assert (sensor.send(b"x"), sensor.take()) == ((STORE, []) if in_use else (OK, expected))


@pytest.mark.parametrize("stuck", range(HEADER_BYTES, HEADER_BYTES + 2 * RECORD_BYTES, 13))
def test_a_byte_that_does_not_keep_a_write_stops_the_session(stuck):
    class Worn(Store):
        def write(self, offset, data):
            super().write(offset, data)
            if offset <= stuck < offset + len(data):
                self.data[stuck] ^= 1
            return 0

    sensor = sensor_with(Worn(IDENTITY.store()))
    assert (sensor.send(b"x"), sensor.frames) == (STORE, [])


class StuckStore(Store):
    """One bit is stuck at `level`, and the bytes written are counted."""

    def __init__(self, data, address, level):
        super().__init__(data)
        self.address, self.level, self.written = address, level, 0
        self.stick()

    def stick(self):
        self.data[self.address] = self.data[self.address] & ~4 | 4 * self.level

    def write(self, offset, data):
        self.written += len(data)
        super().write(offset, data)
        self.stick()
        return 0


@pytest.mark.parametrize("level", [0, 1])
@pytest.mark.parametrize("record", [1, 2, 4])
@pytest.mark.parametrize("byte", [0, 20, 38])
def test_a_stuck_bit_ends_all_writing_and_is_reported(level, record, byte):
    store = StuckStore(IDENTITY.store(), HEADER_BYTES + record * RECORD_BYTES + byte, level)
    sensor = sensor_with(store)
    assert STORE in (sensor.start() for _ in range(100))
    written = store.written
    sensor.take()
    for _ in range(3):
        assert (sensor.send(b"x"), sensor.frames, store.written) == (STORE, [], written)
        assert store_id(sensor) == (STORE, 0)
        sensor.reboot()


def test_a_record_whose_writes_fail_wears_out_no_other():
    class Verifying(StuckStore):
        def write(self, offset, data):
            places.add(offset)
            return super().write(offset, data) or self.data[offset : offset + len(data)] != data

    places, bad = set(), HEADER_BYTES + 3 * RECORD_BYTES
    sensor = sensor_with(Verifying(IDENTITY.store(), bad + 9, 0))
    assert ([sensor.send(b"x") for _ in range(5)], places) == ([STORE] * 5, {bad})


@pytest.mark.parametrize("lost", range(2))
def test_one_lost_write_is_not_damage(lost):
    class Glitching(Store):
        def write(self, offset, data):
            return 0 if next(calls) == lost else super().write(offset, data)

    calls = itertools.count()
    assert sent(sensor_with(Glitching(IDENTITY.store())), b"x") == sent(
        sensor_with(Store(IDENTITY.store())), b"x"
    )


@pytest.mark.parametrize(
    ("callback", "code"), [("read", STORE), ("write", STORE), ("send", IO), ("gateway", KEY)]
)
def test_a_null_in_the_configuration_is_an_error_that_changes_nothing(callback, code):
    sensor = sensor_with(Store(IDENTITY.store()))
    setattr(sensor._config, callback, dict(sensor._config._fields_)[callback]())
    assert (sensor.send(b"x"), sensor.start(), sensor.repeat()) == (code, code, code)
    assert (sensor.frames, sensor.store.data) == ([], IDENTITY.store())


@pytest.mark.parametrize(("member", "code"), [(0, KEY), (1, KEY), (2, IO)], ids=["kem", "kdf", "read"])
def test_a_null_in_the_gateways_key_is_an_error_that_changes_nothing(member, code):
    sensor = sensor_with(Store(IDENTITY.store()))
    sensor._gateway[member] = None
    assert (sensor.send(b"x"), sensor.frames, sensor.store.data) == (code, [], IDENTITY.store())


@pytest.mark.parametrize("callback", ["read", "write"])
def test_provisioning_through_a_null_callback_is_an_error(callback):
    sensor = sensor_with(Store(b"\xff" * 237))
    setattr(sensor._config, callback, dict(sensor._config._fields_)[callback]())
    assert provision(sensor) == STORE


@pytest.mark.parametrize("frame", [b"", b"frame"])
@pytest.mark.parametrize("line", [None, (ctypes.c_void_p * 2)()], ids=["no sink", "no function"])
def test_slip_without_a_line_fails(line, frame):
    assert _native.bind("wattle_slip_write", ctypes.c_int)(line, frame, ctypes.c_size_t(len(frame))) == IO


def test_a_read_that_fails_at_any_call_is_an_error_and_repeats_nothing():
    class Flaky(Store):
        def read(self, offset, size):
            return None if next(calls) == 0 else super().read(offset, size)

    for failing in itertools.count():
        sensor, calls = sensor_with(Flaky(IDENTITY.store())), itertools.count(-failing)
        if (code := sensor.send(b"x")) == OK:
            break
        assert code == STORE
        assert all(frame[0] == 0x12 for frame in sensor.take())
        assert numbers(sent(sensor, b"y")[-1])[2] == 0
    assert failing > 10


@pytest.mark.parametrize(
    "data",
    [
        b"\xff" * 237,
        bytes(237),
        b"",
        modelled()[:-1],
        modelled()[:HEADER_BYTES] + b"\xff" * 195,
        modelled()[:HEADER_BYTES] + modelled(8)[HEADER_BYTES:],
        modelled(0),
    ],
    ids=["erased", "zeroed", "none", "short", "no record", "another's record", "id 0"],
)
def test_a_blank_or_damaged_store_refuses(data):
    sensor = sensor_with(Store(data))
    assert (sensor.send(b"x"), sensor.frames, sensor.store.data) == (STORE, [], data)


def test_the_last_session_is_the_last():
    device = model.Device(IDENTITY.id, IDENTITY.psk, IDENTITY.seed)
    device.session = 2**24 - 3
    sensor = sensor_with(Store(device.store()))
    assert numbers(sent(sensor, b"x")[-1])[1] == 2**24 - 2
    assert (sensor.start(), sensor.send(b"x"), sensor.frames) == (LIMIT, LIMIT, [])


def store_call(sensor, name, *arguments):
    store = ctypes.byref(sensor._config, type(sensor._config).read.offset)
    return _native.bind(f"wattle_store_{name}", ctypes.c_int)(store, *arguments)


def provision(sensor, device=IDENTITY.id):
    return store_call(sensor, "provision", ctypes.c_uint32(device), IDENTITY.psk, IDENTITY.seed)


def store_id(sensor):
    device = ctypes.c_uint32(99)
    return store_call(sensor, "id", ctypes.byref(device)), device.value


@pytest.mark.parametrize(("size", "records"), [(120, 2), (237, 5), (275, 5), (20000, 255)])
@pytest.mark.parametrize("blank", [b"\xff", b"\0"])
def test_only_a_blank_store_takes_an_identity(blank, size, records):
    sensor = sensor_with(Store(blank * size))
    assert store_id(sensor) == (OK, 0)
    assert provision(sensor, 0) == provision(sensor, 2**24) == SIZE
    assert provision(sensor) == OK
    assert store_id(sensor) == (OK, IDENTITY.id)
    assert provision(sensor, 8) == STORE
    assert sensor.store.data == modelled(records=records).ljust(size, blank)
    assert IDENTITY.store(records) == modelled(records=records)


def test_too_small_a_store_is_not_blank():
    sensor = sensor_with(Store(b"\xff" * 119))
    assert (store_id(sensor), provision(sensor)) == ((STORE, 0), SIZE)


def test_a_cut_while_provisioning_leaves_a_store_that_is_blank_whole_or_refuses():
    outcomes = set()
    for cut, tear in itertools.product(range(HEADER_BYTES + RECORD_BYTES), TEARS):
        sensor = sensor_with(CutStore(b"\xff" * 237))
        sensor.store.fuse, sensor.store.tear = cut, tear
        assert provision(sensor) == STORE
        sensor.store.fuse = None
        outcomes.add((store_id(sensor), sensor.send(b"x"), bool(sensor.frames)))
    assert outcomes == {((OK, 0), STORE, False), ((STORE, 0), STORE, False), ((OK, IDENTITY.id), OK, True)}


def test_binutils_reads_the_image_as_the_store(tmp_path):
    (tmp_path / "image.hex").write_text(IDENTITY.intel_hex(7, address=300))
    subprocess.run(
        ["objcopy", "-I", "ihex", "-O", "binary", "image.hex", "image.bin"], cwd=tmp_path, check=True
    )
    sections = subprocess.run(
        ["objdump", "-h", "image.hex"], cwd=tmp_path, capture_output=True, text=True
    ).stdout
    assert (tmp_path / "image.bin").read_bytes() == modelled(records=7)
    assert f"{300:08x}" in sections
