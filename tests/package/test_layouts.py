"""Whatever the package repeats of C's structures and constants is what the compiler makes of the headers."""

import ctypes

import pytest

import lab
from lab.keys import seeded_scheme
from wattle import _context, _native, _prepared, _scheme, _sets
from wattle._files import chunks
from wattle._material import Material
from wattle.link import _frames, _identity
from wattle.link._node import crypto, identity

STRUCTURES = {
    "wattle_buffer": _context._Buffer,
    "wattle_hpke_inputs": _context._Inputs,
    "wattle_source": _context._Source,
    "wattle_storage": identity._Storage,
}
OPAQUE = {
    "wattle_file_key": chunks._Key,
    "wattle_hpke": _context._State,
    "wattle_hpke_exporter": _context._Exporter,
}
POINTER = ctypes.sizeof(ctypes.c_void_p)

# By header, since the two links use some of the same names.
CONSTANTS = {
    "wattle.h": {
        "WATTLE_ERR_KEY": _native.ERR_KEY,
        "WATTLE_ERR_DECRYPT": _native.ERR_DECRYPT,
        "WATTLE_ERR_RNG": _native._ERR_RNG,
        "WATTLE_PUBLIC_KEY_BYTES": _prepared._KEY_BYTES["public"],
        "WATTLE_PRIVATE_KEY_BYTES": _prepared._KEY_BYTES["private"],
        "WATTLE_STREAM_WORK + 1": _scheme._SIZES,
        "WATTLE_HPKE_TAG_BYTES": _context.TAG_BYTES,
        "WATTLE_LINK_PSK_BYTES": _identity.PSK_BYTES,
        "WATTLE_LINK_SEED_BYTES": _identity.SEED_BYTES,
        "WATTLE_LINK_MAX_FRAME_BYTES": _frames.MAX_FRAME_BYTES,
        "WATTLE_NODE_MAX_FRAME_BYTES": _frames.MAX_FRAME_BYTES,
        "WATTLE_NODE_MAX_FRAME_BYTES - WATTLE_NODE_REPLY_OVERHEAD_BYTES": _frames.MAX_COMMAND_BYTES,
        "WATTLE_NODE_OVERHEAD_BYTES": _frames.NODE_OVERHEAD_BYTES,
        # The package passes each of these as an array of two pointers: the callback, then its context.
        "sizeof(wattle_rng)": 2 * POINTER,
        "sizeof(wattle_sink)": 2 * POINTER,
        "offsetof(wattle_rng, ctx)": POINTER,
        "offsetof(wattle_sink, ctx)": POINTER,
    },
    "wattle/hpke/suite.h": {
        "HPKE_SECRET_BYTES": _scheme._SECRET_BYTES,
        "HPKE_SHAKE256_ID": _context.KDF_IDS["shake256"],
        "HPKE_HKDF_SHA256_ID": _context.KDF_IDS["hkdf_sha256"],
    },
    "wattle/sym/hkdf.h": {"WATTLE_HKDF_MAX_BYTES": _context._MOST_EXPORT_BYTES["hkdf_sha256"]},
    "wattle/hpke/file_chunks.h": {"WATTLE_FILE_CHUNK_BYTES": chunks._CHUNK_BYTES},
    "wattle/link/frame.h": {
        "FRAME_READING": _frames.READING,
        "FRAME_FRAGMENT": _frames.FRAGMENT,
        "FRAME_STATUS": _frames.STATUS,
        "FRAME_IDENTITY": _frames.IDENTITY,
        "LINK_COUNTER_LIMIT - 1": _frames.MAX_ID,
    },
    "wattle/node/node_gateway.h": {"WATTLE_NODE_MEMO_BYTES": crypto.MEMO_BYTES},
    "wattle/node/node_frames.h": {
        "NODE_READING": _frames.UPLINK,
        "NODE_RENEWAL_PIECE": _frames.RENEWAL_PIECE,
        "NODE_JOIN_PIECE": _frames.JOIN_PIECE,
        "NODE_REPLY": _frames.REPLY,
        "NODE_CONFIRMATION": _frames.CONFIRMATION,
        "NODE_STATUS": _frames.NODE_STATUS,
        "NODE_IDENTITY": _frames.NODE_IDENTITY,
        "FRAME_POLL": _frames._POLL,
        "FRAME_ASK": _frames._ASK,
        "FRAME_AWAKE": _frames._AWAKE,
        "PIECE_NUMBER": _frames._PIECE_X,
        "LABEL_RENEWAL": crypto.RENEWAL,
        "LABEL_PSK": crypto.PSK,
        "LABEL_GREETING": crypto.GREETING,
        "LABEL_CODE": crypto.CODE,
        "NODE_KEY_BYTES": crypto.KEY_BYTES,
        "NODE_TAG_BYTES": crypto._FRAME_TAG_BYTES,
    },
}


def in_c(expressions, header):
    values = lab.build.evaluate(lab.TARGETS["host"], (), list(expressions), ["stddef.h", header])
    return dict(zip(expressions, values, strict=True))


@pytest.mark.parametrize("header", CONSTANTS)
def test_constants(header):
    assert in_c(CONSTANTS[header], header) == CONSTANTS[header]


@pytest.mark.parametrize(("name", "structure"), STRUCTURES.items())
def test_a_structure_has_its_size_and_each_member_its_place(name, structure):
    layout = {f"sizeof({name})": ctypes.sizeof(structure)}
    for member, _ in structure._fields_:
        layout[f"offsetof({name}, {member})"] = getattr(structure, member).offset
        layout[f"sizeof((({name} *)0)->{member})"] = getattr(structure, member).size
    assert in_c(layout, "wattle.h") == layout


@pytest.mark.parametrize(("name", "room"), OPAQUE.items())
def test_an_opaque_structure_fits_its_room_at_any_address(name, room):
    size, alignment = in_c([f"sizeof({name})", f"__alignof__({name})"], "wattle/hpke/file_chunks.h").values()
    assert size <= ctypes.sizeof(room)
    assert alignment == 1


@pytest.mark.parametrize("entry", [each for each in _sets.ALL if each.kem_id], ids=lambda each: each.name)
def test_a_set_has_its_kem_id_and_its_private_key_holds_its_public_key(entry):
    descriptor = _native.address(f"wattle_hpke_{entry.name}_sender")
    assert ctypes.c_uint16.from_address(descriptor.value).value == entry.kem_id
    public, private = seeded_scheme(entry.name).keygen()
    assert Material.from_private(entry, private).public == public
