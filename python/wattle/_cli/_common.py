"""What the commands share: options, reading keys and input, and writing output safely."""

import codecs
import contextlib
import io
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, TypeVar, cast

import click

from .. import Error, InputError, PrivateKey, PublicKey, _keyfile, _secrets, _sets, _system
from .._keys import private_key_of, public_key_of
from .._material import Material
from .._output import NamedFile, refuse_irreplaceable, whole_file
from .._words import printable

__all__ = [
    "discreet",
    "exact_set_name",
    "input_argument",
    "input_name",
    "key_options",
    "legacy_option",
    "message_line",
    "notify",
    "open_input",
    "open_output",
    "output_option",
    "printable",
    "read_key",
    "read_keys",
    "read_private_key",
    "read_public_key",
    "refuse_keys_as_arguments",
    "set_option",
    "warn",
]

_Command = TypeVar("_Command", bound=Callable[..., Any])

_STANDARD_STREAM = "-"
_FORCE = "wattle.force"
_KEY_FILES = "wattle.key_files"
_RECIPIENT = re.compile(r"age1[a-z0-9]{40}|(?:ssh|ecdsa-sha2)-[a-z0-9]+ AAAA")
_URL_PASSWORD = re.compile(r"(\bmqtts?://[^:\s]*):(?![0-9]{1,5}[\s:]).*@")
_KEY_AS_ARGUMENT = "an argument looks like a key, not a file's name or a setting, and so is not shown"


def exact_set_name(name: str) -> str:
    """The type of a parameter that names a set."""
    try:
        return _sets.find(name).name
    except InputError as error:
        raise click.UsageError(str(error)) from None


_PATH = click.Path(readable=False)

set_option = click.option(
    "--set",
    "set_name",
    metavar="SET",
    type=exact_set_name,
    help="The key's set, for bare bytes or hex that do not name it.",
)
legacy_option = click.option("--allow-legacy", is_flag=True, help="Accept a set weaker than mlkem512.")
input_argument = click.argument("source", metavar="[FILE]", type=_PATH, default=_STANDARD_STREAM)


def key_options(command: _Command) -> _Command:
    """Adds -k and --set, as `key_path` and `set_name`."""
    key = click.option(
        "-k", "--key", "key_path", metavar="KEY", type=_PATH, required=True, help="The key file."
    )
    return key(set_option(command))


def output_option(command: _Command) -> _Command:
    """Adds -o, as `output`, and --force, which `open_output` obeys."""
    output = click.option(
        "-o", "--output", metavar="OUT", type=_PATH, help="Write to OUT instead of standard output."
    )
    force = click.option(
        "-f",
        "--force",
        is_flag=True,
        expose_value=False,
        callback=lambda context, _, value: context.meta.update({_FORCE: value}),
        help="Replace an output file that exists.",
    )
    return output(force(command))


def _argument_values() -> list[str]:
    return [re.sub("^--[a-z-]+=", "", word) for word in sys.argv[1:]]


def refuse_keys_as_arguments() -> None:
    """Before a key can become the name of a file or a device. Without quotes, PEM arrives as many words."""
    values = _argument_values()
    _secrets.refuse_pem(" ".join(map(_secrets.unexplained, values)))
    if values[:2] != ["node", "send"]:  # a command for a node is no name, and may be any bytes
        for value in values:
            _secrets.refuse_key(value)


def discreet(message: str) -> str:
    """`message`, unless it may repeat a secret from the command's arguments: any library's text can."""
    message = _URL_PASSWORD.sub(r"\1:(not shown)@", message)
    settings = [value for name, value in os.environ.items() if name.startswith("WATTLE_")]
    given = " ".join(map(_secrets.unexplained, [*_argument_values(), *settings]))
    return _KEY_AS_ARGUMENT if _secrets.may_be_secret(given) and _secrets.may_be_secret(message) else message


def message_line(text: str) -> str:
    """Every message goes through here."""
    return f"wattle: {printable(discreet(text))}"


def notify(text: str) -> None:
    click.echo(message_line(text), err=True)


def warn(text: str) -> None:
    notify(f"warning: {discreet(text)}")


def input_name(path: str) -> str:
    return "standard input" if path == _STANDARD_STREAM else path


def read_key(path: str, kind: _keyfile.Kind | None, set_name: str | None) -> Material:
    keys = read_keys(path, kind, set_name)
    with _keyfile.named(input_name(path)):
        return _keyfile.only(keys)


def read_keys(path: str, kind: _keyfile.Kind | None, set_name: str | None) -> list[Material]:
    """The keys in a file, of any standing. `-` is standard input, and a recipient stands for itself."""
    if _RECIPIENT.match(path) and not os.path.lexists(path):
        return _keyfile.read_all(io.BytesIO(os.fsencode(path)), "the recipient given", kind, set_name)
    context = click.get_current_context()
    if path == _STANDARD_STREAM == context.params.get("source"):
        raise click.UsageError("the key and the data cannot both come from standard input", context)
    with open_input(path) as file:
        keys = _keyfile.read_all(file, input_name(path), kind, set_name)
        if keys[0].kind == "private" or path != _STANDARD_STREAM:
            with contextlib.suppress(io.UnsupportedOperation):
                context.meta.setdefault(_KEY_FILES, []).append((keys[0].kind, os.fstat(file.fileno())))
    return keys


def read_public_key(path: str, set_name: str | None, allow_legacy: bool) -> PublicKey:
    return public_key_of(read_key(path, "public", set_name), allow_legacy)


def read_private_key(path: str, set_name: str | None, allow_legacy: bool) -> PrivateKey:
    return private_key_of(read_key(path, "private", set_name), allow_legacy)


@contextlib.contextmanager
def open_input(path: str) -> Iterator[BinaryIO]:
    if path != _STANDARD_STREAM:
        with _secrets.naming(path):
            unbuffered = NamedFile(path)
        # Every read is large, and a real buffer would split each into two system calls and a copy.
        with io.BufferedReader(unbuffered, buffer_size=1) as file:
            yield file
    elif sys.stdin is None:
        raise Error("standard input is closed")
    else:
        yield sys.stdin.buffer


@contextlib.contextmanager
def open_output(path: str | None, *, binary: bool = False, private: bool = False) -> Iterator[BinaryIO]:
    """Where a command's result goes. A file appears whole or not at all.

    A terminal refuses `binary` output, and shows any other as text, with its control characters escaped.
    """
    with _destination(path, binary, private) as file:
        if not _system.is_terminal(file):
            yield file
        elif binary:
            raise click.UsageError(
                "binary output does not go to a terminal; give -o or redirect it", click.get_current_context()
            )
        else:
            with _Terminal(file) as terminal:
                yield cast(BinaryIO, terminal)
        file.flush()


def _destination(
    path: str | None, binary: bool, private: bool
) -> contextlib.AbstractContextManager[BinaryIO]:
    if path is None or path == _STANDARD_STREAM:
        if sys.stdout is None:
            raise Error("standard output is closed")
        _check_redirection(binary)
        return contextlib.nullcontext(sys.stdout.buffer)
    if not os.path.basename(path):
        raise click.UsageError(f"the output needs a file name, not {path!r}", click.get_current_context())
    if not os.path.exists(path):
        return whole_file(path, private=private)
    existing = os.stat(path)
    refuse_irreplaceable(path)
    _refuse_key_in_use(path, existing, "private")
    if not stat.S_ISREG(existing.st_mode) or path.startswith(("/dev/std", "/dev/fd/")):
        # A device, a pipe or an open descriptor has no name to replace.
        return io.BufferedWriter(NamedFile(path, "a"))
    _refuse_key_in_use(path, existing, "public")
    # An empty file, as from mktemp, has nothing to lose.
    if existing.st_size and not click.get_current_context().meta.get(_FORCE):
        raise Error(f"{path}: the file exists already; --force replaces it")
    return whole_file(path, private=private, overwrite=True)


def _check_redirection(binary: bool) -> None:
    """Standard output may be a file with content. Text may follow a key there, as its public half does."""
    try:
        descriptor = sys.stdout.fileno()
    except io.UnsupportedOperation:
        return
    existing = os.fstat(descriptor)
    if stat.S_ISREG(existing.st_mode) and (name := _system.path_of(descriptor)):
        overwrites = (
            not _system.appends(descriptor) and os.lseek(descriptor, 0, os.SEEK_CUR) < existing.st_size
        )
        if binary or overwrites or existing.st_size in _sets.SEED_SIZES:  # nothing may follow a bare seed
            refuse_irreplaceable(name)
            _refuse_key_in_use("standard output", existing, "private")


def _refuse_key_in_use(name: str, existing: os.stat_result, kind: _keyfile.Kind) -> None:
    """This knows a bare seed of any name, also one that came through standard input."""
    keys = [key for each, key in click.get_current_context().meta.get(_KEY_FILES, []) if each == kind]
    if stat.S_ISREG(existing.st_mode) and any(os.path.samestat(existing, key) for key in keys):
        raise Error(f"{name}: the output would replace the key")


class _Terminal(io.RawIOBase):
    """Shows bytes as text that cannot steer the terminal."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")

    def isatty(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._show(self._decoder.decode(data))
        return len(data)

    def close(self) -> None:
        self._show(self._decoder.decode(b"", final=True))
        super().close()

    def _show(self, text: str) -> None:
        self._file.write(printable(text.replace("\r\n", "\n"), keep="\n\t").encode())
