"""The `wattle` command.

A command reports bad data by raising wattle.Error or OSError, and bad usage by raising click.UsageError.
"""

import contextlib
import importlib
import os
import signal
import sys
from collections import UserDict
from typing import Any, NoReturn

import click

from .. import Error, __version__, _system
from ._common import discreet, notify, refuse_keys_as_arguments

__all__ = ["command", "main"]

_BAD_DATA = 1

# Each command, and the module that defines it under that name.
_COMMANDS = {
    "sets": "sets",
    **dict.fromkeys(["keygen", "pubkey", "inspect"], "keys"),
    **dict.fromkeys(["encrypt", "decrypt"], "files"),
    **{name: name for name in ("raw", "header", "node", "provision", "gateway")},
    **dict.fromkeys(["readings", "decoder"], "readings"),
    **dict.fromkeys(["silence", "backup"], "care"),
}


class _Commands(UserDict[str, Any]):
    """Imports a command when it is asked for, so that each starts as fast as if it were the only one."""

    def __init__(self) -> None:
        super().__init__(_COMMANDS)

    def __getitem__(self, name: str) -> Any:
        return getattr(importlib.import_module(f"{__name__}.{self.data[name]}"), name)


@click.group(
    name="wattle",
    commands=_Commands(),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="""\b
Example:
  wattle keygen -o alice
  wattle encrypt -k alice.pub -o notes.wattle notes.txt
  wattle decrypt -k alice.key notes.wattle""",
)
@click.version_option(__version__, message="%(prog)s %(version)s")
def command() -> None:
    """Post-quantum public-key encryption for the smallest computers.

    The exit status is 1 for bad data and 2 for bad usage.
    """


def main() -> NoReturn:
    """Run the command line, and turn each failure into one line."""
    for number in _system.STOP_SIGNALS:
        if signal.getsignal(number) == signal.SIG_DFL:  # unwind, so that partial files are removed
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    _system.prepare_text_output()
    try:
        refuse_keys_as_arguments()
        # On Windows, Click would expand *, ~ and $ even in a quoted name or a node's command.
        status = command.main(prog_name="wattle", standalone_mode=False, windows_expand_args=False)
        if sys.stdout is not None:
            sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.UsageError as error:
        hint = f" See '{error.ctx.command_path} --help'." if error.ctx else ""
        message = discreet(error.format_message())
        _fail(f"{message}{'' if message.endswith(('.', '?', ')')) else '.'}{hint}", error.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        sys.exit(128 + signal.SIGINT)
    except Error as error:
        _fail(str(error), _BAD_DATA)
    except OSError as error:
        _fail(None if _system.reader_has_left(error) else _describe(error), _BAD_DATA)
    except Exception as error:  # a fault of ours keeps its traceback, unless that would show a secret
        import traceback

        if (message := discreet(report := traceback.format_exc())) == report:
            raise
        _fail(f"{type(error).__name__}: {message}", _BAD_DATA)
    sys.exit(status if isinstance(status, int) else 0)


def _describe(error: OSError) -> str:
    cause = "the file exists already" if isinstance(error, FileExistsError) else error.strerror or str(error)
    return cause if error.filename is None else f"{error.filename}: {cause}"


def _fail(message: str | None, status: int) -> NoReturn:
    if message is not None:
        notify(message)
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:  # or the interpreter would try again as it exits, and complain a second time
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
