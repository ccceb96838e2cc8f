"""Key objects: the safe way to keep keys and to encrypt data of any length."""

import io
from collections.abc import Iterator
from typing import Any, ClassVar, TypeVar

from . import _files, _keyfile, _sets
from ._material import Material
from ._native import Bytes, snapshot
from ._output import whole_file

__all__ = ["PrivateKey", "PublicKey", "material_of", "private_key_of", "public_key_of"]

_AnyKey = TypeVar("_AnyKey", bound="_Key")


def _joined(pieces: Iterator[bytes]) -> bytes:
    """As `b"".join`, which would hold every piece beside the result: twice the memory, and as many faults."""
    whole = io.BytesIO()
    whole.writelines(pieces)
    return whole.getvalue()


class _Key:
    _kind: ClassVar[_keyfile.Kind]
    _material: Material

    def __init__(self, *_: Any, **__: Any) -> None:
        raise TypeError("a key comes from PrivateKey.generate, or from load, parse or from_bytes")

    @classmethod
    def _adopt(cls: type[_AnyKey], material: Material, allow_legacy: bool) -> _AnyKey:
        _sets.find_secure(material.parameters.name, allow_legacy)
        key = cls.__new__(cls)
        key._material = material  # noqa: SLF001
        return key

    @classmethod
    def load(
        cls: type[_AnyKey], path: _keyfile.Path, set_name: str | None = None, *, allow_legacy: bool = False
    ) -> _AnyKey:
        """Read a key file: PEM, DER, age's, hex or bare bytes. `set_name` is for bytes that name no set."""
        return cls._adopt(_keyfile.load(path, cls._kind, set_name), allow_legacy)

    @classmethod
    def parse(
        cls: type[_AnyKey], content: Bytes | str, set_name: str | None = None, *, allow_legacy: bool = False
    ) -> _AnyKey:
        """As `load`, from what a key file holds."""
        content = content.encode(errors="replace") if isinstance(content, str) else snapshot(content)
        return cls._adopt(_keyfile.parse(content, cls._kind, set_name), allow_legacy)

    @classmethod
    def from_bytes(cls: type[_AnyKey], data: Bytes, set_name: str, *, allow_legacy: bool = False) -> _AnyKey:
        """Check and take the scheme's own bytes, as from `to_bytes`, `wattle.hazmat` or the C library."""
        check = Material.from_public if cls._kind == "public" else Material.from_private
        return cls._adopt(check(_sets.find(set_name), snapshot(data)), allow_legacy)

    @property
    def set_name(self) -> str:
        return self._material.parameters.name

    @property
    def fingerprint(self) -> str:
        """SHA-256 of the public key's bytes, in hex. Both halves of a pair have the same."""
        return self._material.digest().hex()

    def to_bytes(self) -> bytes:
        """The scheme's own bytes. For an ML-KEM private key that is the 64-byte seed, where it is known."""
        return self._material.data

    def to_pem(self) -> str:
        """The key as PEM text. An X-Wing key gives its DER form, which age does not read."""
        return _keyfile.to_pem(self._material)

    def save(self, path: _keyfile.Path) -> None:
        """Write a key file as `wattle keygen` does: PEM, or age's form for X-Wing.

        A private key's has mode 0600. A file that exists is a FileExistsError.
        """
        with whole_file(path, private=self._kind == "private") as file:
            file.write(_keyfile.to_file(self._material))

    def __repr__(self) -> str:
        return f"<wattle.{type(self).__name__} {self.set_name} {self.fingerprint[:16]}>"


class PublicKey(_Key):
    """A checked public key of a secure set."""

    _kind = "public"

    def encrypt(self, data: Bytes) -> bytes:
        """Encrypt data of any length, in the format of `wattle encrypt`. Nothing shows who encrypted it."""
        return _joined(self.encrypt_stream(io.BytesIO(snapshot(data))))

    def encrypt_stream(self, source: _files.Reader) -> Iterator[bytes]:
        """As `encrypt`, from a binary file and in constant memory: write out the pieces that it yields."""
        return _files.encrypt([self._material], source)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PublicKey):
            return NotImplemented
        return (self.set_name, self.to_bytes()) == (other.set_name, other.to_bytes())

    def __hash__(self) -> int:
        return hash(self.to_bytes())


class PrivateKey(_Key):
    """A checked private key of a secure set."""

    _kind = "private"

    @classmethod
    def generate(cls, set_name: str = _sets.DEFAULT, *, allow_legacy: bool = False) -> "PrivateKey":
        """Make a new key pair. Its other half is `public_key`."""
        return cls._adopt(Material.generate(_sets.find_secure(set_name, allow_legacy)), allow_legacy)

    @property
    def public_key(self) -> PublicKey:
        return public_key_of(self._material.public_half(), allow_legacy=True)

    def decrypt(self, data: Bytes) -> bytes:
        """Open what `PublicKey.encrypt` or `wattle encrypt` made, or raise DecryptionError."""
        return _joined(self.decrypt_stream(io.BytesIO(snapshot(data))))

    def decrypt_stream(self, source: _files.Reader) -> Iterator[bytes]:
        """As `decrypt`, from a binary file and in constant memory.

        Each piece is authentic, but DecryptionError may follow any of them: the data is whole only once the
        iterator has ended.
        """
        return _files.decrypt([self._material], source)


def material_of(key: PublicKey | PrivateKey) -> Material:
    return key._material  # noqa: SLF001


def public_key_of(material: Material, allow_legacy: bool) -> PublicKey:
    return PublicKey._adopt(material, allow_legacy)  # noqa: SLF001


def private_key_of(material: Material, allow_legacy: bool) -> PrivateKey:
    return PrivateKey._adopt(material, allow_legacy)  # noqa: SLF001
