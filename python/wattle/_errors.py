"""The exceptions. A message is one line that names the cause, and never holds a secret."""

__all__ = ["DecryptionError", "Error", "InputError", "InvalidKeyError", "LegacySetError"]


class Error(Exception):
    """The base of every error that Wattle raises."""


class InputError(Error, ValueError):
    """An argument is unusable: an unknown name, a wrong length, or a call that the set does not offer."""


class InvalidKeyError(InputError):
    """A key or key file is malformed, or of the wrong kind or set."""


class LegacySetError(InputError):
    """The set is weaker than mlkem512, and `allow_legacy` was not given."""


class DecryptionError(Error):
    """The ciphertext is damaged, forged, or meant for another key."""
