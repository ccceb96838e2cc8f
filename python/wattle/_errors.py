"""The exceptions. A message is one line that names the cause, and never holds a secret."""

import errno

from . import _system

__all__ = ["DecryptionError", "Error", "InputError", "InvalidKeyError", "KeyAsNameError", "LegacySetError"]


class Error(Exception):
    """The base of every error that Wattle raises."""


class InputError(Error, ValueError):
    """An argument is unusable: an unknown name, a wrong length, or a call that the set does not offer."""


class InvalidKeyError(InputError):
    """A key or key file is malformed, or of the wrong kind or set."""


class KeyAsNameError(InvalidKeyError, FileNotFoundError):
    """A key, or what looks like one, was given as a file's name. No such file exists, so it is both."""

    ERRNOS = (errno.ENOENT, errno.ENOTDIR, *_system.IMPOSSIBLE_NAME)

    def __init__(self, *_: object) -> None:
        super().__init__("that is a key, not a file's name; or it looks like one, and no file has that name")
        self.errno = errno.ENOENT


class LegacySetError(InputError):
    """The set is weaker than mlkem512, and `allow_legacy` was not given."""


class DecryptionError(Error):
    """The ciphertext is damaged, forged, or meant for another key."""
