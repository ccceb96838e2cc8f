"""`wattle gateway`: it wires channels and outlets to a service."""

import contextlib
import gc
import json
import os
import re
import signal
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

import click

from .. import _system
from . import _brokers, _config
from ._common import (
    legacy_option,
    message_line,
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
    duration,
    examples,
    json_option,
    show_devices,
    warn_of_idle_options,
)

if TYPE_CHECKING:
    from ..link import Fleet
    from ..link._service.hub import Part
    from ..link._service.service import Service

__all__ = ["gateway"]

_Command = TypeVar("_Command", bound=Callable[..., Any])

_LOOPBACK = "127.0.0.1"
_OBJECTS_TO_A_COLLECTION = 100_000
_CHANNELS = ("serial", "udp", "mqtt", "stdin")
_WITHOUT_A_KEY = ("publish", "http", "retention")  # these keep it running
_STATUS_OPTIONS = ("status", "db", "as_json", "config", "baud", "set_name", "allow_legacy", "max_joins")

# By option: those that do nothing without it.
_DEPENDENTS = {
    "serial": ("--baud",),
    "key": ("--set", "--allow-legacy", "--max-joins", "--max-waiting", "--max-queue"),
    "mqtt": (
        "--network",
        "--topic",
        "--max-downlinks",
        "--mqtt-password-file",
        "--mqtt-ca-file",
        "--mqtt-cert-file",
    ),
    "publish": (
        *("--prefix", "--home-assistant", "--allow-commands"),
        *("--publish-password-file", "--publish-ca-file", "--publish-cert-file"),
    ),
    "allow_commands": ("--command-ttl",),
    "http": ("--http-name",),
}


def _address(text: str) -> tuple[str, int]:
    match = re.fullmatch(r"(?:\[(.+)\]:|([^:]+):)?([0-9]{1,5})", text)
    if match is None or int(match[3]) > 65535:
        raise click.BadParameter(f"{text!r} is not PORT, HOST:PORT or [IPV6]:PORT")
    return match[1] or match[2] or _LOOPBACK, int(match[3])


def _retention(text: str) -> float:
    if text.replace(".", "").isdigit():  # days were meant, and seconds would delete all
        raise click.BadParameter("give it a unit, as in 90d")
    return duration(text)


def _load_config(context: click.Context, _: click.Parameter, path: str | None) -> None:
    if path is not None:
        files = ("key", "db", *_brokers.FILE_KEYS)
        _config.load_defaults(context, path, files=files, not_there=("config", "since", "status", "json"))


def _limit(flag: str, metavar: str, least: int, text: str) -> Callable[[_Command], _Command]:
    return click.option(flag, metavar=metavar, type=click.IntRange(least), help=text)


@click.command(
    epilog=examples(
        "wattle gateway -k gateway.key --serial /dev/ttyACM0",
        "wattle gateway -k gateway.key --udp 5683 --publish mqtt://localhost --http 8080",
        "wattle gateway --since 0",
        "wattle gateway --status",
    )
)
@click.option(
    "--config",
    metavar="FILE",
    is_eager=True,
    expose_value=False,
    callback=_load_config,
    help="Take options from this TOML file; its keys are their long names.",
)
@click.option("-k", "--key", metavar="KEY", multiple=True, help="A private key file; may be repeated.")
@set_option
@legacy_option
@database_option
@click.option("--serial", metavar="PORT", multiple=True, help="Read frames from this serial port.")
@baud_option
@click.option(
    "--udp",
    metavar="[HOST:]PORT",
    type=_address,
    multiple=True,
    help=f"Read datagrams; HOST is {_LOOPBACK} unless given.",
)
@click.option("--stdin", is_flag=True, help="Read standard input beside the other channels.")
@_brokers.broker_options(
    "mqtt", "Read frames from this broker: mqtt://[USER@]HOST[:PORT], or mqtts:// for TLS."
)
@click.option(
    "--network",
    type=click.Choice(["ttn", "chirpstack", "raw"]),
    multiple=True,
    help="What its messages look like.",
)
@click.option(
    "--topic",
    metavar="TOPIC",
    type=_brokers.topic,
    multiple=True,
    help="Subscribe to this, and not to every device.",
)
@_limit("--max-downlinks", "N", 0, "Replies to a node in any 24 hours; 10 unless given, or for raw no limit.")
@_brokers.broker_options("publish", "Publish each reading to PREFIX/ID/reading on this broker.")
@click.option(
    "--prefix",
    metavar="PREFIX",
    type=_brokers.prefix,
    default="wattle",
    show_default=True,
    help="What those topics begin with.",
)
@click.option("--home-assistant", is_flag=True, help="Announce the devices and their values there.")
@click.option("--allow-commands", is_flag=True, help="Queue each message to PREFIX/ID/command for that node.")
@click.option("--command-ttl", metavar="TIME", type=duration, help="Give up such a command after this time.")
@click.option("--http", metavar="[HOST:]PORT", type=_address, help="Serve the fleet's page, and /metrics.")
@click.option(
    "--http-name", metavar="NAME", multiple=True, help="Another host name that the page answers to."
)
@click.option("-q", "--quiet", is_flag=True, help="Print no readings.")
@click.option(
    "--retention", metavar="TIME", type=_retention, help="Delete readings older than this, such as 90d."
)
@_limit("--max-joins", "N", 0, "How many joins to keep that nobody has approved; 4096 unless given.")
@_limit("--max-waiting", "MIB", 1, "Disk for readings that wait for their session's start; 128 unless given.")
@_limit("--max-queue", "MIB", 1, "Memory for frames that wait for the database; 64 unless given.")
@_limit("--since", "ID", 0, "First print the stored readings after this id.")
@click.option(
    "--status", is_flag=True, help="Show each device's last contact and loss, and what was dropped."
)
@json_option
def gateway(**options: Any) -> None:
    """Receive the devices' readings, store each once, and print it as a line of JSON.

    --serial, --udp, --mqtt and --publish may be repeated and combined. Without a channel, frames come from
    standard input, in SLIP or as lines of hex or base64; it carries no replies back to nodes. Without a key
    nothing is received, but the database can still be shown, printed and published.
    """
    from ..link import Fleet

    _check_usage(options)
    if options["status"]:
        with Fleet(options["db"], create=False) as fleet:
            _show_status(fleet, options["as_json"])
    elif options["key"] or any(options[name] for name in _WITHOUT_A_KEY):
        _serve(options)
    else:
        _print_stored(options["db"], options["since"])


def _check_usage(options: dict[str, Any]) -> None:
    if options["status"]:
        source = click.get_current_context().get_parameter_source
        given = {name for name in options if source(name) is click.core.ParameterSource.COMMANDLINE}
        if not given.issubset(_STATUS_OPTIONS):
            raise click.UsageError("--status goes with --db, --config and --json only")
    elif options["key"]:
        options["stdin"] |= not any(options[name] for name in _CHANNELS)
        if "-" in options["key"] and options["stdin"]:
            raise click.UsageError("the key and the frames cannot both come from standard input")
    elif any(options[name] for name in _CHANNELS) or all(
        options[name] in (None, ()) for name in ("since", *_WITHOUT_A_KEY)
    ):
        raise click.UsageError("receiving needs the gateway's private key: give -k")
    if options["mqtt"] and not options["network"]:
        raise click.UsageError("--mqtt needs --network: ttn, chirpstack or raw")
    for name in ("serial", "publish"):
        if len(set(options[name])) < len(options[name]):
            raise click.UsageError(f"the same --{name} is given twice")
    for name, dependents in _DEPENDENTS.items():
        if not options[name]:
            warn_of_idle_options(
                f"without {'-k' if name == 'key' else '--' + name.replace('_', '-')}", *dependents
            )


def _show_status(fleet: "Fleet", as_json: bool) -> None:
    show_devices(fleet.health(), as_json)
    refusals = fleet.refusals()
    if as_json:
        click.echo(json.dumps({"refused": refusals}))
    else:
        click.echo("\nRefused frames:" + ("" if refusals else " none"))
        for cause, count in refusals.items():
            click.echo(f"{count:>8}  {printable(cause)}")


def _print_stored(path: str, after: int) -> None:
    from ..link._database import Database
    from ..link._lines import entries, json_lines

    with contextlib.closing(Database(path, create=False)) as database, open_output(None) as out:
        while page := entries(database, after):
            out.write(b"\n".join([*json_lines(database, page), b""]))
            after = page[-1].id


def _unbuffered(stream: Any) -> BinaryIO:
    """A thread that is stuck in a buffered stream holds its lock, and the interpreter could not exit."""
    return getattr(stream.buffer, "raw", stream.buffer)  # type: ignore[no-any-return]


def _notify(text: str) -> None:
    if sys.stderr is not None:
        _unbuffered(sys.stderr).write(
            f"{message_line(text)}\n".encode(sys.stderr.encoding, "backslashreplace")
        )


def _channels(options: Mapping[str, Any]) -> Iterator["Part"]:
    from ..link._service.channels import SerialChannel, StreamChannel, UdpChannel

    yield from (SerialChannel(port, options["baud"]) for port in options["serial"])
    yield from (UdpChannel(*address) for address in options["udp"])
    if options["mqtt"]:
        from ..link._mqtt.subscriber import MqttChannel

        brokers, networks = _brokers.brokers_from(options, "mqtt"), options["network"]
        networks = _brokers.one_for_each(
            networks * len(brokers) if len(networks) == 1 else networks, "--network", "mqtt", len(brokers)
        )
        if len(set(zip(options["mqtt"], networks, strict=True))) < len(brokers):
            raise click.UsageError("the same --mqtt is given twice")
        for broker, network in zip(brokers, networks, strict=True):
            yield MqttChannel(broker, network, options["topic"], options["max_downlinks"])
    if options["stdin"]:
        with open_input("-") as stream:
            if _system.is_terminal(stream):
                raise click.UsageError(
                    "frames do not come from a terminal; give --serial, --udp or --mqtt, or a pipe"
                )
        yield StreamChannel(_unbuffered(sys.stdin))


def _outlets(options: Mapping[str, Any]) -> Iterator["Part"]:
    from ..link._service.printer import Printer

    if not options["quiet"]:
        with open_output(None):  # refuses a file that it must not write to
            pass
        yield Printer(_unbuffered(sys.stdout), options["since"])
    if options["publish"]:
        from ..link._mqtt.publisher import Publisher

        switches = {name: options[name] for name in ("home_assistant", "allow_commands", "command_ttl")}
        for broker in _brokers.brokers_from(options, "publish"):
            yield Publisher(broker, options["prefix"], since=options["since"] or 0, **switches)
    if options["http"]:
        from ..link._page import PageServer

        host, port = options["http"]
        yield PageServer(host, port, options["http_name"])


def _serve(options: Mapping[str, Any]) -> None:
    from ..link import Fleet
    from ..link._service.service import Service

    path = options["db"]
    keys = [read_private_key(each, options["set_name"], options["allow_legacy"]) for each in options["key"]]
    parts = [*_channels(options), *_outlets(options)]
    limits = {
        "max_joins": options["max_joins"],
        "waiting_bytes": options["max_waiting"] and options["max_waiting"] << 20,
        "queue_bytes": options["max_queue"] and options["max_queue"] << 20,
        "retention": options["retention"],
    }
    service = Service(path, keys, parts, notify=_notify, **{k: v for k, v in limits.items() if v is not None})
    is_new = not os.path.exists(path)
    with Fleet(path, create=bool(keys)):
        if is_new:
            warn(f"made {os.path.abspath(path)}, which has no devices yet; is this the right folder?")
        with _stopped_by_signals(service), _rare_collections():
            service.run()


@contextlib.contextmanager
def _rare_collections() -> Iterator[None]:
    """A batch makes many objects that live briefly and have no cycles. Searching them is wasted time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_TO_A_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@contextlib.contextmanager
def _stopped_by_signals(service: "Service") -> Iterator[None]:
    """But for those that are ignored, as under nohup."""
    numbers = [
        each for each in (signal.SIGINT, *_system.STOP_SIGNALS) if signal.getsignal(each) != signal.SIG_IGN
    ]
    before = {number: signal.signal(number, lambda *_: service.stop()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
