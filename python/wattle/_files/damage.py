"""Names what a transfer as text has done to a binary file."""

from .._errors import DecryptionError

__all__ = ["SURE_OF_EVERY_VALUE", "handled_as_text", "refuse_changed_line_ends"]

SURE_OF_EVERY_VALUE = 3600  # random bytes, which lack a given value once in a million times

_AS_BINARY = "transfer it again, as binary"


def handled_as_text(sign: str) -> DecryptionError:
    return DecryptionError(f"the input was handled as text, which damaged it: {sign}; {_AS_BINARY}")


def refuse_changed_line_ends(ciphertext: bytes) -> None:
    """For a ciphertext that did not open: raise if its line ends are too regular for random bytes."""
    returns, feeds, pairs = (ciphertext.count(end) for end in (b"\r", b"\n", b"\r\n"))
    if 0 < feeds == pairs or (len(ciphertext) >= SURE_OF_EVERY_VALUE and (returns == 0) != (feeds == 0)):
        # One short ciphertext in 4,000 is like this by chance.
        raise DecryptionError(
            f"the file seems to have been handled as text: its line ends were converted; {_AS_BINARY}"
        ) from None
