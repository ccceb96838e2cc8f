"""Where a broker is, and how to log in. No message here repeats a URL, which may hold a password."""

import ipaddress
import os
import re
import ssl
import urllib.parse
from dataclasses import dataclass, field

from ... import InputError

_PORTS = {"mqtt": 1883, "mqtts": 8883}
_MAX_TEXT_BYTES = 4096  # of a topic, a user's name or a password
_LEVEL = r"(?:\+|[^/+#]*)"
_FILTER = re.compile(rf"(?:{_LEVEL}/)*(?:{_LEVEL}|#)")


def _is_short_text(text: str) -> bool:
    return text.isprintable() and len(text.encode()) <= _MAX_TEXT_BYTES


def check_filter(text: str) -> str:
    if not (text and _is_short_text(text) and _FILTER.fullmatch(text)):
        raise InputError(
            "a topic is printable text, where + stands for a whole level, and # for all the last ones"
        )
    return text


def check_prefix(text: str) -> str:
    if not (_is_short_text(text) and re.fullmatch(r"[^+#$][^+#]*(?<!/)", text)):
        raise InputError(
            "a prefix is printable text without + or #, and neither begins with $ nor ends with /"
        )
    return text


class _TlsSocket(ssl.SSLSocket):
    def do_handshake(self, block: bool = False) -> None:
        try:
            super().do_handshake(block)
        except OSError:
            self.close()  # paho would leave it open
            raise


def _tls_context(authority: str | os.PathLike[str] | None = None) -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=authority)
    context.sslsocket_class = _TlsSocket
    return context


@dataclass
class Broker:
    """An MQTT broker, and how to log in to it."""

    host: str
    port: int
    tls: ssl.SSLContext | None = None
    user: str | None = None
    password: str | None = field(default=None, repr=False)

    @classmethod
    def from_url(cls, url: str) -> "Broker":
        """From mqtt://[USER@]HOST[:PORT], or mqtts:// for TLS with the system's certificate authorities."""
        try:
            parts = urllib.parse.urlsplit(url)
            host, port = parts.hostname or "", _PORTS[parts.scheme] if parts.port is None else parts.port
            user, password = (
                each and urllib.parse.unquote(each) for each in (parts.username, parts.password)
            )
            is_sound = bool(
                port and parts.scheme in _PORTS and re.fullmatch(rb"[\w.:%-]+", host.encode("idna"))
            )
            is_sound &= parts.path in ("", "/") and not (parts.query or parts.fragment)
        except (ValueError, KeyError):
            is_sound = False
        if not (is_sound and _is_short_text(user or "")):
            raise InputError("a broker's URL is mqtt://[USER@]HOST[:PORT], or the same with mqtts:// for TLS")
        broker = cls(host, port, _tls_context() if parts.scheme == "mqtts" else None, user or None)
        if password:
            broker.set_password(password)
        return broker

    def set_password(self, password: str) -> None:
        if self.user is None:
            raise InputError(f"{self}: a password needs a user, as in mqtts://USER@HOST")
        if not (password and _is_short_text(password)):
            raise InputError(f"{self}: a password is one line of UTF-8, of 1 to {_MAX_TEXT_BYTES:,} bytes")
        self.password = password

    def use_certificates(
        self, authority: str | os.PathLike[str] | None = None, own: str | os.PathLike[str] | None = None
    ) -> None:
        """PEM files: whom to trust, if not the system's list, and the gateway's certificate and key."""
        if self.tls is None:
            raise InputError(f"{self}: certificates are for TLS, whose URL begins with mqtts://")
        wanted = "the authority's certificate"
        try:
            if authority is not None:
                self.tls = _tls_context(authority)
            wanted = "the gateway's certificate and its key, without a passphrase,"
            if own is not None:
                self.tls.load_cert_chain(own, password="")
        except OSError as error:
            cause = "it is not in the file as PEM" if isinstance(error, ssl.SSLError) else error.strerror
            raise InputError(f"{self}: {wanted} cannot be read: {cause}") from None

    @property
    def exposes_password(self) -> bool:
        try:
            is_local = ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            is_local = self.host == "localhost"
        return self.password is not None and self.tls is None and not is_local

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def __str__(self) -> str:
        return f"{'mqtt' if self.tls is None else 'mqtts'}://{self.address}"
