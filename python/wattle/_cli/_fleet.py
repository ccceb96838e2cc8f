"""What the commands for a fleet share: options, and showing its devices."""

import contextlib
import json
import math
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import click

from .. import InputError
from .._words import timestamp
from ._common import warn
from ._table import print_table

if TYPE_CHECKING:
    from ..link import Fleet, Health
    from ..link._database import Database

__all__ = [
    "baud_option",
    "contact",
    "database_option",
    "device_or_default",
    "duration",
    "examples",
    "find_device",
    "json_option",
    "kdf_option",
    "loss",
    "open_database",
    "print_json",
    "show_devices",
    "subject_of",
    "warn_of_idle_options",
    "warn_unless_erased",
]

_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}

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


def examples(*lines: str) -> str:
    """A command's epilog."""
    return "\n  ".join([f"\b\nExample{'s' * (len(lines) > 1)}:", *lines])


def duration(text: str) -> float:
    """The type of a parameter that is a length of time, in seconds."""
    match = re.fullmatch(r"([0-9]*\.?[0-9]+) ?([smhd]?)", text)
    if match is None or not 0 < float(match[1]) < math.inf:
        raise ValueError("it is not a time such as 90s, 10m, 2h or 1d")
    return float(match[1]) * _UNITS[match[2]]


def open_database(path: str) -> "contextlib.closing[Database]":
    from ..link._database import Database

    return contextlib.closing(Database(path, create=False))


def find_device(database: "Database", text: str) -> int:
    """By its id, or else by its name. Of several with that name, only one may be in use."""
    from ..link._fleet import check_name

    if re.fullmatch("[0-9]{1,8}", text) and database.rows("SELECT 1 FROM devices WHERE id = ?", int(text)):
        return int(text)
    check_name(text)
    named = database.rows("SELECT id, revoked FROM devices WHERE name = ?", text)
    found = [device for device, revoked in named if revoked is None] or [device for device, _ in named]
    if not found:
        raise InputError(f"{database.name}: no device has the id or the name {text!r}")
    if len(found) > 1:
        raise InputError(f"{len(found):,} devices have the name {text!r}; give an id, such as {found[0]}")
    return int(found[0])


def device_or_default(database: "Database", text: str) -> int:
    """What a setting is for."""
    from ..link._settings import FLEET

    return FLEET if text == "default" else find_device(database, text)


def subject_of(device: int) -> str:
    return f"device {device}" if device else "default"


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


def print_json(fields: Mapping[str, object]) -> None:
    """One line of printable ASCII, with its times in UTC."""
    click.echo(json.dumps(_with_times(fields)))


def _with_times(value: object) -> object:
    """Every float in a record is a time."""
    if isinstance(value, Mapping):
        return {name: _with_times(each) for name, each in value.items()}
    if isinstance(value, list):
        return [*map(_with_times, value)]
    return timestamp(value) if isinstance(value, float) else value


def contact(heard: float | None) -> str:
    return "never" if heard is None else timestamp(heard, "seconds")


def loss(stored: int, lost: int) -> str:
    return f"{lost / (lost + stored):.1%}" if stored else "-"


def warn_unless_erased(fleet: "Fleet") -> None:
    if not fleet.erase_log():
        warn(
            "the old secrets are still on the disk, as another program has a query open. A running gateway"
            " erases them when that ends; or end it, and run this again"
        )


def _state(health: "Health") -> str:
    if health.device.revoked is not None:
        return "revoked"
    if health.cloned is not None:
        return "CLONED"
    state = "active"
    if health.fragments is not None:
        state = f"starting: {health.fragments} of {health.fragments_needed}, {health.waiting} waiting"
    elif health.waiting and not health.device.stored:
        state = f"starting: no fragment, {health.waiting} waiting"
    skipped = health.skipped_sessions
    return f"{state}; {skipped} session{'s' * (skipped > 1)} skipped" if skipped else state


def show_devices(fleet_health: Iterable["Health"], as_json: bool) -> None:
    """In the table, a skipped session counts as one lost reading."""
    if as_json:
        for health in fleet_health:
            more = vars(health).copy()
            print_json(more.pop("device")._asdict() | more)
        return
    rows = (
        (
            health.device.id,
            f"{health.device.kem}/{health.device.kdf}",
            _state(health),
            contact(health.device.heard),
            health.device.stored,
            health.device.lost + health.skipped_sessions,
            loss(health.device.stored, health.device.lost + health.skipped_sessions),
            health.device.name or "",
        )
        for health in fleet_health
    )
    headings = ("ID", "SUITE", "STATE", "LAST CONTACT", "STORED", "LOST", "LOSS", "NAME")
    print_table(headings, rows, right=("ID", "STORED", "LOST", "LOSS"))
