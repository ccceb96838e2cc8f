"""Keeps secrets out of messages, when one is given where a name belongs."""

import contextlib
import os
import re
from collections.abc import Iterator
from typing import TypeAlias

from ._errors import InvalidKeyError, KeyAsNameError

__all__ = ["HIDDEN", "may_be_secret", "naming", "quoted", "refuse_key", "refuse_pem", "shown", "unexplained"]

Name: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]

HIDDEN = "(not shown, as it may be a secret)"

# PEM, or an identity of age's.
_PEM = re.compile(
    r"---(?:BEGIN|END)[A-Z0-9_ ]{0,60}KEY|BEGIN [A-Z0-9_ ]{0,60}PRIVATE KEY"
    r"|(?i:AGE-(?:SECRET-KEY|PLUGIN)-[A-Z0-9._+-]{0,40}1[A-Z0-9]{16})"
)
# 16 bytes or more in hex, or as a list of numbers.
_DIGITS = re.compile(r"(?:(?:0[xX]|\\x)?[0-9A-Fa-f]{2}(?:[\s:,]|\\[rn]){0,12}){16}|(?:\d{1,3},\s*){16}")
_DASHED_HEX = re.compile(r"(?:[0-9A-Fa-f]{2}-){15}")
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{40,}=?|[A-Za-z0-9+/]{22,}=")
_BREAKS = re.compile(r"(?:\s|\\[rn]|>)+")
_ESCAPE = re.compile(r"\\(?:x[0-9a-f]{2}|udc[0-9a-f]{2})")
_BINARY_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_NOT_UTF_8 = re.compile("[\\udc80-\\udcff]")
_LEAST_BINARY = 8  # bytes that are no text; 32 random ones have about 19


def may_be_secret(text: str) -> bool:
    """Whether `text` holds PEM, or a long run of hex, base64 or binary: as it is, or as `repr` shows it."""
    if _PEM.search(text) or _DIGITS.search(text) or _DASHED_HEX.search(text):
        return True
    if len(_ESCAPE.findall(repr(text))) >= _LEAST_BINARY:
        return True
    # Two fifths of base64 are capitals. Words and paths have few.
    return any(
        run.endswith("=") or sum(map(str.isupper, run)) * 6 >= len(run)
        for spelling in (text, _BREAKS.sub("", text))
        for run in _BASE64.findall(spelling)
    )


def unexplained(name: str) -> str:
    """The part of a path that is not on disk. What is there is a name, whatever it looks like."""
    if os.path.lexists(name):
        return ""
    folder, base = os.path.split(name)
    return base if folder.strip("/" + os.sep) and os.path.isdir(folder) else name


def shown(name: Name) -> str:
    """A file's name, for a message."""
    text = os.fsdecode(name)
    return HIDDEN if may_be_secret(unexplained(text)) else text


def quoted(value: object) -> str:
    """Any other argument, for a message."""
    return HIDDEN if may_be_secret(repr(value)) else repr(value)


def refuse_pem(text: str) -> None:
    if _PEM.search(text):
        raise KeyAsNameError


def refuse_key(name: Name) -> None:
    """Raise if `name` is PEM or a whole private key. Call it before making a file of that name.

    A hash may name a file. One of 64 bytes reads as a seed, unless a folder or a suffix goes with it.
    Words are no seed, although base64 could be read from their letters.
    """
    from . import _diagnosis

    text, whole = unexplained(os.fsdecode(name)), os.fsencode(name)
    refuse_pem(text)
    is_words = " " in text.strip() and not _DIGITS.search(text)
    if may_be_secret(text) and (
        (_BINARY_CONTROL.search(text) and _NOT_UTF_8.search(text))
        or _diagnosis.is_private_key(whole)
        or (not is_words and _diagnosis.may_be_seed(whole))
    ):
        raise KeyAsNameError


@contextlib.contextmanager
def naming(name: Name) -> Iterator[None]:
    """Around opening `name`: if that fails and the name may be a secret, the error does not hold it."""
    try:
        yield
    except (OSError, ValueError) as error:
        if isinstance(error, InvalidKeyError) or shown(name) != HIDDEN:
            raise
        # The new error keeps this one as its context, which a log may print.
        error.args = ()
        if isinstance(error, OSError):
            del error.filename, error.filename2
            if error.errno not in KeyAsNameError.ERRNOS:
                error.args = (error.errno, error.strerror)
                raise error from None
        raise KeyAsNameError from None
