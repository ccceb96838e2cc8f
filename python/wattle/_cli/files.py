"""`wattle encrypt` and `wattle decrypt`."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from typing import BinaryIO

import click

from .._envelope import Reader
from .._output import NamedFile
from .._system import start_write_back
from ._common import (
    input_argument,
    key_options,
    legacy_option,
    open_input,
    open_output,
    output_option,
    read_private_key,
    read_public_key,
)

__all__ = ["decrypt", "encrypt"]

_PROGRESS_FROM_BYTES = 4_000_000  # less than this is over before a bar could be read
_PIECES_PER_WRITE_BACK = 128  # 8 MiB


@click.command(
    epilog="""\b
Examples:
  wattle encrypt -k alice.pub -o notes.wattle notes.txt
  tar c photos | wattle encrypt -k alice.pub > photos.tar.wattle"""
)
@key_options
@legacy_option
@output_option
@input_argument
def encrypt(key_path: str, set_name: str | None, allow_legacy: bool, output: str | None, source: str) -> None:
    """Encrypt data of any length to a public key.

    Anyone with the public key can do so: the result does not show who made it.
    """
    key = read_public_key(key_path, set_name, allow_legacy)
    with open_input(source) as reader, open_output(output, binary=True) as writer:
        _transfer(key.encrypt_stream, reader, writer, "Encrypting")


@click.command(epilog="\b\nExample:\n  wattle decrypt -k alice.key -o copy.txt notes.wattle")
@key_options
@legacy_option
@output_option
@input_argument
def decrypt(key_path: str, set_name: str | None, allow_legacy: bool, output: str | None, source: str) -> None:
    """Decrypt what `wattle encrypt` made.

    OUT appears only if the whole file is authentic, and only its owner can read it. Standard output may have
    received an authentic beginning before a failure, so check the exit status.
    """
    key = read_private_key(key_path, set_name, allow_legacy)
    with open_input(source) as reader, open_output(output, private=True) as writer:
        _transfer(key.decrypt_stream, reader, writer, "Decrypting")


def _transfer(
    convert: Callable[[Reader], Iterator[bytes]], reader: BinaryIO, writer: BinaryIO, activity: str
) -> None:
    source = os.fstat(reader.fileno())
    is_file = stat.S_ISREG(source.st_mode)
    if is_file and not writer.isatty() and os.path.samestat(source, os.fstat(writer.fileno())):
        raise click.UsageError("the output is redirected into the input file")

    wants_bar = sys.stderr is not None and sys.stderr.isatty() and not writer.isatty()
    totals = _write(convert(reader), writer)
    for done in totals:
        if wants_bar and done >= _PROGRESS_FROM_BYTES:
            _show_progress(activity, totals, done, source.st_size if is_file else None)
    if isinstance(getattr(reader, "raw", None), NamedFile):
        reader.close()  # the output may be about to replace it, which Windows refuses while it is open


def _write(pieces: Iterator[bytes], writer: BinaryIO) -> Iterator[int]:
    """Write the pieces, and yield the bytes written so far after each."""
    done = 0
    for count, piece in enumerate(pieces, 1):
        writer.write(piece)
        done += len(piece)
        if count % _PIECES_PER_WRITE_BACK == 0:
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
