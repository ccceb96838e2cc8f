"""`wattle node`: add nodes, let them join, watch them, and send them commands."""

import contextlib
import dataclasses
import itertools
import os
import re
import time
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .. import InputError
from .._words import text_of
from ._common import (
    key_options,
    legacy_option,
    printable,
    read_private_key,
    read_public_key,
    set_option,
    warn,
)
from ._delivery import address_option, deliver_all, in_groups, refuse_existing, timeout_option, write_secret
from ._fleet import (
    baud_option,
    contact,
    database_option,
    duration,
    examples,
    find_device,
    json_option,
    loss,
    open_database,
    print_json,
    warn_of_idle_options,
    warn_unless_erased,
)
from ._names import read_names
from ._table import print_table

if TYPE_CHECKING:
    from ..link import Command, Fleet, Join, NewNode, Node

__all__ = ["node"]

_SHOWN_COMMANDS = 20
_SHOWN_JOINS = 20

_id_argument = click.argument("which", metavar="NODE")


def _id_of(db: str, which: str) -> int:
    """A number is always an id."""
    with contextlib.suppress(ValueError):
        return int(which)
    with open_database(db) as database:
        return find_device(database, which)


def _open(db: str, *, create: bool = False) -> "Fleet":
    from ..link import Fleet

    return Fleet(db, create=create)


@click.group(epilog=examples("wattle node add -k gateway.pub --name shed --serial /dev/ttyACM0"))
def node() -> None:
    """Add, watch and command the nodes that a gateway accepts. It may be running meanwhile."""


@node.command(
    epilog=examples(
        "wattle node add -k gateway.pub --name shed --serial /dev/ttyACM0",
        "wattle node add -k gateway.pub --names rooms.txt --images batch",
    )
)
@key_options
@database_option
@legacy_option
@click.option("--name", help="A label, shown with the node's readings.")
@click.option("--serial", "port", metavar="PORT", help="Deliver over this trusted cable, to a blank board.")
@baud_option
@timeout_option
@click.option("--image", metavar="FILE", type=Path, help="Deliver as an Intel HEX EEPROM image.")
@click.option("--identity", metavar="FILE", type=Path, help="Deliver as the bytes for wattle_node_provision.")
@click.option("--images", metavar="DIR", type=Path, help="Deliver a batch as DIR/node-ID.hex.")
@click.option("--identities", metavar="DIR", type=Path, help="Deliver a batch as DIR/node-ID.bin.")
@click.option("--count", metavar="N", type=click.IntRange(1), help="How many nodes the batch has.")
@click.option(
    "--names", "names_path", metavar="FILE", help="A batch of one node for each line, with that name."
)
@click.option(
    "--size",
    metavar="BYTES",
    default=1024,
    show_default=True,
    help="The size of an image's storage in EEPROM.",
)
@address_option
def add(
    key_path: str,
    set_name: str | None,
    db: str,
    allow_legacy: bool,
    name: str | None,
    port: str | None,
    baud: int,
    timeout: float,
    image: Path | None,
    identity: Path | None,
    images: Path | None,
    identities: Path | None,
    count: int | None,
    names_path: str | None,
    size: int,
    address: int,
) -> None:
    """Add nodes for the gateway whose public key is KEY, and deliver each one's identity."""
    from ..link._cable import open_cable
    from ..link._fleet import check_name
    from ..link._node.identity import check_eeprom
    from ..link._node.registry import MOST_NODES

    file, folder, as_image = image or identity, images or identities, bool(image or images)
    if sum(way is not None for way in (port, image, identity, images, identities)) != 1:
        raise click.UsageError("give one of --serial, --image, --identity, --images and --identities")
    if Path("-") in (file, folder):
        raise click.UsageError("an identity is secret, so it goes to a file and not to standard output")
    if folder is None and (names_path is not None or count not in (None, 1)):
        raise click.UsageError("a batch needs --images or --identities")
    if names_path is not None and (name is not None or count is not None):
        raise click.UsageError("--names takes the place of --name and --count")
    if names_path == key_path == "-":
        raise click.UsageError("the key and the names cannot both come from standard input")
    if (count or 1) > MOST_NODES:
        raise click.UsageError(f"a database has ids for {MOST_NODES:,} nodes at most")
    if port is None:
        warn_of_idle_options("without --serial", "--baud", "--timeout")
    if as_image:
        try:
            check_eeprom(size, address)
        except InputError as error:
            raise click.UsageError(str(error)) from None
    else:
        warn_of_idle_options("without an image: the firmware places its own storage", "--size", "--address")
    key = read_public_key(key_path, set_name, allow_legacy)
    check_name(name)
    names: Iterable[str | None] = itertools.repeat(name, count or 1)
    if names_path is not None:
        names = read_names(names_path)
    if file is not None:
        refuse_existing(file)

    def to_file(new: "NewNode") -> str:
        path = file or Path(folder or "", f"node-{new.id}.{'hex' if as_image else 'bin'}")
        return write_secret(path, new.intel_hex(size, address).encode() if as_image else new.identity)

    with _open(db, create=True) as fleet:
        groups = (fleet.add_nodes(key, group) for group in in_groups(names))
        if port is not None:
            with open_cable(port, baud, timeout) as cable:
                cable.await_blank(node=True)
                deliver_all(fleet, "node", groups, cable.deliver, interruptible=True)
            return
        if folder is not None:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        deliver_all(
            fleet, "node", groups, to_file, lambda new: fleet.node(new.id).name if names_path else None
        )
    what = "an image" if as_image else "an identity"
    warn(
        f"{what} is secret: write it to one node, once, and then delete it. Never compile one into firmware."
    )


def _state(each: "Node") -> str:
    if each.revoked is not None:
        return "revoked"
    if each.cloned is not None:
        return "CLONED"
    if each.pieces is not None:
        return f"renewing: {each.pieces} of {each.pieces_needed}"
    if each.confirming:
        return "renewing: confirming"
    return "active" if each.stage else "new"


def _node_json(each: "Node") -> dict[str, object]:
    return dataclasses.asdict(each) | {"state": _state(each).partition(":")[0].lower()}


def _command_json(command: "Command") -> dict[str, object]:
    return dataclasses.asdict(command) | {"data": command.data.hex(), "text": text_of(command.data)}


def _print_joins(joins: list["Join"]) -> None:
    rows = (
        (join.code or f"({join.pieces} of {join.pieces_needed} pieces)", contact(join.heard))
        for join in joins
    )
    print_table(("JOIN", "LAST CONTACT"), rows)


@node.command(name="list", epilog=examples("wattle node list --json", "wattle node list --joins"))
@database_option
@click.option("--joins", "only_joins", is_flag=True, help="List only the joins that nobody has approved.")
@json_option
def list_nodes(db: str, only_joins: bool, as_json: bool) -> None:
    """Show every node, with its last contact and loss, and then the joins that wait."""
    with _open(db) as fleet:
        if as_json:
            lines = map(dataclasses.asdict, fleet.joins()) if only_joins else map(_node_json, fleet.nodes())
            for fields in lines:
                print_json(fields)
        elif only_joins:
            _print_joins(fleet.joins())
        else:
            rows = (
                (
                    n.id,
                    _state(n),
                    contact(n.heard),
                    n.stored,
                    n.lost,
                    loss(n.stored, n.lost),
                    n.open_commands,
                    n.name or "",
                )
                for n in fleet.nodes()
            )
            print_table(
                ("ID", "STATE", "LAST CONTACT", "STORED", "LOST", "LOSS", "COMMANDS", "NAME"),
                rows,
                right=("ID", "STORED", "LOST", "LOSS", "COMMANDS"),
                colour=lambda row: "red" if row[1] == "CLONED" else None,
            )
            if joins := [join for join in fleet.joins() if join.pieces != 1]:  # noise makes lone pieces
                click.echo()
                _print_joins(joins[:_SHOWN_JOINS])
                if len(joins) > _SHOWN_JOINS:
                    click.echo(f"and {len(joins) - _SHOWN_JOINS:,} more, which --joins shows")


def _details(each: "Node") -> Iterator[tuple[str, object]]:
    yield "id", each.id
    yield "name", each.name
    yield "state", _state(each)
    if each.cloned is not None and each.revoked is None:
        yield "cloned", f"{contact(each.cloned)}; revoke it, and give each board an identity of its own"
    yield "suite", f"{each.kem}/{each.kdf}"
    yield "added", contact(each.created)
    yield "last contact", contact(each.heard)
    yield "renewed", contact(each.renewed)
    yield "stage", each.stage
    yield "stored", each.stored
    yield "lost", f"{each.lost} ({loss(each.stored, each.lost)})" if each.stored else each.lost
    yield "key", each.key
    yield "firmware key", each.firmware_key


@node.command(epilog=examples("wattle node show 4711042 --json"))
@database_option
@_id_argument
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON, with all of its commands.")
def show(db: str, which: str, as_json: bool) -> None:
    """Show one node, and the state of its latest commands. NODE is its id or its name."""
    device = _id_of(db, which)
    with _open(db) as fleet:
        each = fleet.node(device)
        if as_json:
            print_json(_node_json(each) | {"commands": [*map(_command_json, fleet.commands(device))]})
            return
        for label, value in _details(each):
            if value is not None:
                click.echo(f"{label + ':':<14}{printable(str(value))}")
        if commands := deque(fleet.commands(device), _SHOWN_COMMANDS):
            click.echo()
            rows = (
                (c.id, c.state, contact(c.queued), text_of(c.data) or f"hex {c.data.hex()}") for c in commands
            )
            print_table(("COMMAND", "STATE", "QUEUED", "DATA"), rows, right=("COMMAND",))


@node.command(epilog=examples('wattle node rename 4711042 "north field"'))
@database_option
@_id_argument
@click.argument("name", metavar="NAME")
def rename(db: str, which: str, name: str) -> None:
    """Give a node another name. An empty one removes it."""
    device = _id_of(db, which)
    with _open(db) as fleet:
        fleet.rename(fleet.node(device).id, name or None)
    click.echo(f"node {device}: renamed")


@node.command(epilog=examples("wattle node revoke 4711042"))
@database_option
@click.argument("devices", metavar="ID...", type=int, nargs=-1, required=True)
def revoke(db: str, devices: tuple[int, ...]) -> None:
    """Refuse these nodes for good. Their stored readings stay."""
    with _open(db) as fleet:
        fleet.revoke([fleet.node(device).id for device in devices])
        warn_unless_erased(fleet)
    for device in devices:
        click.echo(f"node {device}: revoked")


@node.command(epilog=examples("wattle node permit 10"))
@database_option
@click.argument("minutes", metavar="MINUTES", type=click.FloatRange(0))
def permit(db: str, minutes: float) -> None:
    """Admit every node that asks to join in the next MINUTES, whoever's it is. 0 ends a permit."""
    is_new = not os.path.exists(db)
    with _open(db, create=True) as fleet:
        fleet.permit_joins(minutes * 60)
    if is_new:
        warn(f"made {os.path.abspath(db)}; the gateway must use the same file")
    click.echo(
        f"joins are permitted until {contact(time.time() + minutes * 60)}"
        if minutes
        else "joins need approval"
    )


@node.command(epilog=examples("wattle node approve 7K2M-X09Q --name shed"))
@database_option
@click.argument("code", metavar="CODE")
@click.option("--name", help="A label, shown with the node's readings.")
def approve(db: str, code: str, name: str | None) -> None:
    """Admit the joining node that shows this code."""
    with _open(db) as fleet:
        click.echo(f"node {fleet.approve(code, name)}: approved")


def _hex(text: str) -> bytes:
    try:
        return bytes.fromhex(re.sub(r"0[xX]|[:,]", " ", text))
    except ValueError:
        raise ValueError("it is not pairs of hex digits, such as 01ff") from None


@node.command(
    epilog=examples("wattle node send 4711042 open --ttl 1h", "wattle node send 4711042 --hex 01ff")
)
@database_option
@_id_argument
@click.argument("text", metavar="[TEXT]", required=False)
@click.option("--hex", "data", metavar="HEX", type=_hex, help="The command's bytes, in place of TEXT.")
@click.option("--ttl", metavar="TIME", type=duration, help="Give up after this long: 90s, 10m, 2h or 1d.")
@click.option("--json", "as_json", is_flag=True, help="Print the command as JSON.")
def send(db: str, which: str, text: str | None, data: bytes | None, ttl: float | None, as_json: bool) -> None:
    """Queue a command. The gateway answers the node's frames with it, until the node acknowledges it."""
    if (text is None) == (data is None):
        raise click.UsageError("give either TEXT or --hex")
    device = _id_of(db, which)
    with _open(db) as fleet:
        command = fleet.send(device, os.fsencode(text or "") if data is None else data, ttl=ttl)
    if as_json:
        print_json(_command_json(command))
    else:
        click.echo(f"command {command.id}: queued for node {device}")


@node.command(epilog=examples("wattle node cancel 4711042"))
@database_option
@_id_argument
def cancel(db: str, which: str) -> None:
    """Give up a node's queued and sent commands. One that was sent may still arrive."""
    device = _id_of(db, which)
    with _open(db) as fleet:
        count = fleet.cancel(device)
    click.echo(f"node {device}: cancelled {count} command{'s' * (count != 1)}")


@node.command(epilog=examples("wattle node rekey --from old.key --to new.key"))
@database_option
@click.option("--from", "old_path", metavar="KEY", required=True, help="The gateway's old private key.")
@click.option("--to", "new_path", metavar="KEY", required=True, help="Its new private key, of any set.")
@set_option
@legacy_option
def rekey(db: str, old_path: str, new_path: str, set_name: str | None, allow_legacy: bool) -> None:
    """Move the nodes' secrets to a new gateway key. A running gateway needs both keys meanwhile."""
    old, new = (read_private_key(path, set_name, allow_legacy) for path in (old_path, new_path))
    with _open(db) as fleet:
        count = fleet.rekey(old, new)
        warn_unless_erased(fleet)
        bound = sum(each.revoked is None and each.firmware_key == old.fingerprint for each in fleet.nodes())
    click.echo(f"moved {count:,} node{'s' * (count != 1)} to the new key")
    if bound:
        warn(
            f"the gateway still needs the old key too: nodes renew to their firmware's, and {bound:,} had it"
        )
