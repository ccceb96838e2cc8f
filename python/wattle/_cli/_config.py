"""A command's options, from a TOML file. Its keys are the long options, and its errors name the key."""

import difflib
import os
import sys
from collections.abc import Collection
from typing import Any

import click

from .. import Error, InputError, _secrets
from ._common import open_input

__all__ = ["load_defaults"]

_MAX_FILE_BYTES = 64 << 10


def load_defaults(
    context: click.Context, path: str, *, files: Collection[str], not_there: Collection[str]
) -> None:
    """The keys in `files` name files, from the folder of this one. Those in `not_there` are refused."""
    options = {
        each.opts[-1].lstrip("-"): each for each in context.command.params if isinstance(each, click.Option)
    }
    known = [key for key in options if key not in not_there]
    defaults: dict[str, Any] = {}
    for written, value in _read(path).items():
        key, where = written.replace("_", "-"), f"{path}: {_secrets.quoted(written)}"
        if key in not_there:
            raise InputError(f"{where} belongs on the command line")
        if key not in options:
            close = difflib.get_close_matches(key, known, 1)
            hint = (
                f"did you mean {close[0]!r}?" if close else "the keys are the long options, outside any table"
            )
            raise InputError(f"{where} is no option; {hint}")
        option, name = options[key], options[key].name or ""
        if name in defaults:
            raise InputError(f"{where} is given twice")
        items = [
            _item(option, where, each)
            for each in (value if option.multiple and isinstance(value, list) else [value])
        ]
        if key in files:
            items = [_beside(path, where, each) for each in items]
        defaults[name] = items if option.multiple else items[0]
        try:
            option.type_cast_value(context, defaults[name])
        except click.UsageError as error:
            raise InputError(f"{where}: {error.message}") from None
    context.default_map = defaults


def _read(path: str) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    with open_input(path) as file:
        content = file.read(_MAX_FILE_BYTES + 1)
    if len(content) > _MAX_FILE_BYTES:
        raise InputError(f"{path}: a file of options has at most {_MAX_FILE_BYTES >> 10} KiB")
    try:
        if b"\0" in content:
            raise UnicodeError
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeError:
        raise InputError(f"{path}: this is not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise InputError(f"{path}: its values are nested; an option has one value, or a list") from None
    except ValueError as error:
        cause = "a line of it" if _secrets.may_be_secret(str(error)) else error
        raise InputError(f"{path}: this is not TOML: {cause}") from None


def _item(option: click.Option, where: str, value: object) -> object:
    """No error repeats a value of the wrong kind, which may be a password in the wrong place."""
    if option.is_flag:
        if not isinstance(value, bool):
            raise InputError(f"{where} must be true or false")
        return value
    if isinstance(option.type, click.types.IntParamType):
        if type(value) is not int:
            raise InputError(f"{where} must be a whole number, without quotes")
        return value
    if type(value) not in (str, int) or "\0" in str(value):
        raise InputError(f"{where} must be a string{' or a list of them' * option.multiple}")
    return str(value)


def _beside(path: str, where: str, name: Any) -> str:
    try:
        _secrets.refuse_key(name)
    except Error as error:
        raise InputError(f"{where}: {error}") from None
    return name and os.path.join(os.path.dirname(path), os.path.expanduser(name))
