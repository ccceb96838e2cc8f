"""`wattle keygen`, `pubkey` and `inspect`."""

import io
import json
import os
from typing import Any

import click

from .. import _files, _keyfile, _secrets, _sets
from .._material import Material
from .._output import whole_file
from ._common import (
    exact_set_name,
    input_name,
    open_input,
    open_output,
    output_option,
    printable,
    read_keys,
    set_option,
    warn,
)

__all__ = ["inspect", "keygen", "pubkey"]


@click.command(epilog="\b\nExamples:\n  wattle keygen -o gateway\n  wattle keygen sntrup761 -o alice")
@click.argument("set_name", metavar="[SET]", type=exact_set_name, default=_sets.DEFAULT)
@click.option("-o", "--output", "name", metavar="NAME", required=True, help="The name of the two files.")
def keygen(set_name: str, name: str) -> None:
    """Make a key pair: NAME.key and NAME.pub.

    SET is one of `wattle sets`, and mlkem768 if left out. Only its owner can read NAME.key. A file that
    exists is never replaced. For xwing the two are an identity and a recipient, which age takes as they are.
    """
    stem = name.removesuffix(".key") if name.endswith(".key") else name.removesuffix(".pub")
    if os.path.basename(stem) in ("", ".", "..", "-"):
        raise click.UsageError(f"NAME must name the files, as in -o alice, and {name!r} does not")
    private_path, public_path = f"{stem}.key", f"{stem}.pub"
    key = Material.generate(_sets.find(set_name))
    with whole_file(private_path, private=True) as file:
        file.write(_keyfile.to_file(key))
    try:
        with whole_file(public_path) as file:
            file.write(_keyfile.to_file(key.public_half()))
    except BaseException:
        os.unlink(private_path)
        raise
    if key.parameters.caution:
        warn(key.parameters.caution)
    stem = stem if _secrets.shown(stem) == stem else "NAME"
    click.echo(printable(f"Wrote the {set_name} key pair {stem}.key (keep it secret) and {stem}.pub"))


@click.command(epilog="\b\nExample:\n  wattle pubkey alice.key -o copy.pub")
@click.argument("key_path", metavar="KEY", type=click.Path(readable=False))
@set_option
@output_option
def pubkey(key_path: str, set_name: str | None, output: str | None) -> None:
    """Print the public key of KEY, as PEM or, for X-Wing, as an age recipient.

    KEY is a private key, or a public key in any form that Wattle reads.
    """
    text = b"".join(_keyfile.to_file(key.public_half()) for key in read_keys(key_path, None, set_name))
    with open_output(output) as file:
        file.write(text)


@click.command(epilog="\b\nExample:\n  wattle inspect alice.pub")
@click.argument("path", metavar="FILE", type=click.Path(readable=False))
@set_option
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object.")
def inspect(path: str, set_name: str | None, as_json: bool) -> None:
    """Check and describe a key, or describe an encrypted file.

    It prints nothing secret. Both halves of a key pair have the same fingerprint.
    """
    with open_input(path) as file:
        source = _files.Source(file)
        start = source.peek(_keyfile.MOST_BYTES + 1)
        if _files.is_encrypted(start) or _files.has_armor(start):
            facts = _file_facts(_files.describe(source))
        else:
            facts = _key_facts(_keyfile.read_all(io.BytesIO(start), input_name(path), None, set_name))
    if as_json:
        click.echo(json.dumps(facts, indent=2))
        return
    for name, value in facts.items():
        if value is not None:
            click.echo(f"{name.replace('_', ' ').replace('core svp', 'Core-SVP') + ':':<15}{_plain(value)}")


def _set_facts(parameters: _sets.ParameterSet) -> dict[str, Any]:
    return {
        "set": parameters.name,
        "standing": parameters.standing,
        "core_svp_bits": parameters.core_svp_bits,
        "caution": parameters.caution,
    }


def _key_facts(keys: list[Material]) -> dict[str, Any]:
    key = keys[0]  # only age's files list several, and those are all of one set
    facts = {"type": f"{key.kind} key", **_set_facts(key.parameters), "bytes": len(key.data)}
    if len(keys) > 1:
        return facts | {"fingerprints": [each.digest().hex() for each in keys]}
    return facts | {"fingerprint": None if key.public is None else key.digest().hex()}


def _file_facts(file: _files.Description) -> dict[str, Any]:
    facts = {
        "type": "encrypted file",
        "version": file.version,
        **(_set_facts(file.parameters) if file.parameters else {"set": None}),
        "kdf": file.kdf.replace("_", "-"),
        "aead": file.aead,
    }
    if file.recipients is None:
        return facts
    return facts | {"format": "age", "armored": file.armored, "recipients": file.recipients}


def _plain(value: object) -> object:
    if isinstance(value, dict):
        value = [f"{count} {kind}" for kind, count in value.items()]
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(value) if isinstance(value, list) else value
