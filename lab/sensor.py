"""The link's C sender, driven from Python: quickly through ctypes, or on any of the lab's machines."""

import ctypes
from collections.abc import Callable
from ctypes import CFUNCTYPE, c_int, c_size_t, c_uint16, c_void_p
from typing import Any

from wattle import PublicKey, _native

from .machines import Machine
from .values import Result, u16

NEVER = 0xFFFF

_StoreCallback = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t, c_size_t)
_BytesCallback = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t)
_LINK_BYTES = 256  # more than any target's wattle_link


class Store:
    """A device's EEPROM. Tests override it to fail: `read` then gives None, and `write` not 0."""

    def __init__(self, data: bytes) -> None:
        self.data = bytearray(data)

    def read(self, offset: int, size: int) -> bytes | None:
        return bytes(self.data[offset : offset + size])

    def write(self, offset: int, data: bytes) -> int:
        self.data[offset : offset + len(data)] = data
        return 0


class _Config(ctypes.Structure):
    _fields_ = (
        ("gateway", c_void_p),
        ("read", _StoreCallback),
        ("write", _StoreCallback),
        ("store_context", c_void_p),
        ("store_len", c_size_t),
        ("send", _BytesCallback),
        ("send_context", c_void_p),
        ("frame_bytes", c_size_t),
        ("repeat_every", c_uint16),
        ("fill", _BytesCallback),
        ("fill_context", c_void_p),
    )


def descriptors(set_name: str, kdf: str) -> tuple[str, str]:
    """The symbols of a sender's KEM and KDF."""
    return f"wattle_hpke_{set_name}_sender", f"wattle_hpke_{kdf.replace('-', '_')}"


class Sensor:
    """A device on this machine, just booted. What it sends is added to `frames`."""

    def __init__(
        self,
        key: PublicKey,
        store: Store,
        *,
        kdf: str = "shake256",
        frame_bytes: int = 32,
        repeat_every: int = NEVER,
        entropy: Callable[[], bytes | None] | None = None,
    ) -> None:
        self.store = store
        self.frames: list[bytes] = []
        self.radio_works: Callable[[], bool] = lambda: True
        self._entropy = entropy
        self._key = ctypes.create_string_buffer(key.to_bytes(), len(key.to_bytes()))
        kem, chosen_kdf = map(_native.address, descriptors(key.set_name, kdf))
        self._gateway = (c_void_p * 5)(
            kem, chosen_kdf, _native.address("wattle_ram_read"), ctypes.addressof(self._key), len(self._key)
        )
        self._config = _Config(
            ctypes.addressof(self._gateway),
            _StoreCallback(self._read),
            _StoreCallback(self._write),
            None,
            len(store.data),
            _BytesCallback(self._send),
            None,
            frame_bytes,
            repeat_every,
            _BytesCallback(self._fill) if entropy else _BytesCallback(),
        )
        kem_work: int = _native.bind("wattle_hpke_sender_work", c_size_t)(kem)
        self.work_bytes = kem_work + 64 + frame_bytes  # at least WATTLE_LINK_WORK
        self.link = ctypes.create_string_buffer(_LINK_BYTES)
        self.reboot()

    def reboot(self) -> None:
        _native.bind("wattle_link_init", None)(self.link, ctypes.byref(self._config))

    def send(self, reading: bytes) -> int:
        return self._call("wattle_link_send", reading, c_size_t(len(reading)))

    def start(self) -> int:
        return self._call("wattle_link_start")

    def repeat(self) -> int:
        return self._call("wattle_link_repeat")

    def take(self) -> list[bytes]:
        """The frames sent since the last call."""
        frames, self.frames = self.frames, []
        return frames

    def _call(self, name: str, *arguments: Any) -> int:
        work = (ctypes.c_uint64 * (self.work_bytes // 8 + 1))()
        return int(_native.bind(name, c_int)(self.link, *arguments, work, c_size_t(self.work_bytes)))

    def _read(self, _context: int, out: int, offset: int, size: int) -> int:
        data = self.store.read(offset, size)
        if data is not None:
            ctypes.memmove(out, data, size)
        return data is None

    def _write(self, _context: int, data: int, offset: int, size: int) -> int:
        return self.store.write(offset, ctypes.string_at(data, size))

    def _send(self, _context: int, frame: int, size: int) -> int:
        if size and not self.radio_works():
            return 1
        if size:
            self.frames.append(ctypes.string_at(frame, size))
        return 0

    def _fill(self, _context: int, out: int, size: int) -> int:
        data = self._entropy() if self._entropy else None
        if data is not None:
            ctypes.memmove(out, data, min(size, len(data)))
        return data is None


def chip_roots(set_name: str, kdf: str = "shake256") -> list[str]:
    """What a machine must link for ChipSensor."""
    calls = ("init", "send", "start", "repeat")
    return [*(f"wattle_link_{call}" for call in calls), "wattle_flash_read", *descriptors(set_name, kdf)]


class ChipSensor:
    """The same on a machine, in the least workspace unless `kem_work` names another of the set's sizes."""

    def __init__(
        self,
        machine: Machine,
        key: PublicKey,
        store: Store,
        *,
        kdf: str = "shake256",
        frame_bytes: int = 32,
        kem_work: str = "STREAM_WORK",
    ) -> None:
        self.machine = machine
        self.store = store
        self.frames: list[bytes] = []
        self.times: list[int] = []  # the cycle of each call of the frames' callback, in the last call
        work_bytes, link_bytes = machine.constants(
            f"WATTLE_LINK_WORK(WATTLE_{key.set_name.upper()}_{kem_work}, {frame_bytes})",
            "sizeof(wattle_link)",
        )
        public = key.to_bytes()
        gateway = machine.struct(
            *descriptors(key.set_name, kdf), "wattle_flash_read", machine.flash(public), len(public)
        )
        read, write = machine.callback(self._read), machine.callback(self._write)
        send = machine.callback(self._send)
        config = machine.struct(
            gateway, read, write, None, len(store.data), send, None, frame_bytes, u16(NEVER), None, None
        )
        self.link = machine.buffer(link_bytes)
        self.work = machine.buffer(bytes(work_bytes))
        machine.call("wattle_link_init", self.link, config)

    def call(self, name: str, *reading: bytes, **options: Any) -> Result:
        """Call wattle_link_`name`, with a secret reading if it is `send`."""
        self.times = []
        with self.machine.scope():
            arguments = [
                each for data in reading for each in (self.machine.buffer(data, secret=True), len(data))
            ]
            return self.machine.call(
                f"wattle_link_{name}", self.link, *arguments, self.work, len(self.work), **options
            )

    def _read(self, _context: int, out: int, offset: int, size: int) -> int:
        data = self.store.read(offset, size)
        if data is not None:
            self.machine.write(out, data)
            public = 6 if offset == 0 else 3  # a header's or a record's bytes before its secret
            self.machine.mark_secret(out + public, size - public)
        return data is None

    def _write(self, _context: int, data: int, offset: int, size: int) -> int:
        return self.store.write(offset, self.machine.read(data, size))

    def _send(self, _context: int, frame: int, size: int) -> int:
        self.times.append(self.machine.cycles)
        if size:
            self.frames.append(self.machine.read(frame, size))
        return 0
