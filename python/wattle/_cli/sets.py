"""`wattle sets`."""

import json
from typing import Any

import click

from .. import _sets
from .._scheme import scheme_of
from ._table import print_table

__all__ = ["sets"]

_LEGEND = """\
Sizes are in bytes. A KEM carries a 32-byte secret in place of a message.
bits      classical Core-SVP cost of the primal attack, by our own estimate.
          Hybrid attacks can lower NTRU's, most for the sparse sets.
standard  FIPS 203. The default set, marked *, is one of these.
secure    CCA-secure, and estimated to be no weaker than mlkem512.
legacy    weaker than mlkem512: using one takes --allow-legacy.
study     not CCA-secure, and sometimes decrypts wrongly: for `wattle raw` only."""

_HEADINGS = ("set", "standing", "bits", "public key", "private key", "ciphertext", "message")
_COLOURS = {"legacy": "yellow", "study": "yellow"}


def _describe(entry: _sets.ParameterSet) -> dict[str, Any]:
    scheme = scheme_of(entry.name)
    return {
        "name": entry.name,
        "family": entry.family,
        "standing": entry.standing,
        "default": entry.name == _sets.DEFAULT,
        "core_svp_bits": entry.core_svp_bits,
        "public_key_bytes": scheme.public_key_bytes,
        "private_key_bytes": scheme.private_key_bytes,
        "ciphertext_bytes": scheme.ciphertext_bytes,
        "message_bytes": None if entry.is_kem else scheme.message_bytes,
    }


@click.command(epilog="\b\nExample:\n  wattle sets --json")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON array.")
def sets(as_json: bool) -> None:
    """List the parameter sets, with their standing, security and sizes."""
    rows = [_describe(entry) for entry in _sets.ALL]
    if as_json:
        click.echo(json.dumps(rows, indent=2))
        return
    cells = (
        (
            row["name"] + (" *" if row["default"] else ""),
            row["standing"],
            row["core_svp_bits"],
            row["public_key_bytes"],
            row["private_key_bytes"],
            row["ciphertext_bytes"],
            row["message_bytes"] or "KEM",
        )
        for row in rows
    )
    print_table(_HEADINGS, cells, right=_HEADINGS[2:], colour=lambda row: _COLOURS.get(str(row[1])))
    click.echo(f"\n{_LEGEND}")
