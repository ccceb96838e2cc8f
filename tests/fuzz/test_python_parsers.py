"""Hypothesis on key files and encrypted files. `make fuzz` searches for longer."""

import base64
import io

import pytest
from hypothesis import strategies as st
from package.support import ONE_PER_SECURE_FAMILY, SAMPLES

from wattle import DecryptionError, InvalidKeyError, PrivateKey, _der, _files, _keyfile, _sets

pytestmark = pytest.mark.usefixtures("package")

PEMS = [path.read_bytes() for path in sorted(SAMPLES.iterdir()) if path.suffix in (".key", ".pub")]
BODIES = [base64.b64decode(b"".join(pem.splitlines()[1:-1])) for pem in PEMS]
TOKENS = [
    b"-----",
    b"-----BEGIN ",
    b"-----END ",
    b"KEY",
    b"WATTLE ",
    b"\xff\xfe",
    b"\x30\x80",
    b"\x84",
    b"\\",
    b"\n",
    b"\n-> ",
    b"\n--- ",
    b"age1",
    b"=",
]

insertions = st.binary(max_size=6) | st.sampled_from(TOKENS) | st.text(max_size=4).map(str.encode)
set_names = st.none() | st.sampled_from([entry.name for entry in _sets.ALL])


@st.composite
def edited(draw, originals):
    """One of `originals` with a few splices, often near an end, where the structure is."""
    data = draw(st.sampled_from(originals))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(-50, 50) | st.integers(0, len(data))) % (len(data) + 1)
        new = draw(insertions)
        removed = draw(st.just(len(new)) | st.integers(0, len(data)))
        data = data[:start] + new + data[start + removed :]
    return data


def element(tag_and_parts):
    tag, parts = tag_and_parts
    return _der._emit(tag, *parts)


der_leaves = st.sampled_from([b"\2\1\0", b"\6\x09" + _sets.find("mlkem768").oid, bytes(64), b"\0"])
der_trees = st.recursive(
    der_leaves | st.binary(max_size=9),
    lambda parts: st.tuples(st.sampled_from([0x30, 3, 4, 6, 0x80, 0x81]), st.lists(parts, max_size=4)).map(
        element
    ),
    max_leaves=8,
)


def test_any_key_file_is_a_usable_key_or_one_line_of_error(search):
    def check(case):
        try:
            key = _keyfile.parse(case[0], None, case[1])
        except InvalidKeyError as error:
            assert str(error).isprintable()
        else:
            assert _keyfile.parse(_keyfile.to_pem(key).encode(), key.kind, None).data == key.data

    contents = st.one_of(
        edited(PEMS),
        edited(BODIES),
        edited([(SAMPLES / f"xwing.{name}").read_bytes() for name in ("identity", "recipient")]),
        edited([body.hex(" ").encode() for body in BODIES]),
        st.tuples(st.just(0x30), st.lists(der_trees, max_size=4)).map(element),
        st.binary(max_size=200),
    )
    search(st.tuples(contents, set_names), check)


def test_text_around_a_key_changes_nothing(search):
    def check(case):
        pem, before, after, indent, line_end, encoding = case
        text = before + "\n" + "".join(indent + line + line_end for line in pem.decode().splitlines()) + after
        assert _keyfile.to_pem(_keyfile.parse(text.encode(encoding, "replace"), None, None)).encode() == pem

    encodings = [
        "utf-8",
        "utf-8-sig",
        "utf-16",
        "utf-16-le",
        "utf-16-be",
        "utf-32",
        "cp1251",
        "gbk",
        "euc-kr",
    ]
    line_ends = ["\n", "\r\n", "\r", " ", "", "\\n"]
    parts = st.sampled_from(PEMS), st.text(), st.text(), st.text(" \t>", max_size=5)
    search(st.tuples(*parts, st.sampled_from(line_ends), st.sampled_from(encodings)), check)


def test_an_edited_file_never_decrypts(search):
    def check(case):
        name, file = case
        if file not in files[name]:
            with pytest.raises(DecryptionError):
                keys[name].decrypt(file)

    keys = {name: PrivateKey.load(SAMPLES / f"{name}.key") for name in ONE_PER_SECURE_FAMILY}
    files = {name: [(SAMPLES / f"{name}.wattle").read_bytes()] for name in keys}
    search(st.one_of(st.tuples(st.just(name), edited(files[name])) for name in keys), check)


def test_an_age_file_gives_its_data_or_one_line_of_error(search):
    """Armor may be edited without harm, as by a blank line before it."""

    def check(file):
        try:
            _files.describe(_files.Source(io.BytesIO(file)))
            data = key.decrypt(file)
        except DecryptionError as error:
            assert str(error).isprintable()
        else:
            assert file == binary or (data, file.split()) == (bytes(range(256)), armored.split())

    key = PrivateKey.load(SAMPLES / "xwing.identity")
    binary, armored = ((SAMPLES / name).read_bytes() for name in ("xwing.age", "xwing.armored.age"))
    lines = [*binary.split(b"\n")[1:4], b"", b"-> a b", b"-> ", b"A" * 64, b"AA", b"---"]
    headers = st.lists(st.sampled_from(lines) | insertions).map(
        lambda some: b"\n".join([binary[:21], *some, b""])
    )
    search(edited([binary, armored]) | headers, check)
