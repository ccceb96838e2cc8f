"""`wattle silence` and `wattle backup`: the care of a fleet, from a script or a timer."""

import os
import time

import click

from .._words import time_span
from ._common import printable
from ._fleet import (
    contact,
    database_option,
    device_or_default,
    duration,
    examples,
    json_option,
    open_database,
    print_json,
    subject_of,
)
from ._table import print_table

__all__ = ["backup", "silence"]

_SOME_ARE_SILENT = 3  # 1 is bad data, and 2 bad usage


@click.group(epilog=examples("wattle silence limit default 2h", "wattle silence report"))
def silence() -> None:
    """Find the devices that have stopped sending."""


@silence.command(epilog=examples("wattle silence report --longer-than 2h --json"))
@database_option
@click.option(
    "--longer-than", metavar="TIME", type=duration, help="In place of each device's limit: 10m, 2h, 1d."
)
@json_option
def report(db: str, longer_than: float | None, as_json: bool) -> int:
    """List the devices that have been silent beyond their limit, the longest first.

    The exit status is 3 if there are any. If there are none it is 0, and nothing is printed. A device that
    was never heard has been silent since it was added.
    """
    from ..link._standing import accepted

    with open_database(db) as database:
        now = time.time()
        devices = (d._replace(silence_limit=longer_than or d.silence_limit) for d in accepted(database))
        silent = sorted((d for d in devices if d.is_silent(now)), key=lambda d: -d.silence(now))
    if as_json:
        for d in silent:
            times = {"silent_seconds": int(d.silence(now)), "limit_seconds": int(d.silence_limit)}
            print_json({"id": d.id, "name": d.name, "heard": d.heard} | times)
    elif silent:
        rows = (
            (d.id, contact(d.heard), time_span(d.silence(now)), time_span(d.silence_limit), d.name or "")
            for d in silent
        )
        print_table(("ID", "LAST CONTACT", "SILENT FOR", "LIMIT", "NAME"), rows, right=("ID",))
    return _SOME_ARE_SILENT if silent else 0


def _limit(text: str) -> float:
    """0 stands for none."""
    if text.lower() == "none":
        return 0
    if not 1 <= (limit := duration(text)) <= 100 * 365 * 86400:
        raise ValueError("a limit is from 1 second to 100 years")
    return limit


@silence.command(epilog=examples("wattle silence limit shed 30m", "wattle silence limit shed none"))
@database_option
@click.argument("name", metavar="[DEVICE", required=False)
@click.argument("time_allowed", metavar="TIME]", type=_limit, required=False)
def limit(db: str, name: str | None, time_allowed: float | None) -> None:
    """Set how long a device may be silent, for the report, the page, the metrics and Home Assistant.

    DEVICE is an id, a name, or `default` for all that have no limit of their own; that is 25h until it is
    set. TIME is such as 90s, 10m, 2h or 1d, or `none` to undo a setting. Without them, it lists the limits.
    """
    from ..link._settings import FLEET, SILENCE_LIMITS
    from ..link._standing import DEFAULT_SILENCE_LIMIT

    if name is not None and time_allowed is None:
        raise click.UsageError("give a device or `default`, and then a time, as in: default 2h")
    with open_database(db) as database:
        if name is None:
            limits = {FLEET: DEFAULT_SILENCE_LIMIT} | dict(SILENCE_LIMITS.all(database))
            print_table(
                ("DEVICE", "LIMIT"), ((each or "default", time_span(t)) for each, t in limits.items())
            )
            return
        device = device_or_default(database, name)
        SILENCE_LIMITS.set(database, device, time_allowed or None)
        in_force = SILENCE_LIMITS.of(database, device) or DEFAULT_SILENCE_LIMIT
    click.echo(f"{subject_of(device)}: silent after {time_span(in_force)}")


@click.command(epilog=examples('wattle backup "fleet-$(date +%F).db"'))
@database_option
@click.argument("target", metavar="FILE")
def backup(db: str, target: str) -> None:
    """Copy the database to a new file, which only you can read. The gateway may be running."""
    from ..link._backup import back_up

    if target == "-" or not os.path.basename(target) or os.path.isdir(target):
        raise click.UsageError(f"a backup needs the name of a new file, not {target!r}")
    back_up(db, target)
    click.echo(printable(f"{target}: {os.path.getsize(target):,} bytes"))
