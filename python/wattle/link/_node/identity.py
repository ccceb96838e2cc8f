"""A new node's secret, and the forms in which it is delivered."""

from ctypes import c_size_t
from dataclasses import dataclass, field

from ... import InputError
from .._frames import NODE_IDENTITY
from .._identity import eeprom_image, intel_hex, with_check

DEFAULT_EEPROM_BYTES = 1024  # an Uno's
_LEAST_EEPROM_BYTES = 256
_MOST_EEPROM_BYTES = 0x10000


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
        return intel_hex(eeprom_image("node", size, self.identity, c_size_t(len(self.identity))), address)


def new_node(device: int, root: bytes) -> NewNode:
    return NewNode(device, with_check(bytes([NODE_IDENTITY]) + device.to_bytes(3, "big") + root))
