"""The first link's cryptography: checking fragments, and turning a session's `enc` into HPKE recipients."""

import ctypes
import functools
from collections import OrderedDict
from collections.abc import Callable, Iterable

from ... import DecryptionError, PrivateKey, _native, hazmat, hpke
from .._frames import Fragment
from .sessions import Account

CACHED_SESSIONS = 1 << 17

# One recipient for each of the gateway's keys that might be the device's: the tag decides.
Recipients = tuple[hpke.Recipient, ...]


@functools.cache
def _fragment_checker() -> Callable[[bytes, bytes, int], int]:
    return _native.bind(
        "wattle_link_check_fragment", ctypes.c_int, ctypes.c_char_p, ctypes.c_char_p, ctypes.c_size_t
    )


def is_authentic(device: Account, fragment: Fragment) -> bool:
    return _fragment_checker()(device.psk, fragment.whole, len(fragment.whole)) == 0


@functools.cache
def _suite(kem: str, kdf: str) -> hpke.Suite:
    return hpke.Suite(kem, kdf=kdf, allow_legacy=True)  # the key has been through that check


class Keyring:
    """The gateway's private keys, and the latest results of using them. No entry can go out of date."""

    def __init__(self, keys: Iterable[PrivateKey]) -> None:
        self._keys: dict[str, list[PrivateKey]] = {}
        for key in keys:
            self._keys.setdefault(key.set_name, []).append(key)
        self.enc_bytes = {kem: hazmat.scheme(kem).ciphertext_bytes for kem in self._keys}
        self.confirmed: OrderedDict[tuple[int, int], Recipients] = OrderedDict()  # by device and session

    def decapsulate(self, device: Account, session: int, enc: bytes) -> Recipients:
        suite = _suite(device.kem, device.kdf)
        psk_id = device.id.to_bytes(3, "big")
        info = b"wattle-link\x01" + psk_id + session.to_bytes(3, "big")
        recipients = []
        for key in self._keys[device.kem]:
            try:
                recipients.append(suite.recipient(key, enc, info=info, psk=device.psk, psk_id=psk_id))
            except DecryptionError:
                continue  # NTRU can tell at once that `enc` is for another key
        return tuple(recipients)

    def remember(self, device: Account, session: int, recipients: Recipients) -> None:
        self.confirmed[device.id, session] = recipients
        if len(self.confirmed) > CACHED_SESSIONS:
            self.confirmed.popitem(last=False)
