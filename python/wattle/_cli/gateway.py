"""`wattle gateway`: frames in, readings out as JSON Lines."""

import contextlib
import io
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, cast

import click

from .._system import is_terminal
from ._common import (
    legacy_option,
    notify,
    open_input,
    open_output,
    printable,
    read_private_key,
    set_option,
    warn,
)
from ._fleet import (
    baud_option,
    database_option,
    json_option,
    show_devices,
    text_of,
    timestamp,
    warn_of_idle_options,
)

if TYPE_CHECKING:
    from ..link import Arrival, Fleet, Gateway, Reading

__all__ = ["gateway"]

_LOOPBACK = "127.0.0.1"

# Said the first time that a frame is refused for a cause that the operator may be able to mend.
_ADVICE = {
    "blank store": "a board has no identity yet; stop the gateway and run `wattle provision add --serial`",
    "damaged store": "a board's store is damaged; erase its EEPROM and provision it again",
    "unknown device": "a frame names an unknown device: noise, or it is in another database",
    "revoked device": "a revoked device is sending; to use it again, erase its EEPROM and provision it",
    "bad MAC": "a fragment is not authentic: noise, or its device was provisioned in another database",
    "wrong set": "a device's firmware has a key of another set than it was provisioned for",
    "no enc": "readings were dropped, as their session's start never arrived whole; repeat it more often",
    "no key": "a device was provisioned for a key or a set that this gateway lacks; add that key with -k",
    "bad tag": "a reading did not open: noise, a radio that pads frames, a database older than the node's"
    " last renewal, or first-link firmware with another key or KDF than this gateway",
    "no store": "a board has no store. Wattle has none built in for its chip, or the one that the sketch"
    " gives is too small: see docs/arduino.md",
    "blank node": "a node has no identity yet; let it join, or stop the gateway and run"
    " `wattle node add --serial`",
    "padded": "a radio pads frames to a fixed size; turn on its dynamic lengths, or send the length too",
    "bad announcement": "a join or a renewal did not decode: noise, or the firmware has a key that this"
    " gateway lacks",
    "too many joins": "joins were dropped, as too many were waiting: junk, or a crowd that needs --max-joins",
    "damaged record": "a node's secrets in the database do not open; restore a backup, or provision it again",
}
_CLONED = (
    "node {0} has sent two different frames under one counter, which exposes its readings. Its identity or"
    " image was used twice, or its storage forgets what is written. Mend that, run `wattle node revoke {0}`,"
    " and give the board a new identity"
)
_MAX_CODES_TOLD = 100  # anyone can announce a join, so these lines are rationed


def _udp_address(
    context: click.Context, parameter: click.Parameter, text: str | None
) -> tuple[str, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"(?:\[(.+)\]:|([^:]+):)?([0-9]{1,5})", text)
    if match is None or int(match[3]) > 65535:
        raise click.BadParameter(f"{text!r} is not PORT, HOST:PORT or [IPV6]:PORT")
    return match[1] or match[2] or _LOOPBACK, int(match[3])


def _json_line(reading: "Reading") -> bytes:
    """Printable ASCII, whatever the reading holds. `text` is null unless its bytes are UTF-8."""
    text = text_of(reading.data)
    fields = reading._asdict() | {"time": timestamp(reading.time), "data": reading.data.hex(), "text": text}
    return json.dumps(fields).encode() + b"\n"


def _batches(port: str | None, baud: int, udp: tuple[str, int] | None) -> Iterator[list["Arrival"]]:
    from ..link import _channels

    if port is not None:
        yield from _channels.from_serial(port, baud, notify)
    elif udp is not None:
        yield from _channels.from_udp(*udp, notify)
    else:
        with open_input("-") as stream:
            if is_terminal(stream):
                raise click.UsageError(
                    "frames do not come from a terminal; give --serial or --udp, or a pipe"
                )
            yield from _channels.from_stream(cast(io.BufferedIOBase, stream))


class _Advisor:
    """Tells the operator, once, of each thing that may need a hand."""

    def __init__(self, receiver: "Gateway") -> None:
        self._receiver = receiver
        self._unsaid = dict(_ADVICE)
        self._clones: set[int] = set()
        self._codes_left = _MAX_CODES_TOLD

    def advise(self) -> None:
        for cause in sorted(self._unsaid.keys() & self._receiver.refused.keys()):
            warn(self._unsaid.pop(cause))
        for device in sorted(self._receiver.cloned - self._clones):
            self._clones.add(device)
            warn(_CLONED.format(device))
        for code in self._receiver._new_codes[: self._codes_left]:
            self._codes_left -= 1
            notify(f"a node asks to join; if yours shows this code, run `wattle node approve {code}`")


def _serve(receiver: "Gateway", batches: Iterable[list["Arrival"]]) -> Iterator[list["Reading"]]:
    advisor = _Advisor(receiver)
    with contextlib.suppress(KeyboardInterrupt):  # the usual way to stop it
        for batch in batches:
            readings = receiver.receive(batch)
            try:  # replies first: a node listens only briefly
                for reply in receiver.replies() if batch[0].origin else ():
                    cast(Callable[[bytes], None], reply.origin)(reply.frame)
            finally:
                yield readings
            advisor.advise()
    yield receiver.finish()
    advisor.advise()


def _print(groups: Iterable[Iterable["Reading"]]) -> None:
    with open_output(None) as out:
        for group in groups:
            for reading in group:
                out.write(_json_line(reading))
            out.flush()


def _show_status(fleet: "Fleet", as_json: bool) -> None:
    show_devices(fleet.devices(), as_json)
    refusals = fleet.refusals()
    if as_json:
        click.echo(json.dumps({"refused": refusals}))
    else:
        click.echo("\nRefused frames:" + ("" if refusals else " none"))
        for cause, count in refusals.items():
            click.echo(f"{count:>8}  {printable(cause)}")


@click.command(
    epilog="""\b
Examples:
  wattle gateway -k gateway.key --serial /dev/ttyACM0
  wattle gateway --since 0
  wattle gateway --status"""
)
@click.option(
    "-k", "--key", "key_paths", metavar="KEY", multiple=True, help="A private key file; may be repeated."
)
@set_option
@legacy_option
@database_option
@click.option("--serial", "port", metavar="PORT", help="Read frames from this serial port.")
@baud_option
@click.option(
    "--udp",
    metavar="[HOST:]PORT",
    callback=_udp_address,
    help=f"Read datagrams; HOST is {_LOOPBACK} unless given.",
)
@click.option(
    "--max-joins",
    metavar="N",
    type=click.IntRange(0),
    help="How many joins to keep that nobody has approved; 4096 unless given.",
)
@click.option(
    "--since", metavar="ID", type=click.IntRange(0), help="First print the stored readings after this id."
)
@click.option(
    "--status", is_flag=True, help="Show each device's last contact and loss, and the refused frames."
)
@json_option
def gateway(
    key_paths: tuple[str, ...],
    set_name: str | None,
    allow_legacy: bool,
    db: str,
    port: str | None,
    baud: int,
    udp: tuple[str, int] | None,
    max_joins: int | None,
    since: int | None,
    status: bool,
    as_json: bool,
) -> None:
    """Receive the devices' readings, store each once, and print it as a line of JSON.

    Frames come from standard input unless --serial or --udp is given; only those two carry replies back to
    nodes. Without a key, --since and --status
    only read the database.
    """
    from ..link import Fleet, Gateway
    from ..link._node.joins import DEFAULT_MAX_JOINS

    if port is not None and udp is not None:
        raise click.UsageError("give --serial or --udp, not both; two gateways may share a database")
    if status and (key_paths or port is not None or udp is not None or since is not None):
        raise click.UsageError("--status goes with --db and --json only")
    if not key_paths and (port is not None or udp is not None or (since is None and not status)):
        raise click.UsageError("receiving needs the gateway's private key: give -k")
    if "-" in key_paths and port is None and udp is None:
        raise click.UsageError("the key and the frames cannot both come from standard input")
    if port is None:
        warn_of_idle_options("without --serial", "--baud")
    if not key_paths:
        warn_of_idle_options("without -k", "--set", "--allow-legacy", "--max-joins")
    keys = [read_private_key(path, set_name, allow_legacy) for path in key_paths]

    is_new = not os.path.exists(db)
    with Fleet(db, create=bool(keys)) as fleet:
        if status:
            _show_status(fleet, as_json)
        if since is not None:
            _print([fleet.readings(since)])
        if keys:
            if is_new:
                warn(f"made {os.path.abspath(db)}, which has no devices yet; is this the right folder?")
            receiver = Gateway(fleet, *keys, max_joins=DEFAULT_MAX_JOINS if max_joins is None else max_joins)
            with contextlib.suppress(KeyboardInterrupt):
                _print(_serve(receiver, _batches(port, baud, udp)))
