"""A new device's secrets, and the two forms in which they are delivered."""

import zlib
from ctypes import c_int, c_size_t, c_uint32
from dataclasses import dataclass, field

from .. import InputError, _native
from ._frames import IDENTITY, MAX_ID

PSK_BYTES = SEED_BYTES = 32
DEFAULT_RECORDS = 5
MIN_RECORDS, MAX_RECORDS = 2, 255

_HEX_LINE_BYTES = 16
_HEX_DATA, _HEX_END = 0, 1


@dataclass(frozen=True)
class Identity:
    """What one device must be given, once. The seed exists nowhere else."""

    id: int
    psk: bytes = field(repr=False)
    seed: bytes = field(repr=False)

    def store(self, records: int = DEFAULT_RECORDS) -> bytes:
        """The bytes of a new store, with a ring of so many records."""
        if not MIN_RECORDS <= records <= MAX_RECORDS:
            raise InputError(f"a store has {MIN_RECORDS} to {MAX_RECORDS} records, not {records}")
        psk, seed = _native.snapshot(self.psk), _native.snapshot(self.seed)
        if not 1 <= self.id <= MAX_ID or (len(psk), len(seed)) != (PSK_BYTES, SEED_BYTES):
            raise InputError(f"an identity has an id of 1 to {MAX_ID}, and a psk and a seed of 32 bytes each")
        size = _native.bind("wattle_binding_store_bytes", c_size_t, c_size_t)(records)
        return eeprom_image("store", size, c_uint32(self.id), psk, seed)

    def intel_hex(self, records: int = DEFAULT_RECORDS, address: int = 0) -> str:
        """The store as an EEPROM image for avrdude."""
        return intel_hex(self.store(records), address)


def eeprom_image(kind: str, size: int, *identity: object) -> bytes:
    """An EEPROM as the device's own C would provision it, for a "node" or the first link's "store"."""
    image = _native.new_bytes(None, size)
    if code := _native.bind(f"wattle_binding_{kind}_image", c_int)(image, c_size_t(size), *identity):
        raise _native.failure(code)
    return image


def intel_hex(store: bytes, address: int) -> str:
    if not 0 <= address <= 0x10000 - len(store):
        raise InputError(f"a store of {len(store)} bytes at address {address} does not lie within 64 KB")
    lines = [
        _hex_line(_HEX_DATA, address + offset, store[offset : offset + _HEX_LINE_BYTES])
        for offset in range(0, len(store), _HEX_LINE_BYTES)
    ]
    return "".join([*lines, _hex_line(_HEX_END, 0, b"")])


def identity_frame(identity: Identity) -> bytes:
    """The frame of serial provisioning."""
    return with_check(bytes([IDENTITY]) + identity.id.to_bytes(3, "big") + identity.psk + identity.seed)


def with_check(body: bytes) -> bytes:
    return body + zlib.crc32(body).to_bytes(4, "big")


def _hex_line(kind: int, address: int, data: bytes) -> str:
    body = bytes([len(data)]) + address.to_bytes(2, "big") + bytes([kind]) + data
    return f":{body.hex().upper()}{-sum(body) % 256:02X}\n"
