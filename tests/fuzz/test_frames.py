"""Hypothesis on the frames of both links, and on what an operator types. `make fuzz` searches for longer."""

import contextlib
import re

import pytest
from gateway.field import Field, pieces
from hypothesis import strategies as st
from link.rig import Rig, data_of, sent, slip

from wattle import InputError
from wattle._cli._names import read_names
from wattle.link import SlipDecoder, _frames
from wattle.link._node import joins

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


@pytest.mark.wide
def test_edited_frames_of_a_node_never_change_what_is_stored_or_draw_a_reply(package, tmp_path, search):
    def check(case):
        edits, junk = case
        node = field.node(frame_bytes=600)
        field.fleet.send(node.id, b"open")
        genuine = [node.seal(b"a"), node.poll(), *pieces(node, 2), node.seal(b"b"), *joining]
        mixed = genuine + [bytes([kind]) + genuine[0][1:4] * named + rest for kind, named, rest in junk]
        for which, start, length, replacement in edits:
            frame = genuine[which % len(genuine)]
            mixed.insert(which % len(mixed), frame[:start] + replacement + frame[start + length :])
        assert sorted(field.hear(*mixed)) == [b"a", b"b"], f"frames: {mixed}"
        assert {reply.answers for reply in field.gateway.replies()} <= set(genuine)
        assert field.fleet.node(node.id).confirming and not field.gateway.cloned
        assert len([join for join in field.fleet.joins() if join.code]) <= 1

    junk = st.tuples(st.integers(0x80, 0xBF), st.booleans(), st.binary(max_size=60))
    with contextlib.closing(Field(tmp_path)) as field:
        joining = pieces(field.blank(frame_bytes=600), 2)
        search(st.tuples(st.lists(splices, max_size=12), st.lists(junk, max_size=5)), check)


def test_any_bytes_parse_or_are_malformed(search):
    def check(case):
        kind, rest = case
        frame = _frames.parse(bytes([kind]) + rest, 0)
        if isinstance(frame, _frames.Uplink):
            assert (frame.device << 32 | frame.counter).to_bytes(7, "big") == rest[:7]
            assert kind < 0x88 and len(rest) >= 15 and frame.counter > 255
        elif isinstance(frame, _frames.Piece):
            assert (frame.number >> 8 | frame.address[0], frame.address[1:], frame.x) == (
                kind,
                rest[:6],
                rest[6],
            )
            assert len(rest) >= 31 and frame.start > 0

    search(st.tuples(st.integers(0, 255) | st.integers(0x80, 0xAF), st.binary(max_size=40)), check)


@pytest.mark.wide
def test_a_typed_code_or_a_list_of_names_is_taken_or_refused_in_words(tmp_path, search):
    def check(case):
        code, names = case
        with contextlib.suppress(InputError):
            assert re.fullmatch("[0-9A-HJKMNP-TV-Z]{4}-[0-9A-HJKMNP-TV-Z]{4}", joins.typed_code(code))
        (tmp_path / "names").write_bytes(names)
        with contextlib.suppress(InputError):
            assert all(name and name == name.strip() for name in read_names(str(tmp_path / "names")))

    codes = st.text() | st.text("7K2Mxo9lU -\u2013\xdf", min_size=8, max_size=10)
    search(st.tuples(codes, st.binary() | st.text().map(str.encode)), check)
