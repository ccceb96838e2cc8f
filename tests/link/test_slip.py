"""The serial framing: the device's encoder, and the gateway's decoder on a bad line."""

import ctypes

from link.rig import IO, OK, sent, slip

from wattle import _native
from wattle.link import SlipDecoder


def test_the_device_encodes_as_the_host_does(package):
    frame, out = bytes(range(256)) + b"\xdb\xdc\xc0\xc0\xdb", ctypes.create_string_buffer(300)
    for room in (300, *range(len(slip([frame])))):
        buffer = (ctypes.c_size_t * 3)(ctypes.addressof(out), room, 0)
        sink = (ctypes.c_void_p * 2)(_native.address("wattle_buffer_write"), ctypes.addressof(buffer))
        code = _native.bind("wattle_slip_write", ctypes.c_int)(sink, frame, ctypes.c_size_t(len(frame)))
        assert (code, out[: buffer[2]]) == (OK if room == 300 else IO, slip([frame])[:room])


def test_a_lost_byte_or_a_debug_print_costs_at_most_its_own_frame(rig):
    frames = sent(rig.sensor(), b"0", b"1", b"2")[-3:]
    line = b"".join(slip([frame]) + "21.5 °C\r\n".encode() for frame in frames)
    for lost in range(len(line)):
        assert len(set(SlipDecoder().feed(line[:lost] + line[lost + 1 :] + b"\xc0")) & set(frames)) >= 2


def test_a_line_without_delimiters_takes_bounded_memory(rig):
    decoder = SlipDecoder()
    for _ in range(100):
        assert decoder.feed(b"\x11" + b"\xdb\xdc" * 30000) == []
    (junk,) = decoder.feed(b"\xc0")
    assert len(junk) < 9000
    assert (rig.gateway.receive([junk]), rig.gateway.refused) == ([], {"malformed": 1})
