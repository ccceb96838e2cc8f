"""The node link's cryptography: stateless calls into the C library (node/node_gateway.h)."""

import functools
import os
from ctypes import Array, c_char, c_char_p, c_int, c_size_t, c_uint
from typing import TypeAlias

from ... import _native
from ..._native import new_bytes
from .._frames import NODE_OVERHEAD_BYTES

KEY_BYTES = 16

# The labels of F, the function that derives one key from another.
RENEWAL, PSK, GREETING, CODE = 2, 3, 4, 5

_NONCE_BYTES = _WRAP_TAG_BYTES = 16
_FRAME_TAG_BYTES = 8

# A session's last stage and its key, which spares the next frame the walk from the root.
Memo: TypeAlias = "Array[c_char]"


class _Calls:
    def __init__(self) -> None:
        text, size, prefix = c_char_p, c_size_t, "wattle_node_gateway_"
        self.derive = _native.bind(prefix + "derive", None, text, text, c_uint, c_uint)
        self.reply = _native.bind(prefix + "reply", c_int, text, size, text)
        self.check_piece = _native.bind(prefix + "check_piece", c_int, text, text, size)
        self.decode = _native.bind(prefix + "decode", c_int, text, text, size, size)
        # Every reading makes these three calls, which are quicker without argument types.
        self.open = _native.bind(prefix + "open", c_int)
        self.wrap = _native.bind(prefix + "wrap", None)
        self.unwrap = _native.bind(prefix + "unwrap", c_int)


_calls = functools.cache(_Calls)


def derive(key: bytes, label: int, index: int = 0) -> bytes:
    out = new_bytes(None, KEY_BYTES)
    _calls().derive(out, key, label, index)
    return out


def new_memo(stored: bytes = b"") -> Memo:
    memo = _native.room("node_memo")()
    memo.raw = stored
    return memo


def open_frame(root: bytes, memo: Memo, frame: bytes) -> bytes | None:
    """The text of a reading or a poll, or None if its tag is wrong."""
    text = new_bytes(None, len(frame) - NODE_OVERHEAD_BYTES)
    return None if _calls().open(text, root, memo, frame, c_size_t(len(frame))) else text


def seal_reply(root: bytes, header: bytes, command: bytes) -> bytes:
    clear = header + command + bytes(_FRAME_TAG_BYTES)
    frame = (c_char * len(clear)).from_buffer_copy(clear)
    if code := _calls().reply(frame, len(frame), root):
        raise _native.failure(code)
    return frame.raw


def is_authentic_piece(key: bytes, frame: bytes) -> bool:
    return not _calls().check_piece(key, frame, len(frame))


def decode(pieces: bytes, frame_bytes: int) -> bytes | None:
    """The message of these whole frames, or None if two of them are the same piece."""
    count = len(pieces) // frame_bytes
    message = new_bytes(None, count * (frame_bytes - NODE_OVERHEAD_BYTES))
    return None if _calls().decode(message, pieces, count, frame_bytes) else message


def wrap(key: bytes, text: bytes, nonce: bytes | None = None) -> bytes:
    """The nonce, which is random unless given, the ciphertext and a whole tag."""
    nonce, sealed = nonce or os.urandom(_NONCE_BYTES), new_bytes(None, len(text) + _WRAP_TAG_BYTES)
    _calls().wrap(sealed, key, nonce, text, c_size_t(len(text)))
    return nonce + sealed


def unwrap(key: bytes, wrapped: object) -> bytes | None:
    """None if the database's value is not what `wrap` made under this key."""
    if not isinstance(wrapped, bytes) or len(wrapped) < _NONCE_BYTES + _WRAP_TAG_BYTES:
        return None
    sealed = wrapped[_NONCE_BYTES:]
    text = new_bytes(None, len(sealed) - _WRAP_TAG_BYTES)
    return None if _calls().unwrap(text, key, wrapped, sealed, c_size_t(len(sealed))) else text
