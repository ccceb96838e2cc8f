"""The node link's C, driven from Python: quickly through ctypes, or on any of the lab's machines."""

import ctypes
import functools
import os
from collections.abc import Callable
from ctypes import CFUNCTYPE, byref, c_int, c_size_t, c_uint32, c_void_p
from typing import Any

from wattle import PublicKey, _native

from .errors import LabError
from .machines import Machine
from .sensor import descriptors

DUE_POLL, DUE_ANNOUNCE = 1, 2

_Access = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t, c_size_t)
_Fill = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t)
_NODE_BYTES = 256  # more than any target's wattle_node
_FRAME_BYTES = 4096
_CODE_BYTES = 10
_CALLS = (
    "provision",
    "begin",
    "id",
    "seal",
    "poll",
    "open",
    "due",
    "renew",
    "announce",
    "announce_several",
    "join_code",
)


class _Config(ctypes.Structure):
    _fields_ = (
        ("read", _Access),
        ("write", _Access),
        ("erase_and_context", c_void_p * 2),
        ("geometry", c_size_t * 3),
        ("gateway", c_void_p),
        ("fill", _Fill),
        ("fill_context", c_void_p),
        ("heartbeat", c_void_p * 2),
        ("frame_bytes", c_size_t),
    )


def _check(call: str, code: int) -> None:
    if code:
        raise LabError(f"wattle_node_{call} gave {code}")


@functools.cache
def _bound(call: str) -> Callable[..., int]:
    return _native.bind(f"wattle_node_{call}", c_uint32 if call == "id" else c_int)


class HostNode:
    """A node on this machine, just booted, with a blank EEPROM unless `eeprom` is given.

    `key` is the gateway's, in its firmware. An unexpected result is a LabError.
    """

    def __init__(
        self,
        key: PublicKey,
        eeprom: bytes = b"\xff" * 1024,
        *,
        kdf: str = "shake256",
        frame_bytes: int = 51,
        entropy: Callable[[], bytes] = lambda: os.urandom(32),
    ) -> None:
        self.eeprom = bytearray(eeprom)
        self.frame_bytes = frame_bytes
        self._entropy = entropy
        self._connect(key, kdf)
        self.reboot()

    def _connect(self, key: PublicKey, kdf: str) -> None:
        self._key = ctypes.create_string_buffer(key.to_bytes(), len(key.to_bytes()))
        kem, chosen_kdf = map(_native.address, descriptors(key.set_name, kdf))
        self._gateway = (c_void_p * 5)(
            kem, chosen_kdf, _native.address("wattle_ram_read"), ctypes.addressof(self._key), len(self._key)
        )
        self._config = _Config(_Access(self._read), _Access(self._write))
        self._config.geometry[0], self._config.frame_bytes = len(self.eeprom), self.frame_bytes
        self._config.gateway, self._config.fill = ctypes.addressof(self._gateway), _Fill(self._fill)
        self._work_bytes: int = _native.bind("wattle_hpke_sender_work", c_size_t)(kem) + 4096

    def _put(self, address: int, data: bytes) -> None:
        ctypes.memmove(address, data, len(data))

    def _get(self, address: int, size: int) -> bytes:
        return ctypes.string_at(address, size)

    def _read(self, _context: int, out: int, offset: int, size: int) -> int:
        self._put(out, bytes(self.eeprom[offset : offset + size]))
        return 0

    def _write(self, _context: int, data: int, offset: int, size: int) -> int:
        self.eeprom[offset : offset + size] = self._get(data, size)
        return 0

    def _fill(self, _context: int, out: int, size: int) -> int:
        self._put(out, self._entropy()[:size])
        return 0

    def _begin(self) -> int:
        self._node = (ctypes.c_uint64 * (_NODE_BYTES // 8))()
        return _bound("begin")(self._node, byref(self._config))

    def _provision(self, identity: bytes) -> int:
        return _bound("provision")(byref(self._config), identity, c_size_t(len(identity)))

    def _plain(self, call: str) -> int:
        return _bound(call)(self._node)

    def _produce(self, call: str, given: bytes | None = None) -> tuple[int, bytes]:
        """A call that fills a buffer: its result, and the bytes."""
        out, length = ctypes.create_string_buffer(_FRAME_BYTES), c_size_t()
        rest: list[Any] = [] if given is None else [given, c_size_t(len(given))]
        if call.startswith("announce"):
            rest = [(ctypes.c_uint64 * (self._work_bytes // 8))(), c_size_t(self._work_bytes // 8 * 8)]
        code = _bound(call)(self._node, out, c_size_t(len(out)), byref(length), *rest)
        return code, out[: length.value]  # type: ignore[return-value]

    def _join_code(self) -> tuple[int, bytes]:
        out = ctypes.create_string_buffer(_CODE_BYTES)
        return _bound("join_code")(self._node, out), out.raw

    def _made(self, call: str, given: bytes | None = None) -> bytes:
        code, data = self._produce(call, given)
        _check(call, code)
        return data

    @property
    def id(self) -> int:
        return self._plain("id")

    @property
    def due(self) -> int:
        return self._plain("due")

    def reboot(self) -> None:
        """With its RAM lost."""
        _check("begin", self._begin())

    def provision(self, identity: bytes) -> None:
        _check("provision", self._provision(identity))
        self.reboot()

    def seal(self, reading: bytes) -> bytes:
        return self._made("seal", reading)

    def poll(self) -> bytes:
        return self._made("poll")

    def open(self, frame: bytes) -> bytes | None:
        """The command; b"" if there is none to hand over; None if the frame is refused."""
        code, command = self._produce("open", frame)
        if code == _native.ERR_DECRYPT:
            return None
        _check("open", code)
        return command

    def renew(self) -> None:
        _check("renew", self._plain("renew"))

    def announce(self) -> bytes | None:
        """The next piece, if one is due."""
        return self._made("announce") or None

    def announce_several(self) -> list[bytes]:
        """Up to 64 pieces, from one run of the KEM."""
        made = self._made("announce_several")
        return [made[at : at + self.frame_bytes] for at in range(0, len(made), self.frame_bytes)]

    def code(self) -> str:
        result, text = self._join_code()
        _check("join_code", result)
        return text.rstrip(b"\0").decode()


def chip_roots(set_name: str, kdf: str = "shake256") -> list[str]:
    """What a machine must link for ChipNode."""
    return [*(f"wattle_node_{call}" for call in _CALLS), "wattle_flash_read", *descriptors(set_name, kdf)]


class ChipNode(HostNode):
    """The same on a machine, in the least workspace."""

    def __init__(self, machine: Machine, key: PublicKey, **options: Any) -> None:
        self._machine = machine
        super().__init__(key, **options)

    def _connect(self, key: PublicKey, kdf: str) -> None:
        m, public = self._machine, key.to_bytes()
        work_bytes, self._node_bytes = m.constants(
            f"WATTLE_NODE_WORK(WATTLE_{key.set_name.upper()}_STREAM_WORK)", "sizeof(wattle_node)"
        )
        gateway = m.struct(*descriptors(key.set_name, kdf), "wattle_flash_read", m.flash(public), len(public))
        storage = (m.callback(self._read), m.callback(self._write), None, None, len(self.eeprom), 0, 0)
        self._settings = m.struct(
            *storage, gateway, m.callback(self._fill), None, None, None, self.frame_bytes
        )
        self._state, self._work = m.buffer(self._node_bytes), m.buffer(work_bytes)

    def _put(self, address: int, data: bytes) -> None:
        self._machine.write(address, data)

    def _get(self, address: int, size: int) -> bytes:
        return self._machine.read(address, size)

    def _begin(self) -> int:
        self._state.write(bytes(self._node_bytes))
        return self._machine.call("wattle_node_begin", self._state, self._settings).value

    def _provision(self, identity: bytes) -> int:
        return self._machine.call("wattle_node_provision", self._settings, identity, len(identity)).value

    def _plain(self, call: str) -> int:
        returns = "u32" if call == "id" else "int"
        return self._machine.call(f"wattle_node_{call}", self._state, returns=returns).value

    def _produce(self, call: str, given: bytes | None = None) -> tuple[int, bytes]:
        m = self._machine
        with m.scope():
            out, length = m.buffer(max(self.frame_bytes, len(given or b"") + 20)), m.array("size", [0])
            rest: list[Any] = [] if given is None else [given, len(given)]
            if call.startswith("announce"):
                rest = [self._work, len(self._work)]
            code = m.call(f"wattle_node_{call}", self._state, out, len(out), length, *rest).value
            return code, out.read()[: length.ints("size")[0]]

    def _join_code(self) -> tuple[int, bytes]:
        with self._machine.scope():
            out = self._machine.buffer(_CODE_BYTES)
            return self._machine.call("wattle_node_join_code", self._state, out).value, out.read()
