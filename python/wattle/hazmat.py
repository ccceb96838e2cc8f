"""The bare schemes, for interoperation and study. To encrypt data, use `wattle.PublicKey` or `wattle.hpke`.

Nothing here refuses a weak set or handles a message of any length.
"""

import warnings

from . import _sets
from ._scheme import Scheme, scheme_of

__all__ = ["SET_NAMES", "Scheme", "scheme"]

SET_NAMES = tuple(entry.name for entry in _sets.ALL)


def scheme(name: str) -> Scheme:
    """The scheme of the set `name`. Case, hyphens and underscores are forgiven, as in "ML-KEM-768".

    Ring-LWE comes with a warning: it is not CCA-secure, and sometimes decrypts wrongly.
    """
    parameters = _sets.find(name)
    if parameters.standing == "study":
        warnings.warn(str(parameters.caution), stacklevel=2)
    return scheme_of(parameters.name)
