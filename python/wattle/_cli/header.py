"""`wattle header`: a public key as C source, for a device's flash."""

import re

import click

from .. import PublicKey, _prepared
from ._common import key_options, legacy_option, open_output, output_option, read_public_key
from ._fleet import kdf_option

__all__ = ["c_header", "flash_array", "header"]

_BYTES_IN_A_LINE = 16


def _identifier(context: click.Context, parameter: click.Parameter, name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
        raise click.BadParameter(f"{name!r} is not a C identifier")
    return name


def flash_array(name: str, data: bytes, *, aligned: bool = False) -> str:
    rows = "\n".join(
        "    " + " ".join(f"0x{byte:02x}," for byte in data[start : start + _BYTES_IN_A_LINE])
        for start in range(0, len(data), _BYTES_IN_A_LINE)
    )
    array = f"WATTLE_WORKSPACE({name}, {len(data)})" if aligned else f"uint8_t {name}[{len(data)}]"
    return f"static const {array} WATTLE_FLASH({name}) = {{\n{rows}\n}};"


def c_header(key: PublicKey, kdf: str, name: str, *, prepared: bool = False) -> str:
    form, data = key.set_name, key.to_bytes()
    if prepared:
        form, data = _prepared.name_of(form), _prepared.prepare(form, "public", data)
    aligned = prepared and key.set_name == "xwing"  # the comb then reads its table by words
    command = "wattle header --prepared" if prepared else "wattle header"
    return f"""\
/* A gateway's {key.set_name} public key, written by `{command}`. It holds no secret.
 * Fingerprint: {key.fingerprint} */
#ifndef {name.upper()}_H
#define {name.upper()}_H

#include <wattle.h>

#define {name.upper()}_WORK WATTLE_{form.upper()}_STREAM_WORK

{flash_array(f"{name}_bytes", data, aligned=aligned)}

static const wattle_link_gateway {name} = {{
    &wattle_hpke_{form}_sender,
    &wattle_hpke_{kdf.replace("-", "_")},
    {{wattle_flash_read, {name}_bytes, {len(data)}}},
}};

#endif
"""


@click.command(
    epilog="""\b
Example:
  wattle header -k gateway.pub > gateway_key.h"""
)
@key_options
@kdf_option
@click.option(
    "--name", default="gateway_key", show_default=True, callback=_identifier, help="The key's name in C."
)
@click.option(
    "--prepared", is_flag=True, help="Write the prepared key: it takes more flash, and the device less time."
)
@legacy_option
@output_option
def header(
    key_path: str,
    set_name: str | None,
    kdf: str,
    name: str,
    prepared: bool,
    allow_legacy: bool,
    output: str | None,
) -> None:
    """Turn a gateway's public key into a C header, for firmware or an Arduino sketch."""
    source = c_header(read_public_key(key_path, set_name, allow_legacy), kdf, name, prepared=prepared)
    with open_output(output) as file:
        file.write(source.encode())
