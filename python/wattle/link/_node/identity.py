"""A new node's secret, and the forms in which it is delivered."""

import ctypes
from ctypes import CFUNCTYPE, c_int, c_size_t, c_void_p
from dataclasses import dataclass, field

from ... import InputError, _native
from .._frames import NODE_IDENTITY
from .._identity import intel_hex, with_check

DEFAULT_EEPROM_BYTES = 1024  # an Uno's
_LEAST_EEPROM_BYTES = 256
_MOST_EEPROM_BYTES = 0x10000

_Access = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t, c_size_t)


class _Storage(ctypes.Structure):
    _fields_ = (
        ("read", _Access),
        ("write", _Access),
        ("erase", c_void_p),
        ("ctx", c_void_p),
        ("len", c_size_t),
        ("page_bytes", c_size_t),
        ("unit_bytes", c_size_t),
    )


def check_eeprom(size: int, address: int) -> None:
    if size < _LEAST_EEPROM_BYTES:
        raise InputError(f"a node's storage has at least {_LEAST_EEPROM_BYTES} bytes, not {size}")
    if not 0 <= address <= _MOST_EEPROM_BYTES - size:
        raise InputError(f"a store of {size} bytes at address {address} does not lie within 64 KB")


@dataclass(frozen=True)
class NewNode:
    """What one node must be given, once."""

    id: int
    identity: bytes = field(repr=False)  # for wattle_node_provision

    def intel_hex(self, size: int = DEFAULT_EEPROM_BYTES, address: int = 0) -> str:
        """An EEPROM image for avrdude. It fits only storage of that size."""
        check_eeprom(size, address)
        eeprom = bytearray(b"\xff" * size)

        def read(_context: int, out: int, offset: int, length: int) -> int:
            ctypes.memmove(out, bytes(eeprom[offset : offset + length]), length)
            return 0

        def write(_context: int, data: int, offset: int, length: int) -> int:
            eeprom[offset : offset + length] = ctypes.string_at(data, length)
            return 0

        storage = _Storage(_Access(read), _Access(write), None, None, size)
        provision = _native.bind("wattle_node_provision", c_int)
        if code := provision(ctypes.byref(storage), self.identity, c_size_t(len(self.identity))):
            raise _native.failure(code)
        return intel_hex(bytes(eeprom), address)


def new_node(device: int, root: bytes) -> NewNode:
    return NewNode(device, with_check(bytes([NODE_IDENTITY]) + device.to_bytes(3, "big") + root))
