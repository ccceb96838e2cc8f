"""`wattle raw`: the bare schemes."""

import os

import click

from .. import DecryptionError, InputError, _files, _keyfile
from .._files.damage import refuse_changed_line_ends
from .._material import Material
from .._scheme import Scheme, scheme_of
from ._common import input_argument, key_options, open_input, open_output, output_option, read_key, warn

__all__ = ["raw"]

_MOST_BYTES = 65536  # more than any message or ciphertext


@click.group(epilog="\b\nExample:\n  wattle raw encaps -k alice.pub --secret secret.bin -o ciphertext.bin")
def raw() -> None:
    """Run a bare scheme, to talk to other implementations.

    Input and output are the scheme's own bytes. NTRUEncrypt and Ring-LWE have encrypt and decrypt; ML-KEM and
    Streamlined NTRU Prime have encaps and decaps. Ring-LWE is for study: it is not CCA-secure and sometimes
    decrypts wrongly.
    """


@raw.command(epilog="\b\nExample:\n  printf 21.5 | wattle raw encrypt -k ntru.pub -o reading.bin")
@key_options
@output_option
@input_argument
def encrypt(key_path: str, set_name: str | None, output: str | None, source: str) -> None:
    """Encrypt one short message with NTRUEncrypt or Ring-LWE.

    `wattle sets` gives each set's limit.
    """
    key, scheme = _load(key_path, "public", set_name)
    with open_output(output, binary=True) as file:
        file.write(scheme.encrypt(key.data, _read_message(source, scheme)))
    _caution(key)


@raw.command(epilog="\b\nExample:\n  wattle raw decrypt -k ntru.key reading.bin")
@key_options
@output_option
@input_argument
def decrypt(key_path: str, set_name: str | None, output: str | None, source: str) -> None:
    """Decrypt one NTRUEncrypt or Ring-LWE ciphertext."""
    key, scheme = _load(key_path, "private", set_name)
    with open_output(output, private=True) as file:
        file.write(scheme.decrypt(key.data, _read_ciphertext(source, scheme)))
    _caution(key)


@raw.command(epilog="\b\nExample:\n  wattle raw encaps -k alice.pub --secret secret.bin -o ciphertext.bin")
@key_options
@click.option("--secret", "secret_path", metavar="FILE", required=True, help="Write the secret to FILE.")
@output_option
def encaps(key_path: str, set_name: str | None, secret_path: str, output: str | None) -> None:
    """Make a 32-byte secret, and the KEM ciphertext that carries it."""
    if os.path.realpath(secret_path) == os.path.realpath(output or "-"):
        raise click.UsageError("the secret and the ciphertext need different places")
    key, scheme = _load(key_path, "public", set_name)
    ciphertext, secret = scheme.encaps(key.data)
    with (
        open_output(secret_path, binary=True, private=True) as secret_file,
        open_output(output, binary=True) as file,
    ):
        secret_file.write(secret)
        secret_file.flush()
        file.write(ciphertext)


@raw.command(epilog="\b\nExample:\n  wattle raw decaps -k alice.key -o recovered.bin ciphertext.bin")
@key_options
@output_option
@input_argument
def decaps(key_path: str, set_name: str | None, output: str | None, source: str) -> None:
    """Recover the 32-byte secret from a KEM ciphertext.

    A damaged ciphertext of the right length gives an unrelated secret, not an error.
    """
    key, scheme = _load(key_path, "private", set_name)
    with open_output(output, binary=True, private=True) as file:
        file.write(scheme.decaps(key.data, _read_ciphertext(source, scheme)))


def _load(path: str, kind: _keyfile.Kind, set_name: str | None) -> tuple[Material, Scheme]:
    """The key, refused before any input is awaited if its scheme lacks the running command."""
    key = read_key(path, kind, set_name)
    scheme = scheme_of(key.parameters.name)
    offered = ("encaps", "decaps") if scheme.is_kem else ("encrypt", "decrypt")
    if (running := click.get_current_context().command.name) not in offered:
        nature = "is a KEM" if scheme.is_kem else "is not a KEM"
        files = f", or `wattle {running}` for data of any length" if scheme.is_kem else ""
        raise click.UsageError(
            f"{scheme.name} {nature}: use `wattle raw {offered[kind == 'private']}`{files}"
        )
    return key, scheme


def _read(source: str) -> bytes:
    with open_input(source) as file:
        return file.read(_MOST_BYTES)


def _read_message(source: str, scheme: Scheme) -> bytes:
    message = _read(source)
    if len(message) > scheme.message_bytes:
        limit, key = ("exactly", ", with another set's key,") if scheme.family == "rlwe" else ("at most", "")
        raise InputError(
            f"the message is too long: {scheme.name} takes {limit} {scheme.message_bytes} bytes;"
            f" `wattle encrypt`{key} takes data of any length"
        )
    return message


def _read_ciphertext(source: str, scheme: Scheme) -> bytes:
    data = _read(source)
    if _files.is_encrypted(data):
        raise DecryptionError("this is a file from `wattle encrypt`; open it with `wattle decrypt`")
    if len(data) - data.count(b"\r\n") <= scheme.ciphertext_bytes < len(data):
        refuse_changed_line_ends(data)
    if len(data) == _MOST_BYTES:
        raise DecryptionError(
            f"the ciphertext is too long: {scheme.name} takes {scheme.ciphertext_bytes} bytes"
        )
    return data


def _caution(key: Material) -> None:
    if key.parameters.standing == "study":
        warn(str(key.parameters.caution))
