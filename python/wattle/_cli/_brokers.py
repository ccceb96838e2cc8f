"""The options that name MQTT brokers. Those for --mqtt and those for --publish are alike."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import click

from .. import InputError
from ._common import warn

if TYPE_CHECKING:
    from ..link._mqtt.broker import Broker

__all__ = ["FILE_KEYS", "broker_options", "brokers_from", "one_for_each", "prefix", "topic"]

_Command = TypeVar("_Command", bound=Callable[..., Any])

_FILES = {
    "password-file": "Its password; or set WATTLE_{}_PASSWORD.",
    "ca-file": "Trust this authority's certificate, and not the system's list.",
    "cert-file": "Log in with this certificate and key, in one PEM file.",
}
FILE_KEYS = [f"{role}-{kind}" for role in ("mqtt", "publish") for kind in _FILES]

_MAX_PASSWORD_FILE_BYTES = 1 << 16


def _url(text: str) -> str:
    from ..link._mqtt.broker import Broker

    _check(Broker.from_url, text)
    return text


def topic(text: str) -> str:
    from ..link._mqtt.broker import check_filter

    _check(check_filter, text)
    return text


def prefix(text: str) -> str:
    from ..link._mqtt.broker import check_prefix

    _check(check_prefix, text)
    return text


def _check(check: Callable[[str], object], text: str) -> None:
    try:
        check(text)
    except InputError as error:  # Click may answer a ValueError by repeating the value
        raise click.BadParameter(str(error)) from None


def broker_options(role: str, purpose: str) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for kind, text in reversed(_FILES.items()):
            option = click.option(
                f"--{role}-{kind}", metavar="FILE", multiple=True, help=text.format(role.upper())
            )
            command = option(command)
        return click.option(f"--{role}", metavar="URL", type=_url, multiple=True, help=purpose)(command)

    return decorate


def one_for_each(values: Sequence[str], flag: str, role: str, count: int) -> Sequence[str]:
    if values and len(values) != count:
        raise click.UsageError(f"give {flag} once for each --{role}, in the same order")
    return values or [""] * count


def brokers_from(options: Mapping[str, Any], role: str) -> list["Broker"]:
    """An empty file name stands for none."""
    from ..link._mqtt.broker import Broker

    brokers = [Broker.from_url(url) for url in options[role]]
    passwords, authorities, certificates = (
        one_for_each(options[f"{role}_{kind.replace('-', '_')}"], f"--{role}-{kind}", role, len(brokers))
        for kind in _FILES
    )
    for broker, password, authority, own in zip(brokers, passwords, authorities, certificates, strict=True):
        if broker.password is not None:
            warn(f"{broker}: others may see a password in a URL; use --{role}-password-file")
        if password:
            broker.set_password(_read_password(password, f"--{role}-password-file"))
        if authority or own:
            broker.use_certificates(authority or None, own or None)
    variable, lacking = f"WATTLE_{role.upper()}_PASSWORD", [each for each in brokers if each.password is None]
    if os.environ.get(variable) and lacking:
        first, *others = [each for each in lacking if each.user is not None] or lacking[:1]
        if others:
            raise click.UsageError(f"{variable} is for one broker; give each its --{role}-password-file")
        first.set_password(os.environ[variable].rstrip("\r\n"))
    for broker in brokers:
        if broker.exposes_password:
            warn(f"{broker}: the password crosses the network unencrypted; use mqtts://")
    return brokers


def _read_password(path: str, flag: str) -> str:
    """No error names the file: its name may be the password itself."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            return file.read(_MAX_PASSWORD_FILE_BYTES).strip("\r\n")
    except OSError as error:
        raise InputError(f"the file of {flag} cannot be read: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"the file of {flag} is not UTF-8 text; save it as UTF-8") from None
