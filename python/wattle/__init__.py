"""Post-quantum public-key encryption for the smallest computers, and the gateway that talks to them.

`PrivateKey` and `PublicKey` encrypt data of any length, `wattle.hpke` encrypts a series of messages, and
`wattle.hazmat` has the bare schemes.
"""

from . import hazmat, hpke
from ._errors import DecryptionError, Error, InputError, InvalidKeyError, LegacySetError
from ._keys import PrivateKey, PublicKey

__all__ = [
    "DecryptionError",
    "Error",
    "InputError",
    "InvalidKeyError",
    "LegacySetError",
    "PrivateKey",
    "PublicKey",
    "hazmat",
    "hpke",
]

__version__ = "0.1.0"

# Tracebacks and pickles use the public names.
for _public in (DecryptionError, Error, InputError, InvalidKeyError, LegacySetError, PrivateKey, PublicKey):
    _public.__module__ = __name__
