"""`wattle provision`: add, list and revoke a fleet's devices."""

from pathlib import Path

import click

from .. import InputError
from ._common import key_options, legacy_option, read_public_key, warn
from ._delivery import (
    address_option,
    deliver_all,
    in_groups,
    refuse_existing,
    timeout_option,
    write_secret,
)
from ._fleet import (
    baud_option,
    database_option,
    json_option,
    kdf_option,
    show_devices,
    warn_of_idle_options,
    warn_unless_erased,
)

__all__ = ["provision"]


@click.group(
    epilog="""\b
Example:
  wattle provision add -k gateway.pub --serial /dev/ttyACM0"""
)
def provision() -> None:
    """Add, list and revoke devices of the first link. For new work, see `wattle node`."""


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
@timeout_option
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
@address_option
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
    from ..link._cable import open_cable
    from ..link._fleet import check_room, database_of

    if sum(way is not None for way in (port, image, folder)) != 1:
        raise click.UsageError("give one of --serial, --image and --images")
    if Path("-") in (image, folder):
        raise click.UsageError("an image holds secrets, so it goes to a file and not to standard output")
    if count != 1 and folder is None:
        raise click.UsageError("--count needs --images")
    if port is not None:
        warn_of_idle_options("with --serial: the sketch places its own store", "--records", "--address")
    else:
        warn_of_idle_options("without --serial", "--baud", "--timeout")
        try:  # a trial image, before any id is spent
            Identity(1, bytes(32), bytes(32)).intel_hex(records, address)
        except InputError as error:
            raise click.UsageError(str(error)) from None
    key = read_public_key(key_path, set_name, allow_legacy)
    if image is not None:
        refuse_existing(image)

    def to_image(identity: Identity) -> str:
        path = image or Path(folder or "", f"device-{identity.id}.hex")
        return write_secret(path, identity.intel_hex(records, address).encode())

    with Fleet(db) as fleet:
        check_room(database_of(fleet), count)
        groups = (fleet.add(key, len(group), name=name, kdf=kdf) for group in in_groups(range(count)))
        if port is not None:
            with open_cable(port, baud, timeout) as cable:
                cable.await_blank(node=False)
                deliver_all(fleet, "device", groups, cable.deliver, interruptible=True)
            return
        if folder is not None:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        deliver_all(fleet, "device", groups, to_image)
    warn("an image holds a device's secrets: write it to one device, once, and then delete it")


@provision.command(name="list", epilog="\b\nExample:\n  wattle provision list --json")
@database_option
@json_option
def list_devices(db: str, as_json: bool) -> None:
    """Show every device, with its last contact and loss."""
    from ..link import Fleet

    with Fleet(db, create=False) as fleet:
        show_devices(fleet.health(), as_json)


@provision.command(epilog="\b\nExample:\n  wattle provision revoke 7 12")
@database_option
@click.argument("devices", metavar="ID...", type=int, nargs=-1, required=True)
def revoke(db: str, devices: tuple[int, ...]) -> None:
    """Refuse these devices for good. Their stored readings stay."""
    from ..link import Fleet

    with Fleet(db, create=False) as fleet:
        fleet.revoke(devices)
        warn_unless_erased(fleet)
    for device in devices:
        click.echo(f"device {device}: revoked")
