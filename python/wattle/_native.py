"""The C library, through ctypes. It is loaded at the first call, and each call releases the GIL."""

import ctypes
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from ._errors import Error

__all__ = [
    "ERR_DECRYPT",
    "ERR_KEY",
    "Bytes",
    "address",
    "bind",
    "failure",
    "new_bytes",
    "readable",
    "room",
    "snapshot",
    "system_rng",
]

Bytes: TypeAlias = bytes | bytearray | memoryview

ERR_KEY = -2
ERR_DECRYPT = -3
_ERR_RNG = -4

# Below this many bytes, copying a mutable buffer is quicker than borrowing it.
_BORROW_FROM = 16384

# A bytes object that C may fill before anyone sees it, so results are never copied: new_bytes(None, size).
new_bytes: Callable[[None, int], bytes] = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_char_p, ctypes.c_ssize_t
)(("PyBytes_FromStringAndSize", ctypes.pythonapi))


@functools.cache
def _library() -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(Path(__file__).with_name("libwattle.native.so")))
    except OSError as error:
        raise Error(f"Wattle's C library did not load; install the package with pip: {error}") from error


def bind(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    """The C function `name`. Without argument types a call is quicker, and takes bytes and ctypes objects."""
    function = _library()[name]
    function.restype = result
    if arguments:
        function.argtypes = arguments
    return function


def address(name: str) -> ctypes.c_void_p:
    """The address of a C constant or function."""
    return ctypes.c_void_p(ctypes.addressof(ctypes.c_char.in_dll(_library(), name)))


@functools.cache
def room(name: str) -> "type[ctypes.Array[ctypes.c_char]]":
    """The type of a buffer for a `wattle_<name>`, which only C looks into."""
    return ctypes.c_char * ctypes.c_size_t.in_dll(_library(), f"wattle_binding_sizeof_{name}").value


def system_rng() -> object:
    """A `wattle_rng` that draws from the operating system without calling back into Python."""
    return address("wattle_binding_system_rng")


def snapshot(data: Bytes) -> bytes:
    """`data` as bytes that no other thread can change. Text and numbers raise TypeError."""
    return data if type(data) is bytes else memoryview(data).tobytes()


def readable(data: Bytes) -> "bytes | ctypes.Array[ctypes.c_char]":
    """`data` in a form that C can read and `len` can measure, without copying where that pays."""
    if type(data) is bytes:
        return data
    view = memoryview(data)
    if view.nbytes < _BORROW_FROM or view.readonly or not view.c_contiguous:
        return view.tobytes()
    return (ctypes.c_char * view.nbytes).from_buffer(view)


def failure(code: int) -> Error:
    """The exception for a result code that the caller's input cannot explain."""
    if code == _ERR_RNG:
        return Error("the operating system's random generator failed")
    return Error(f"the C library failed with code {code}")
