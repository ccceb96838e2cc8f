"""Every later version must read these samples of version 1. They are never made again."""

import shutil

import pytest
from link.rig import data_of, sent, slip, store_of_image

import lab
from lab.sensor import Sensor, Store
from wattle import PrivateKey
from wattle.link import Fleet, Gateway, SlipDecoder

SAMPLES = lab.ROOT / "tests" / "link" / "samples"


@pytest.fixture
def key(package):
    return PrivateKey.load(lab.ROOT / "tests" / "package" / "samples" / "mlkem768.key")


@pytest.fixture
def fleet(tmp_path):
    with Fleet(shutil.copy(SAMPLES / "fleet.db", tmp_path)) as fleet:
        yield fleet


def test_the_database_keeps_its_devices_readings_and_windows(key, fleet):
    assert data_of(fleet.readings()) == [b"first", b"second", b"third"]
    assert [(each.id, each.revoked is None, each.stored, each.lost) for each in fleet.devices()] == [
        (1, True, 3, 1),
        (2, True, 0, 0),
        (3, False, 0, 0),
    ]
    frames = SlipDecoder().feed((SAMPLES / "frames.slip").read_bytes())
    assert [(each.id, each.data) for each in Gateway(fleet, key).receive(frames)] == [
        (4, b"late"),
        (5, b"next session"),
    ]
    assert fleet.refusals() == {"malformed": 1, "replay": 3}


def test_a_used_store_gives_the_same_next_session(key):
    sensor = Sensor(key.public_key, Store((SAMPLES / "device-1.store").read_bytes()), frame_bytes=64)
    assert (SAMPLES / "frames.slip").read_bytes().endswith(slip(sent(sensor, b"next session")))


def test_an_image_still_makes_a_device(key, fleet):
    sensor = Sensor(key.public_key, Store(store_of_image((SAMPLES / "device-2.hex").read_text())[1]))
    assert [(each.device, each.data) for each in Gateway(fleet, key).receive(sent(sensor, b"new"))] == [
        (2, b"new")
    ]
