"""Each library's three operations, from keys as bytes to results as bytes.

A contender works through several key pairs in turn, so that no branch predictor can learn one of them.
"""

import ctypes
import importlib
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from lab import Fault
from lab.scheme import family_of
from wattle import hazmat

from . import libraries

KEYGEN, ENCRYPT, DECRYPT = range(3)
KEY_PAIRS = 8
ROOM = 8192  # for any key, ciphertext or structure of any of the libraries

Batch = Callable[[], float]  # runs an operation once for each key pair, and returns the seconds of one


def room(size: int = ROOM) -> Any:
    return ctypes.create_string_buffer(size)


def words(*values: Any) -> Any:
    """An array of integers, and of the addresses of functions and buffers."""
    addresses = (v if isinstance(v, int) else ctypes.cast(v, ctypes.c_void_p).value or 0 for v in values)
    return (ctypes.c_size_t * len(values))(*addresses)


def call(function: Any, *arguments: Any, returns_status: bool = True) -> list[Any]:
    """The `call` of timer.c."""
    return [function, *arguments, *[0] * (10 - len(arguments)), int(returns_status)]


def address(library: ctypes.CDLL, name: str) -> int:
    return ctypes.addressof(ctypes.c_char.in_dll(library, name))


@dataclass
class Exchange:
    """`sent` is the message, or the secret that encapsulation gave."""

    pk: Any = field(default_factory=room)
    sk: Any = field(default_factory=room)
    ct: Any = field(default_factory=room)
    sent: Any = field(default_factory=lambda: ctypes.create_string_buffer(os.urandom(256)))
    received: Any = field(default_factory=room)


class Contender(ABC):
    name: str
    text_len = 32

    def __init__(self) -> None:
        self.exchanges = [Exchange() for _ in range(KEY_PAIRS)]

    @abstractmethod
    def batch(self, operation: int, exchanges: Sequence[Exchange]) -> Batch: ...

    def check(self, exchanges: Sequence[Exchange]) -> None:
        """Decrypt these, which may be another contender's, and compare with what was sent."""
        for each in exchanges:
            each.received = room()
        self.batch(DECRYPT, exchanges)()
        if any(
            bytes(each.received)[: self.text_len] != bytes(each.sent)[: self.text_len] for each in exchanges
        ):
            raise Fault(f"{self.name} did not recover what was sent")


class CLibrary(Contender):
    @abstractmethod
    def calls(self, operation: int, x: Exchange) -> list[list[Any]]: ...

    def batch(self, operation: int, exchanges: Sequence[Exchange]) -> Batch:
        calls = [each for exchange in exchanges for each in self.calls(operation, exchange)]
        table = words(*(word for each in calls for word in each))

        def run() -> float:
            seconds: float = libraries.timer().time_calls(table, len(calls))
            if seconds < 0:
                raise Fault(f"a call of {self.name} failed")
            return seconds / len(exchanges)

        return run


class Wattle(CLibrary):
    def __init__(self, set_name: str, *, portable: bool = False) -> None:
        super().__init__()
        self.name = "portable Wattle" if portable else "Wattle"
        self.library = libraries.wattle(portable=portable)
        self.family = family_of(set_name)
        self.set = address(self.library, f"wattle_{set_name}")
        size = self.function("size")
        self.pk_len, self.sk_len, self.ct_len, msg_len, *self.work_len = (
            size(ctypes.c_void_p(self.set), what) for what in range(7)
        )
        self.text_len = msg_len or 32
        self.work, self.length = room(max(self.work_len)), words(0)
        self.rng = words(libraries.timer().fill_for_wattle, 0)

    def function(self, verb: str) -> Any:
        return self.library[f"wattle_{self.family}_{verb}"]

    def calls(self, operation: int, x: Exchange) -> list[list[Any]]:
        pk, sk, ct = (x.pk, self.pk_len), (x.sk, self.sk_len), (x.ct, self.ct_len)
        forms: list[tuple[Any, ...]] = [("keygen", *pk, *sk, self.rng)]
        if self.family == "ntru":
            forms += [("encrypt", *ct, x.sent, self.text_len, *pk, self.rng)]
            forms += [("decrypt", x.received, self.text_len, self.length, *ct, *sk)]
        else:
            forms += [("encaps", *ct, x.sent, *pk, self.rng), ("decaps", x.received, *ct, *sk)]
        verb, *arguments = forms[operation]
        return [call(self.function(verb), self.set, *arguments, self.work, self.work_len[operation])]


class Liboqs(CLibrary):
    name = "liboqs"

    def __init__(self, set_name: str) -> None:
        super().__init__()
        self.library = libraries.liboqs()
        self.library.OQS_init()
        self.library.OQS_randombytes_custom_algorithm(libraries.timer().fill_for_liboqs)
        self.prefix = "OQS_KEM_" + set_name.replace("mlkem", "ml_kem_").replace("sntrup", "ntruprime_sntrup")

    def calls(self, operation: int, x: Exchange) -> list[list[Any]]:
        verb, *arguments = [
            ("keypair", x.pk, x.sk),
            ("encaps", x.ct, x.sent, x.pk),
            ("decaps", x.received, x.ct, x.sk),
        ][operation]
        return [call(self.library[f"{self.prefix}_{verb}"], *arguments)]


class Libntru(CLibrary):
    """Its dialect differs from Wattle's, so each can only check itself."""

    name = "libntru"
    # In Debian's NtruEncKeyPair the public key follows q, a padded flag, three counts and 2 x 499 indices.
    PUBLIC_KEY_OFFSET = 2 * (2 + 3 + 2 * 499)

    def __init__(self, set_name: str) -> None:
        super().__init__()
        self.library = libraries.libntru()
        self.set = address(self.library, set_name.upper())
        self.text_len = self.library.ntru_max_msg_len(ctypes.c_void_p(self.set)) & 0xFF
        self.generator = words(0, libraries.timer().fill_for_libntru, 0)
        self.rng, self.pair, self.length = words(self.generator, 0, 0, 0), room(), words(0)

    def calls(self, operation: int, x: Exchange) -> list[list[Any]]:
        ntru, pair = self.library, self.pair
        public = ctypes.addressof(pair) + self.PUBLIC_KEY_OFFSET
        import_public = call(ntru.ntru_import_pub, x.pk, public, returns_status=False)
        if operation == KEYGEN:
            return [
                call(ntru.ntru_gen_key_pair, self.set, pair, self.rng),
                call(ntru.ntru_export_pub, public, x.pk, returns_status=False),
                call(ntru.ntru_export_priv, pair, x.sk, returns_status=False),
            ]
        if operation == ENCRYPT:
            return [
                import_public,
                call(ntru.ntru_encrypt, x.sent, self.text_len, public, self.set, self.rng, x.ct),
            ]
        return [
            import_public,
            call(ntru.ntru_import_priv, x.sk, pair, returns_status=False),
            call(ntru.ntru_decrypt, x.ct, pair, self.set, x.received, self.length),
        ]


class PythonKem(Contender):
    """wattle.hazmat and pqcrypto have the same three calls. Both use the system's generator."""

    def __init__(self, name: str, set_name: str) -> None:
        super().__init__()
        self.name = name
        self.kem: Any
        if name == "pqcrypto":
            module = set_name.replace("mlkem", "ml_kem_").replace("sntrup", "sntrup_")
            self.kem = importlib.import_module(f"pqcrypto.kem.{module}")
        else:
            libraries.wattle()
            self.kem = hazmat.scheme(set_name)

    def batch(self, operation: int, exchanges: Sequence[Exchange]) -> Batch:
        kem = self.kem

        def run() -> float:
            start = time.thread_time()
            for x in exchanges:
                if operation == KEYGEN:
                    x.pk, x.sk = kem.keygen()
                elif operation == ENCRYPT:
                    x.ct, x.sent = kem.encaps(x.pk)
                else:
                    x.received = kem.decaps(x.sk, x.ct)
            return (time.thread_time() - start) / len(exchanges)

        return run
