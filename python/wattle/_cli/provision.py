"""`wattle provision`: add, list and revoke a fleet's devices."""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .. import Error, InputError
from .._output import whole_file
from ._common import key_options, legacy_option, printable, read_public_key, warn
from ._fleet import baud_option, database_option, json_option, kdf_option, show_devices

if TYPE_CHECKING:
    from ..link import Identity

__all__ = ["provision"]

_Deliver = Callable[["Identity"], str]  # returns where the identity went


@click.group(
    epilog="""\b
Example:
  wattle provision add -k gateway.pub --serial /dev/ttyACM0"""
)
def provision() -> None:
    """Add, list and revoke the devices that a gateway accepts. It may be running meanwhile."""


def _address(text: str) -> int:
    try:
        return int(text, 16 if text.lower().startswith("0x") else 10)
    except ValueError:
        raise ValueError(f"{text!r} is not a number") from None


def _to_images(path_for: Callable[[int], Path], records: int, address: int) -> _Deliver:
    def deliver(identity: "Identity") -> str:
        path = path_for(identity.id)
        with whole_file(path, private=True) as file:
            file.write(identity.intel_hex(records, address).encode())
        return str(path)

    return deliver


@contextlib.contextmanager
def _to_board(port: str, baud: int, timeout: float) -> Iterator[_Deliver]:
    from ..link._cable import POLL_SECONDS, Cable
    from ..link._channels import open_serial

    def deliver(identity: "Identity") -> str:
        cable.deliver(identity)
        return port

    with open_serial(port, baud, POLL_SECONDS) as line:
        cable = Cable(line, timeout)
        cable.await_blank()
        yield deliver


@provision.command(
    epilog="""\b
Examples:
  wattle provision add -k gateway.pub --name shed --serial /dev/ttyACM0
  wattle provision add -k gateway.pub --count 100 --images batch"""
)
@key_options
@database_option
@click.option("--name", help="A label, shown with the device's readings.")
@kdf_option
@legacy_option
@click.option("--serial", "port", metavar="PORT", help="Deliver over this trusted cable, to a blank board.")
@baud_option
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0),
    default=10,
    show_default=True,
    help="How long to wait for the board.",
)
@click.option("--image", metavar="FILE", type=Path, help="Deliver as an Intel HEX EEPROM image.")
@click.option("--images", "folder", metavar="DIR", type=Path, help="Deliver as images DIR/device-ID.hex.")
@click.option(
    "--count", metavar="N", type=click.IntRange(1), default=1, help="With --images: how many devices."
)
@click.option(
    "--records",
    metavar="N",
    type=int,
    default=5,
    show_default=True,
    help="An image's ring of records, 39 bytes each.",
)
@click.option(
    "--address", metavar="N", type=_address, default="0", help="An image's start in EEPROM, as 256 or 0x100."
)
def add(
    key_path: str,
    set_name: str | None,
    db: str,
    name: str | None,
    kdf: str,
    allow_legacy: bool,
    port: str | None,
    baud: int,
    timeout: float,
    image: Path | None,
    folder: Path | None,
    count: int,
    records: int,
    address: int,
) -> None:
    """Add devices for the gateway whose public key is KEY, and deliver each one's secrets."""
    from ..link import Fleet, Identity

    if sum(way is not None for way in (port, image, folder)) != 1:
        raise click.UsageError("give one of --serial, --image and --images")
    if Path("-") in (image, folder):
        raise click.UsageError("an image holds secrets, so it goes to a file and not to standard output")
    if count != 1 and folder is None:
        raise click.UsageError("--count needs --images")
    try:  # a trial image, before any id is spent
        Identity(1, bytes(32), bytes(32)).intel_hex(records, address)
    except InputError as error:
        raise click.UsageError(str(error)) from None
    key = read_public_key(key_path, set_name, allow_legacy)
    if image is not None and os.path.lexists(image):
        raise Error(f"{image}: the file exists already")

    with contextlib.ExitStack() as stack:
        fleet = stack.enter_context(Fleet(db))
        if port is not None:
            deliver = stack.enter_context(_to_board(port, baud, timeout))
        elif folder is not None:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            deliver = _to_images(lambda device: folder / f"device-{device}.hex", records, address)
        elif image is not None:
            deliver = _to_images(lambda _: image, records, address)
        identities = fleet.add(key, count, name=name, kdf=kdf)
        delivered = 0
        try:
            for identity in identities:
                place = deliver(identity)
                delivered += 1
                click.echo(f"device {identity.id}: {printable(place)}")
        finally:  # nobody knows where the rest of the secrets have got to
            if delivered < count:
                fleet.revoke(identity.id for identity in identities[delivered:])
                first, last = identities[delivered].id, identities[-1].id
                which = f"device {first}" if first == last else f"devices {first} to {last}"
                warn(f"revoked {which}, as the delivery did not finish")
    if port is None:
        warn("an image holds a device's secrets: write it to one device, once, and then delete it")


@provision.command(name="list", epilog="\b\nExample:\n  wattle provision list --json")
@database_option
@json_option
def list_devices(db: str, as_json: bool) -> None:
    """Show every device, with its last contact and loss."""
    from ..link import Fleet

    with Fleet(db, create=False) as fleet:
        show_devices(fleet.devices(), as_json)


@provision.command(epilog="\b\nExample:\n  wattle provision revoke 7 12")
@database_option
@click.argument("devices", metavar="ID...", type=int, nargs=-1, required=True)
def revoke(db: str, devices: tuple[int, ...]) -> None:
    """Refuse these devices for good. Their stored readings stay."""
    from ..link import Fleet

    with Fleet(db, create=False) as fleet:
        fleet.revoke(devices)
    for device in devices:
        click.echo(f"device {device}: revoked")
