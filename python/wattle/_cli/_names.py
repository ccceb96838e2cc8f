"""A batch's names, from a text file."""

from .. import InputError
from ._common import input_name, open_input

__all__ = ["read_names"]

_MAX_FILE_BYTES = 32 << 20


def read_names(path: str) -> list[str]:
    """One for each line that is not blank. All are checked before any node is added."""
    from ..link._fleet import check_name

    source = input_name(path)
    with open_input(path) as file:
        content = file.read(_MAX_FILE_BYTES + 1)
    if len(content) > _MAX_FILE_BYTES:
        raise InputError(f"{source}: a list of names has at most {_MAX_FILE_BYTES >> 20} MiB")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise InputError(f"{source}: this is not UTF-8 text; save it as UTF-8, with one name to a line")
    if "PRIVATE KEY" in text or "PUBLIC KEY" in text:
        raise InputError(f"{source}: this is a key, not a list of names")
    names = [name for line in text.splitlines() if (name := line.strip())]
    if not names:
        raise InputError(f"{source}: it has no names; give one to a line")
    for name in names:
        check_name(name)
    return names
