"""What the commands for a fleet share: options, and showing its devices."""

import datetime
import json
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from ._common import printable, warn

if TYPE_CHECKING:
    from ..link import Device

__all__ = [
    "baud_option",
    "database_option",
    "json_option",
    "kdf_option",
    "show_devices",
    "timestamp",
    "warn_of_idle_options",
]

database_option = click.option(
    "--db",
    metavar="FILE",
    default="fleet.db",
    show_default=True,
    envvar="WATTLE_DB",
    show_envvar=True,
    help="The fleet's database.",
)
baud_option = click.option(
    "--baud",
    metavar="N",
    type=click.IntRange(1),
    default=115200,
    show_default=True,
    help="The serial port's speed.",
)
kdf_option = click.option(
    "--kdf",
    type=click.Choice(["shake256", "hkdf-sha256"]),
    default="shake256",
    show_default=True,
    help="HPKE's KDF. The firmware's header and the device's record must agree.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines instead of a table.")


def warn_of_idle_options(where: str, *flags: str) -> None:
    """Say which of these options were given, although they have no effect `where`."""
    context = click.get_current_context()
    given = [
        flag
        for option in context.command.params
        for flag in flags
        if flag in option.opts
        and context.get_parameter_source(option.name or "") is click.core.ParameterSource.COMMANDLINE
    ]
    if given:
        warn(f"{' and '.join(given)} {'has' if len(given) == 1 else 'have'} no effect {where}")


def timestamp(seconds: float | None, precision: str = "milliseconds") -> str | None:
    if seconds is None:
        return None
    moment = datetime.datetime.fromtimestamp(seconds, datetime.timezone.utc)
    return moment.isoformat(timespec=precision).replace("+00:00", "Z")


def show_devices(devices: Iterable["Device"], as_json: bool) -> None:
    """A line for each, as it is read. The name comes last, since only it has no fixed width."""
    columns = "{:>8}  {:<22}  {:<7}  {:<20}  {:>9}  {:>7}  {:>6}  {}"
    if not as_json:
        click.echo(columns.format("ID", "SUITE", "STATE", "LAST CONTACT", "STORED", "LOST", "LOSS", "NAME"))
    for device in devices:
        if as_json:
            times = {name: timestamp(getattr(device, name)) for name in ("created", "revoked", "heard")}
            click.echo(json.dumps(device._asdict() | times))
            continue
        line = columns.format(
            device.id,
            f"{device.kem}/{device.kdf}",
            "active" if device.revoked is None else "revoked",
            timestamp(device.heard, "seconds") or "never",
            device.stored,
            device.lost,
            f"{device.lost / (device.lost + device.stored):.1%}" if device.stored else "-",
            printable(device.name or ""),
        )
        click.echo(line.rstrip())
