"""`wattle encrypt` and `wattle decrypt`."""

import functools
import os
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO

import click

from .. import _files, _keyfile, _sets
from .._material import Material
from .._output import NamedFile
from .._system import start_write_back
from ._common import (
    input_argument,
    legacy_option,
    open_input,
    open_output,
    output_option,
    read_keys,
    set_option,
)

__all__ = ["decrypt", "encrypt"]

_PROGRESS_FROM_BYTES = 4_000_000  # less than this is over before a bar could be read
_BYTES_PER_WRITE_BACK = 8 << 20

_keys_option = functools.partial(
    click.option,
    "-k",
    "--key",
    "key_paths",
    metavar="KEY",
    type=click.Path(readable=False),
    required=True,
    multiple=True,
)


@click.command(
    epilog="""\b
Examples:
  wattle encrypt -k alice.pub -o notes.wattle notes.txt
  tar c photos | wattle encrypt -k alice.pub > photos.tar.wattle
  wattle encrypt -k carol.pub -k dave.pub --armor -o notes.age notes.txt"""
)
@_keys_option(help="The key file, or an age recipient. There may be several X-Wing keys.")
@set_option
@legacy_option
@click.option("-a", "--armor", is_flag=True, help="Write text, in age's armor. For X-Wing keys.")
@output_option
@input_argument
def encrypt(
    key_paths: Sequence[str],
    set_name: str | None,
    allow_legacy: bool,
    armor: bool,
    output: str | None,
    source: str,
) -> None:
    """Encrypt data of any length to a public key.

    Anyone with the public key can do so: the result does not show who made it. For X-Wing keys the result is
    an age file, which age 1.3 opens too.
    """
    keys = _read_secure_keys(key_paths, "public", set_name, allow_legacy)
    with open_input(source) as reader, open_output(output, binary=not armor) as writer:
        _transfer(functools.partial(_files.encrypt, keys, armored=armor), reader, writer, "Encrypting")


@click.command(epilog="\b\nExample:\n  wattle decrypt -k alice.key -o copy.txt notes.wattle")
@_keys_option(help="The key file. If there are several keys, each is tried.")
@set_option
@legacy_option
@output_option
@input_argument
def decrypt(
    key_paths: Sequence[str], set_name: str | None, allow_legacy: bool, output: str | None, source: str
) -> None:
    """Decrypt what `wattle encrypt` made, or what age encrypted to an X-Wing key.

    OUT appears only if the whole file is authentic, and only its owner can read it. Standard output may have
    received an authentic beginning before a failure, so check the exit status.
    """
    keys = _read_secure_keys(key_paths, "private", set_name, allow_legacy)
    with open_input(source) as reader, open_output(output, private=True) as writer:
        _transfer(functools.partial(_files.decrypt, keys), reader, writer, "Decrypting")


def _read_secure_keys(
    paths: Sequence[str], kind: _keyfile.Kind, set_name: str | None, allow_legacy: bool
) -> list[Material]:
    """Each key once, however often it is given."""
    keys = {key.data: key for path in dict.fromkeys(paths) for key in read_keys(path, kind, set_name)}
    for key in keys.values():
        _sets.find_secure(key.parameters.name, allow_legacy)
    return list(keys.values())


def _transfer(
    convert: Callable[..., Iterator[bytes]], reader: BinaryIO, writer: BinaryIO, activity: str
) -> None:
    source = os.fstat(reader.fileno())
    is_file = stat.S_ISREG(source.st_mode)
    if is_file and not writer.isatty() and os.path.samestat(source, os.fstat(writer.fileno())):
        raise click.UsageError("the output is redirected into the input file")

    wants_bar = sys.stderr is not None and sys.stderr.isatty() and not writer.isatty()
    totals = _write(convert(reader, bulk=is_file), writer)
    for done in totals:
        if wants_bar and done >= _PROGRESS_FROM_BYTES:
            _show_progress(activity, totals, done, source.st_size if is_file else None)
    if isinstance(getattr(reader, "raw", None), NamedFile):
        reader.close()  # the output may be about to replace it, which Windows refuses while it is open


def _write(pieces: Iterator[bytes], writer: BinaryIO) -> Iterator[int]:
    """Write the pieces, and yield the bytes written so far after each."""
    done = 0
    for piece in pieces:
        writer.write(piece)
        done += len(piece)
        if done % _BYTES_PER_WRITE_BACK < len(piece):
            start_write_back(writer)
        yield done


def _show_progress(activity: str, totals: Iterator[int], done: int, size: int | None) -> None:
    from rich import console, progress

    with progress.Progress(
        progress.TextColumn(activity),
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TransferSpeedColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(activity, total=size, completed=done)
        for total in totals:
            bar.update(task, completed=total)
