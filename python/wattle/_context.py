"""HPKE contexts over the C library. Keys are bytes here; `wattle.hpke` is the public face."""

import functools
import operator
import os
import threading
from collections.abc import Callable
from ctypes import c_int, c_size_t, c_uint64, c_void_p
from typing import Any, NoReturn

from . import _native, _prepared
from ._errors import DecryptionError, Error, InputError
from ._native import Bytes, new_bytes, readable, snapshot
from ._scheme import Workspace, private_key_failure, public_key_failure, scheme_of

__all__ = [
    "KDF_IDS",
    "TAG_BYTES",
    "Recipient",
    "Sender",
    "Setup",
    "decapsulate",
    "encapsulate",
    "schedule",
    "setup_of",
    "state_of",
]

TAG_BYTES = 16
KDF_IDS = {"shake256": 0x0011, "hkdf_sha256": 0x0001}

_MOST_EXPORT_BYTES = {"shake256": 65535, "hkdf_sha256": 255 * 32}
_MOST_INPUT_BYTES = 65535
_LEAST_PSK_BYTES = 32


class Setup:
    """The C descriptors and functions of one KEM with one KDF."""

    def __init__(self, set_name: str, kdf_name: str) -> None:
        self.scheme = scheme_of(set_name)
        self.kdf_name = kdf_name
        self.kdf = _native.address(f"wattle_hpke_{kdf_name}")
        self.sender_kem = _native.address(f"wattle_hpke_{set_name}_sender")
        self.recipient_kem = _native.address(f"wattle_hpke_{set_name}_recipient")
        self.state, self.exporter = _native.room("hpke"), _native.room("hpke_exporter")
        self.rng = _native.system_rng()
        size = max(
            _native.bind("wattle_hpke_sender_work", c_size_t)(self.sender_kem),
            _native.bind("wattle_hpke_recipient_work", c_size_t)(self.recipient_kem),
        )
        self.work, self.work_len = Workspace(size), c_size_t(size)
        self.encap = _native.bind("wattle_binding_encap", c_int)
        self.schedule = _native.bind("wattle_binding_schedule", c_int)
        self.decap = _bind("decap")
        self.seal, self.open, self.open_at, self.export = map(_bind, ("seal", "open", "open_at", "export"))

    @functools.cached_property
    def prepared_recipient_kem(self) -> c_void_p:
        return _native.address(f"wattle_hpke_{_prepared.name_of(self.scheme.name)}_recipient")


def _bind(name: str) -> Callable[..., Any]:
    return _native.bind(f"wattle_hpke_{name}", c_int)


setup_of = functools.cache(Setup)


# The calls below keep the C prototypes' layout: outputs, inputs, then generator and workspace.
# fmt: off

class _Context:
    __slots__ = ("_exporter", "_lock", "_setup", "_state")

    def __init__(self, setup: Setup) -> None:
        self._state, self._exporter = setup.state(), setup.exporter()
        self._setup = setup
        self._lock = threading.Lock()  # C counts messages while the GIL is released

    def __del__(self) -> None:
        for secret in (self._state, self._exporter):
            secret.raw = bytes(len(secret))

    def __reduce__(self) -> NoReturn:
        raise TypeError("an HPKE context cannot be copied or pickled")

    def export(self, context: Bytes, length: int) -> bytes:
        """Derive `length` secret bytes that the other side gets too, given the same `context`."""
        setup, context = self._setup, snapshot(context)
        most = _MOST_EXPORT_BYTES[setup.kdf_name]
        if not 0 <= operator.index(length) <= most:
            raise InputError(f"an export has 0 to {most} bytes with this KDF, not {length}")
        secret = new_bytes(None, length)
        code = setup.export(setup.kdf, self._exporter, secret, c_size_t(length),
                            context, c_size_t(len(context)), setup.work.memory, setup.work_len)
        if code:
            raise _native.failure(code)
        return secret


class Sender(_Context):
    """Encrypts messages in order. `Suite.sender` makes one."""

    __slots__ = ("_process",)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._process = os.getpid()

    def seal(self, plaintext: Bytes, aad: Bytes = b"") -> bytes:
        """Encrypt the next message. The result is 16 bytes longer; `aad` is authenticated, not sent."""
        if self._process != os.getpid():
            raise Error("a sender does not survive a fork: two processes would use the same nonces")
        message, aad = readable(plaintext), snapshot(aad)
        ciphertext = new_bytes(None, len(message) + TAG_BYTES)
        with self._lock:
            code = self._setup.seal(self._state, ciphertext, c_size_t(len(ciphertext)),
                                    message, c_size_t(len(message)), aad, c_size_t(len(aad)))
        if code:
            raise _native.failure(code)
        return ciphertext


class Recipient(_Context):
    """Decrypts one sender's messages. `Suite.recipient` makes one."""

    __slots__ = ()

    def open(self, ciphertext: Bytes, aad: Bytes = b"", seq: int | None = None) -> bytes:
        """Decrypt the next message, or raise DecryptionError and go on expecting it.

        With `seq`, decrypt the message of that number, counted from 0, and leave "the next" as it is. The
        same message then opens any number of times: the caller must refuse replays.
        """
        sealed, aad = readable(ciphertext), snapshot(aad)
        length = len(sealed) - TAG_BYTES
        if length < 0:
            raise DecryptionError(f"the message is cut short: even an empty one has {TAG_BYTES} bytes")
        message = new_bytes(None, length)
        if seq is None:
            with self._lock:
                code = self._setup.open(self._state, message, c_size_t(length),
                                        sealed, c_size_t(len(sealed)), aad, c_size_t(len(aad)))
        elif 0 <= seq < 1 << 64:
            code = self._setup.open_at(self._state, c_uint64(seq), message, c_size_t(length),
                                       sealed, c_size_t(len(sealed)), aad, c_size_t(len(aad)))
        else:
            raise InputError(f"seq runs from 0 to 2**64 - 1, and {seq} is outside that")
        if code == _native.ERR_DECRYPT:
            raise DecryptionError("the message is damaged, out of order, or for another key or context")
        if code:
            raise _native.failure(code)
        return message


def encapsulate(setup: Setup, public_key: bytes) -> tuple[bytes, Sender]:
    """`enc`, and a sender that `schedule` must finish."""
    sender, enc = Sender(setup), new_bytes(None, setup.scheme.ciphertext_bytes)
    code = setup.encap(setup.sender_kem, state_of(sender), enc, c_size_t(len(enc)),
                       public_key, c_size_t(len(public_key)),
                       setup.rng, setup.work.memory, setup.work_len)
    if code:
        raise public_key_failure(setup.scheme, code, public_key)
    return enc, sender


def decapsulate(setup: Setup, private_key: bytes, enc: bytes, prepared: bytes | None = None) -> Recipient:
    """A recipient that `schedule` must finish."""
    recipient = Recipient(setup)
    kem, key = setup.prepared_recipient_kem if prepared else setup.recipient_kem, prepared or private_key
    code = setup.decap(kem, state_of(recipient), enc, c_size_t(len(enc)),
                       key, c_size_t(len(key)), setup.work.memory, setup.work_len)
    if code:
        raise private_key_failure(setup.scheme, code, private_key, enc)
    return recipient


def schedule(context: Sender | Recipient, info: Bytes, psk: Bytes = b"", psk_id: Bytes = b"") -> None:
    setup, exporter = context._setup, context._exporter  # noqa: SLF001
    info, psk, psk_id = snapshot(info), snapshot(psk), snapshot(psk_id)
    code = setup.schedule(setup.kdf, state_of(context), exporter,
                          info, c_size_t(len(info)), psk, c_size_t(len(psk)), psk_id, c_size_t(len(psk_id)),
                          setup.work.memory, setup.work_len)
    if code:
        raise _bad_inputs(info, psk, psk_id) or _native.failure(code)


def state_of(context: Sender | Recipient) -> object:
    """Its wattle_hpke, as an argument for C."""
    return context._state  # noqa: SLF001

# fmt: on


def _bad_inputs(info: bytes, psk: bytes, psk_id: bytes) -> InputError | None:
    if bool(psk) != bool(psk_id):
        return InputError("PSK mode takes both psk and psk_id, and base mode neither")
    if 0 < len(psk) < _LEAST_PSK_BYTES:
        return InputError(f"the psk has {len(psk)} bytes; it needs at least {_LEAST_PSK_BYTES} random ones")
    for name, value in (("info", info), ("psk", psk), ("psk_id", psk_id)):
        if len(value) > _MOST_INPUT_BYTES:
            return InputError(f"{name} has {len(value)} bytes; the limit is {_MOST_INPUT_BYTES}")
    return None
