"""`wattle readings` and `wattle decoder`: what the devices have sent, as values. Neither needs a key."""

import codecs
import contextlib
import datetime
import functools
import itertools
import math
import shlex
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from ._common import open_output, printable, warn
from ._fleet import (
    database_option,
    device_or_default,
    duration,
    examples,
    find_device,
    open_database,
    subject_of,
)
from ._table import print_table

if TYPE_CHECKING:
    from ..link._database import Database
    from ..link._history import Selection
    from ..link._lines import Entry

__all__ = ["decoder", "readings"]

_POLL_SECONDS = 0.25
_GROUP = 1000
_EXAMPLES = 1000  # recent readings whose values get a column, when more are to follow


def _moment(text: str) -> float:
    with contextlib.suppress(ValueError):
        if not text[-1:].isdigit():  # 2026 is no number of seconds
            return time.time() - duration(text)
    try:
        moment = datetime.datetime.fromisoformat(text.strip().upper().replace("Z", "+00:00"))
        return moment.replace(tzinfo=moment.tzinfo or datetime.timezone.utc).timestamp()
    except (ValueError, OverflowError):
        raise ValueError(
            "it is neither a time such as 2026-05-04T09:30Z nor an age such as 10m or 7d"
        ) from None


def _json_lines(database: "Database", entries: list["Entry"]) -> bytes:
    from ..link._lines import json_lines

    return b"".join(line + b"\n" for line in json_lines(database, entries))


def _csv_format(
    database: "Database", selection: "Selection", after: int, newest: int, follow: bool
) -> tuple[bytes, Callable[[list["Entry"]], bytes]]:
    """The first line, and the maker of the others. A first pass finds the values' names."""
    from ._csv import Sheet

    seen = selection.between(database, after, newest)
    if follow:
        recent = selection._replace(start=-math.inf).between(database, 0, newest, backwards=True)
        seen = itertools.chain(seen, itertools.islice(recent, _EXAMPLES))
    sheet = Sheet(database, seen if database.rows("SELECT 1 FROM decoders LIMIT 1") else ())
    return sheet.heading(), sheet.rows


@click.command(
    epilog=examples(
        "wattle readings --device shed --from 7d --csv > shed.csv",
        "wattle readings --last 10 --follow",
    )
)
@database_option
@click.option(
    "-d", "--device", "names", metavar="DEVICE", multiple=True, help="Only this id or name; may be repeated."
)
@click.option(
    "--from",
    "start",
    metavar="TIME",
    type=_moment,
    help="From this time on: 2026-05-04T09:30, in UTC unless it has an offset; or 2h, for 2 hours ago.",
)
@click.option("--to", "end", metavar="TIME", type=_moment, help="Before this time.")
@click.option("--since", metavar="ID", type=click.IntRange(0), default=0, help="Only those after this id.")
@click.option(
    "--last", metavar="N", type=click.IntRange(0, 10**12), help="Only the last N of the stored ones."
)
@click.option("-f", "--follow", is_flag=True, help="Then print each new reading, until Ctrl-C.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, with a column for each value.")
@click.option("--bom", is_flag=True, help="Begin the CSV with the mark by which Excel knows UTF-8.")
def readings(
    db: str,
    names: tuple[str, ...],
    start: float | None,
    end: float | None,
    since: int,
    last: int | None,
    follow: bool,
    as_csv: bool,
    bom: bool,
) -> None:
    """Print stored readings with their values, as JSON Lines or CSV, in the order of their ids."""
    from ..link._history import Selection
    from ..link._lines import last_id

    start, end = -math.inf if start is None else start, math.inf if end is None else end
    if start >= end:
        raise click.UsageError("--from must be earlier than --to")
    if follow and end < math.inf:
        raise click.UsageError("--follow has no end, so it does not go with --to")
    if bom and not as_csv:
        raise click.UsageError("--bom goes with --csv")
    with open_database(db) as database, open_output(None) as out:
        selection = Selection([find_device(database, name) for name in names], start, end)
        newest = last_id(database)
        after = min(since, newest)
        if last is not None:
            earlier = itertools.islice(selection.between(database, after, newest, backwards=True), last, None)
            after = next((entry.id for entry in earlier), after)
        lines: Callable[[list[Entry]], bytes]
        heading, lines = b"", functools.partial(_json_lines, database)
        if as_csv:
            heading, lines = _csv_format(database, selection, after, newest, follow)
        out.write(codecs.BOM_UTF8 * bom + heading)
        with contextlib.suppress(*[KeyboardInterrupt] * follow):  # the usual way to stop it
            while True:
                entries = selection.between(database, after, newest)
                while group := list(itertools.islice(entries, _GROUP)):
                    out.write(lines(group))
                if not follow:
                    return
                out.flush()
                time.sleep(_POLL_SECONDS)
                after, newest = max(after, newest, min(since, 2**63 - 1)), last_id(database)


@click.group(epilog=examples("wattle decoder set shed lpp"))
def decoder() -> None:
    """Say how a device's bytes become named values. It applies at once, and to stored readings too."""


def _show_latest(database: "Database", device: int, spec: str) -> None:
    """So that a wrong layout shows at once."""
    from ..link import _history
    from ..link._values import decode

    for entry in _history.latest(database, device, 1):
        decoded = decode(spec, entry.data)
        values = (f"{name} {value} {decoded.units.get(name, '')}" for name, value in decoded.values.items())
        if decoded.values:
            click.echo(printable(f"its latest reading: {', '.join(map(str.rstrip, values))}"))
        if decoded.error:
            warn(f"the latest reading of device {device} does not decode: {decoded.error}")


@decoder.command(
    name="set",
    epilog=examples(
        "wattle decoder set default lpp",
        "wattle decoder set shed text temperature:°C humidity:%",
        "wattle decoder set 4711042 packed temperature:i16:0.01:°C battery:u16be:0.001:V",
    ),
)
@database_option
@click.argument("name", metavar="DEVICE")
@click.argument("kind", metavar="KIND", type=click.Choice(["text", "json", "lpp", "packed"], False))
@click.argument("fields", metavar="[FIELD]...", nargs=-1)
def set_decoder(db: str, name: str, kind: str, fields: tuple[str, ...]) -> None:
    """Give a device a decoder. DEVICE is an id, a name, or `default` for all that have none of their own.

    \b
    KIND    A reading is                         Each FIELD is
    text    "21.5", "21.5,40" or "t=21.5 h=40"   NAME[:UNIT]
    json    an object, a list or one value       NAME[:UNIT]
    lpp     Cayenne LPP
    packed  numbers side by side                 NAME:TYPE[:SCALE[:UNIT]]

    A TYPE is u8, i8, u16, i16, and so on for 24, 32 and 64 bits, or f32 or f64. It is little-endian unless it
    ends in `be`. A field named _ is skipped.
    """
    from .. import InputError
    from ..link._settings import DECODERS
    from ..link._values import make_spec

    try:
        spec = make_spec(kind, fields)
    except InputError as error:
        raise click.UsageError(str(error)) from None
    with open_database(db) as database:
        device = device_or_default(database, name)
        DECODERS.set(database, device, spec)
        click.echo(f"{subject_of(device)}: decoded as {kind}")
        _show_latest(database, device, spec)


@decoder.command(epilog=examples("wattle decoder remove shed"))
@database_option
@click.argument("name", metavar="DEVICE")
def remove(db: str, name: str) -> None:
    """Take away a device's own decoder, or the default."""
    from ..link._settings import DECODERS

    with open_database(db) as database:
        device = device_or_default(database, name)
        DECODERS.set(database, device, None)
    click.echo(f"{subject_of(device)}: decoder removed")


@decoder.command(name="list", epilog=examples("wattle decoder list"))
@database_option
def list_decoders(db: str) -> None:
    """Show the decoders that have been set."""
    from ..link._settings import DECODERS
    from ..link._values import spec_words

    def quoted(word: str) -> str:
        return shlex.quote(word) if " " in word else word

    with open_database(db) as database:
        rows = (
            (device or "default", " ".join(map(quoted, spec_words(spec))))
            for device, spec in DECODERS.all(database)
        )
        print_table(("DEVICE", "DECODER"), rows)
