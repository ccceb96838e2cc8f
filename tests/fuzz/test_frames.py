"""Hypothesis on the link's frames. `make fuzz` searches for longer."""

import contextlib

from hypothesis import strategies as st
from link.rig import Rig, data_of, sent, slip

from wattle.link import SlipDecoder

splices = st.tuples(st.integers(0, 99), st.integers(0, 40), st.integers(0, 40), st.binary(max_size=12))
awkward_frames = st.lists(st.sampled_from(b"\xc0\xdb\xdc\xdd\x11"), min_size=1).map(bytes)


def test_edited_frames_never_change_what_is_stored(package, tmp_path, search):
    def check(case):
        edits, junk = case
        frames = sent(rig.sensor(frame_bytes=400), b"a", b"b")
        mixed = frames + junk
        for which, start, length, replacement in edits:
            frame = frames[which % len(frames)]
            mixed.insert(which % len(mixed), frame[:start] + replacement + frame[start + length :])
        assert sorted(data_of(rig.gateway.receive(mixed))) == [b"a", b"b"], f"frames: {mixed}"

    with contextlib.closing(Rig(tmp_path)) as rig:
        search(st.tuples(st.lists(splices, max_size=20), st.lists(st.binary(max_size=40), max_size=5)), check)


def test_serial_framing_recovers_from_any_noise_in_any_pieces(search):
    def check(case):
        frames, noise, piece = case
        line, decoder = noise + slip(frames), SlipDecoder()
        decoded = [
            frame for at in range(0, len(line), piece) for frame in decoder.feed(line[at : at + piece])
        ]
        assert decoded[-len(frames) :] == frames

    search(st.tuples(st.lists(awkward_frames, min_size=1), st.binary(), st.integers(1, 20)), check)
