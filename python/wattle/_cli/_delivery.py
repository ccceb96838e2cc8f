"""Handing new identities over, so that each device either has its secrets or is revoked."""

import contextlib
import itertools
import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

import click

from .. import Error
from .._output import whole_file
from .._system import undisturbed
from ._common import printable, warn

if TYPE_CHECKING:
    from ..link import Fleet

__all__ = ["address_option", "deliver_all", "in_groups", "refuse_existing", "timeout_option", "write_secret"]

_GROUP = 100  # identities that share a commit, and so the most that an interruption revokes


class _HasId(Protocol):
    @property
    def id(self) -> int: ...


_Identity = TypeVar("_Identity", bound=_HasId)
_Item = TypeVar("_Item")


def _address(text: str) -> int:
    try:
        return int(text, 16 if text.lower().startswith("0x") else 10)
    except ValueError:
        raise ValueError(f"{text!r} is not a number") from None


def _seconds(context: click.Context, parameter: click.Parameter, value: float) -> float:
    if math.isnan(value):
        raise click.BadParameter("nan is not a number")
    return value


address_option = click.option(
    "--address", metavar="N", type=_address, default="0", help="An image's start in EEPROM, as 256 or 0x100."
)
timeout_option = click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0),
    callback=_seconds,
    default=10,
    show_default=True,
    help="How long to wait for the board.",
)


def in_groups(items: Iterable[_Item]) -> Iterator[list[_Item]]:
    rest = iter(items)
    while group := list(itertools.islice(rest, _GROUP)):
        yield group


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise Error(f"{path}: the file exists already")


def write_secret(path: Path, content: bytes) -> str:
    with whole_file(path, private=True) as file:
        file.write(content)
    return str(path)


def deliver_all(
    fleet: "Fleet",
    noun: str,
    groups: Iterator[list[_Identity]],
    deliver: Callable[[_Identity], str],
    name_of: Callable[[_Identity], str | None] = lambda _: None,
    *,
    interruptible: bool = False,
) -> None:
    """Deliver each identity, and print where it went. Drawing on `groups` commits the next few.

    Whatever stops this, those not delivered are revoked: nobody knows where their secrets have got to.
    Only a delivery that leaves no file behind may be `interruptible`.
    """
    pending: deque[_Identity] = deque()
    untold: list[str] = []
    try:
        while True:
            if not pending:
                with undisturbed():
                    pending.extend(next(groups, ()))
                if not pending:
                    return
            with contextlib.nullcontext() if interruptible else undisturbed():
                name, place = name_of(pending[0]), deliver(pending[0])
                untold.append(
                    printable(f"{noun} {pending.popleft().id}: {place}{f' ({name})' if name else ''}")
                )
            click.echo(untold.pop())
    finally:
        if pending:
            with undisturbed():
                _revoke(fleet, noun, [identity.id for identity in pending])
        for line in untold:
            click.echo(line)


def _revoke(fleet: "Fleet", noun: str, ids: list[int]) -> None:
    if len(ids) == 1:
        which = f"{noun} {ids[0]}"
    elif ids == [*range(ids[0], ids[0] + len(ids))]:
        which = f"{noun}s {ids[0]} to {ids[-1]}"
    else:
        which = f"{noun}s {' '.join(map(str, ids))}"
    try:
        fleet.revoke(ids)
    except Error as error:
        warn(f"revoke {which} yourself, as the delivery did not finish; it failed here: {error}")
    else:
        warn(f"revoked {which}, as the delivery did not finish")
