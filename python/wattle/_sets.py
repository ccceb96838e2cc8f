"""The parameter sets: their names, identifiers and standing. Their sizes come from the C library."""

import re
from typing import NamedTuple

from ._errors import InputError, LegacySetError
from ._secrets import quoted

__all__ = ["ALL", "DEFAULT", "SEED_SIZES", "ParameterSet", "find", "find_secure", "simplified"]

DEFAULT = "mlkem768"
_LEAST_SECURE_BITS = 119  # mlkem512's


class ParameterSet(NamedTuple):
    name: str
    family: str
    degree: int
    core_svp_bits: int
    kem_id: int = 0  # in HPKE; Ring-LWE has none
    oid: bytes = b""  # ML-KEM's and X-Wing's in DER, NTRU's in its key blobs

    @property
    def is_kem(self) -> bool:
        return self.family in ("mlkem", "xwing", "sntrup")

    @property
    def seed_bytes(self) -> int:
        """The length of the seed that a private key is stored as; 0 if it has none."""
        return {"mlkem": 64, "xwing": 32}.get(self.family, 0)

    @property
    def standing(self) -> str:
        if self.family == "rlwe":
            return "study"
        if self.core_svp_bits < _LEAST_SECURE_BITS:
            return "legacy"
        return "standard" if self.family == "mlkem" else "secure"

    @property
    def caution(self) -> str | None:
        """What a user must know before choosing this set."""
        if self.standing == "study":
            leak = "; its timing also reveals secrets" if self.name.endswith("_vartime") else ""
            return f"{self.name} is for study: it is not CCA-secure and sometimes decrypts wrongly{leak}"
        if self.standing == "legacy":
            return (
                f"{self.name} is a legacy set: about {self.core_svp_bits} bits of security,"
                f" below mlkem512's {_LEAST_SECURE_BITS}"
            )
        return None


def _mlkem(size: int, number: int, bits: int) -> ParameterSet:
    oid = bytes.fromhex("6086480165030404") + bytes([number])  # 2.16.840.1.101.3.4.4.<number>
    return ParameterSet(f"mlkem{size}", "mlkem", 256, bits, 0x003F + number, oid)


def _sntrup(p: int, bits: int) -> ParameterSet:
    return ParameterSet(f"sntrup{p}", "sntrup", p, bits, 0xF000 + p)


def _ntru(n: int, edition: int, oid: int, bits: int) -> ParameterSet:
    return ParameterSet(f"ees{n}ep{edition}", "ntru", n, bits, 0xE000 + oid, oid.to_bytes(3, "big"))


ALL = (
    _mlkem(512, 1, bits=119),
    _mlkem(768, 2, bits=182),
    _mlkem(1024, 3, bits=255),
    # The OID is 1.3.6.1.4.1.62253.25722, and the bits are those of ML-KEM-768.
    ParameterSet("xwing", "xwing", 256, 182, 0x647A, bytes.fromhex("2b0601040183e62d81c87a")),
    _sntrup(653, bits=131),
    _sntrup(761, bits=157),
    _sntrup(857, bits=178),
    _sntrup(953, bits=199),
    _sntrup(1013, bits=212),
    _sntrup(1277, bits=273),
    _ntru(401, 1, 0x0204, bits=81),
    _ntru(401, 2, 0x0210, bits=83),
    _ntru(439, 1, 0x0310, bits=93),
    _ntru(443, 1, 0x0311, bits=94),
    _ntru(449, 1, 0x0303, bits=95),
    _ntru(541, 1, 0x0205, bits=108),
    _ntru(587, 1, 0x0511, bits=134),
    _ntru(593, 1, 0x0510, bits=135),
    _ntru(613, 1, 0x0304, bits=126),
    _ntru(659, 1, 0x0206, bits=132),
    _ntru(677, 1, 0x0503, bits=153),
    _ntru(743, 1, 0x0610, bits=177),
    _ntru(761, 1, 0x0305, bits=156),
    _ntru(887, 1, 0x0504, bits=196),
    _ntru(1087, 1, 0x0505, bits=239),
    _ntru(1087, 2, 0x0603, bits=252),
    _ntru(1171, 1, 0x0604, bits=270),
    _ntru(1499, 1, 0x0605, bits=342),
    ParameterSet("rlwe256", "rlwe", 256, 65),
    ParameterSet("rlwe512", "rlwe", 512, 145),
    ParameterSet("rlwe256_vartime", "rlwe", 256, 65),
    ParameterSet("rlwe512_vartime", "rlwe", 512, 145),
)
SEED_SIZES = {entry.seed_bytes for entry in ALL} - {0}


def simplified(name: str) -> str:
    """A name without what people spell in different ways: case, hyphens and underscores."""
    return re.sub(r"[-_\s]", "", name).lower()


_BY_NAME = {simplified(entry.name): entry for entry in ALL}
_BY_NAME["mlkem768x25519"] = _BY_NAME["xwing"]  # as HPKE and age call it


def find(name: str) -> ParameterSet:
    """The set called `name`, however it is spelled."""
    wanted = simplified(name)
    if wanted in _BY_NAME:
        return _BY_NAME[wanted]
    if wanted.startswith("kyber"):
        raise InputError(
            f"unknown set {quoted(name)}: Wattle has Kyber's incompatible successor, as in {DEFAULT}"
        )

    import difflib

    close = difflib.get_close_matches(wanted, _BY_NAME, n=1)
    hint = f"did you mean {_BY_NAME[close[0]].name}?" if close else "`wattle sets` lists them"
    raise InputError(f"unknown set {quoted(name)}; {hint}")


def find_secure(name: str, allow_legacy: bool) -> ParameterSet:
    """As `find`, for use outside `hazmat`: never Ring-LWE, and a legacy set only on request."""
    found = find(name)
    if found.standing == "study":
        raise InputError(f"{found.caution}; only `wattle raw` and wattle.hazmat use it")
    if found.standing == "legacy" and not allow_legacy:
        raise LegacySetError(f"{found.caution}; using it takes --allow-legacy (allow_legacy=True in Python)")
    return found
