"""The decoders, against bytes that others have made."""

import json
import struct

import pytest
from cayennelpp import LppFrame
from cayennelpp.lpp_type import LppType
from hypothesis import given, settings
from hypothesis import strategies as st

from wattle import InputError
from wattle.link._values import decode, make_spec


def decoded(words, data):
    kind, *fields = words.split()
    return decode(make_spec(kind, fields), data)


@pytest.mark.parametrize(
    ("words", "data", "values"),
    [
        ("text", b"21.5\r\n", {"value": 21.5}),
        ("text", b"door open\0", {"value": "door open"}),
        ("text", b"A0=204, A1=-3e2;mode=eco", {"A0": 204, "A1": -300.0, "mode": "eco"}),
        ("text t:°C h:%", b"\xef\xbb\xbf21.5,40", {"t": 21.5, "h": 40}),
        ("text", "١٢".encode(), {"value": "١٢"}),
        (
            "json",
            b'{"a": {"b": [5, true]}, "c": null, "d": "x"}',
            {"a.b.0": 5, "a.b.1": True, "c": None, "d": "x"},
        ),
        ("json t", b"7", {"t": 7}),
        ("lpp", bytes.fromhex("016700d7 026851"), {"temperature_1": 21.5, "humidity_2": 40.5}),
        (
            "packed t:i16:0.1 _:u8 v:u16be:5/1023",
            struct.pack("<hx", -215) + b"\3\xff",
            {"t": -21.5, "v": 5.0},
        ),
        (
            "packed a:f32 b:f64be c:i24",
            struct.pack("<f", 21.3) + struct.pack(">d", 0.1) + b"\xff" * 3,
            {"a": 21.3, "b": 0.1, "c": -1},
        ),
        ("packed n:u64", b"\xff" * 8, {"n": 2**64 - 1}),
    ],
)
def test_values(words, data, values):
    result = decoded(words, data)
    assert (json.dumps(result.values), result.error) == (json.dumps(values), None)


@pytest.mark.parametrize(
    ("words", "data", "error"),
    [
        ("text", b"\xff", "not UTF-8"),
        ("text a b", b"1 2 3", "3 values, and the decoder names 2"),
        ("text t:°C", b"broken", "t is not a number"),
        ("text", b"a=1 a=2", "same name"),
        ("text", b"1" * 4097, "more than 4,096 bytes"),
        ("json", b"{", "not JSON"),
        ("json", b"[" * 9 + b"1" + b"]" * 9, "more than 8 deep"),
        ("json", b"[" * 2048 + b"]" * 2048, "more than 8 deep"),
        ("json", json.dumps([0] * 65).encode(), "more than 64 values"),
        ("json", b'{"a": "\\ud800"}', "not valid Unicode"),
        ("json", b'{"\\n": 1}', "printable"),
        ("lpp", b"\1\x67\0", "ends inside an item"),
        ("lpp", b"\1\x05\0", "5 is not a type"),
        ("packed t:i16", b"abc", "3 bytes, and the layout 2"),
    ],
    ids=lambda value: value[:20],
)
def test_what_does_not_decode_says_why(words, data, error):
    result = decoded(words, data)
    assert result.values == {} and error in result.error


@pytest.mark.parametrize(
    ("words", "data"),
    [("text a b", b"nan,1"), ("json", b'{"a": 1e999, "b": 1}'), ("packed a:f32 b:u8", b"\0\0\xc0\x7f\1")],
)
def test_a_failed_sensor_costs_one_value(words, data):
    result = decoded(words, data)
    assert result.values == {"a": None, "b": 1} and result.error.startswith("a is NaN")


@pytest.mark.parametrize(
    "words",
    [
        "lpp a",
        "packed",
        "packed a",
        "packed a:f16",
        "packed a:u8:0",
        "packed a:u8:1/0",
        "text a a",
        "json :V",
    ],
)
def test_a_wrong_decoder_is_refused(words):
    with pytest.raises(InputError):
        decoded(words, b"")


@pytest.mark.parametrize("spec", ["", "[]", '["zip"]', '["packed", "a"]', "[1]"])
def test_a_damaged_decoder_marks_the_reading(spec):
    assert "damaged" in decode(spec, b"1").error


@pytest.mark.parametrize("code", [code for code in range(256) if LppType.get_lpp_type(code)])
@pytest.mark.parametrize("byte", [0x01, 0x93])
def test_each_type_of_lpp_against_a_peer(code, byte):
    data = bytes([7, code, *range(byte, byte + LppType.get_lpp_type(code).size)])
    (item,) = LppFrame.from_bytes(data).data
    assert list(decoded("lpp", data).values.values()) == pytest.approx(item.value)


@settings(max_examples=150)
@given(
    st.sampled_from(["text", "text a:V b", "json", "lpp", "packed a:f32:1e9 b:f64:1e99"]),
    st.binary(min_size=12, max_size=12) | st.text('{}[]":,=-.e019an \\ud8').map(str.encode),
)
def test_any_bytes_give_strict_json(words, data):
    json.dumps(decoded(words, data).values, allow_nan=False, ensure_ascii=False).encode()
