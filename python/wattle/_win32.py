"""The calls of Windows that Python lacks. Only `_system` uses them."""

import contextlib
import ctypes
import msvcrt
import os
import sys
from collections.abc import Iterator
from ctypes import byref, c_void_p
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPWSTR

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_security = ctypes.WinDLL("advapi32", use_last_error=True)
_kernel.CreateFileW.restype = HANDLE

_THIS_PROCESS = _INVALID_HANDLE = HANDLE(-1)
_TOKEN_QUERY, _TOKEN_USER = 8, 1
_GENERIC_WRITE, _SHARE_READ_WRITE, _CREATE_NEW, _NORMAL = 0x40000000, 3, 1, 0x80
_PROTECTED_DACL = DWORD(0x80000004)
_MOST_PATH_UNITS = 1 << 15


class _SecurityAttributes(ctypes.Structure):
    _fields_ = (("length", DWORD), ("descriptor", c_void_p), ("inherit", BOOL))


def _check(success: object, path: str | None = None) -> None:
    if not success:
        code = ctypes.get_last_error()
        raise OSError(None, ctypes.FormatError(code).rstrip(" ."), path, code)


def _user() -> str:
    """The user's SID. An elevated process's files belong to a group, so "the owner" would not do."""
    token, user, text = HANDLE(), (c_void_p * 16)(), LPWSTR()
    _check(_security.OpenProcessToken(_THIS_PROCESS, _TOKEN_QUERY, byref(token)))
    try:
        _check(_security.GetTokenInformation(token, _TOKEN_USER, user, ctypes.sizeof(user), byref(DWORD())))
        _check(_security.ConvertSidToStringSidW(c_void_p(user[0]), byref(text)))
        return str(text.value)
    finally:
        _kernel.LocalFree(text)
        _kernel.CloseHandle(token)


@contextlib.contextmanager
def _user_only() -> Iterator[c_void_p]:
    """A security descriptor that gives the user full access, and inherits nothing."""
    descriptor, parse = c_void_p(), _security.ConvertStringSecurityDescriptorToSecurityDescriptorW
    _check(parse(f"D:P(A;;FA;;;{_user()})", 1, byref(descriptor), None))
    try:
        yield descriptor
    finally:
        _kernel.LocalFree(descriptor)


def create_private(path: str) -> int:
    if "\0" in path:  # the name would end there
        raise ValueError("embedded null character")
    with _user_only() as descriptor:
        attributes = _SecurityAttributes(ctypes.sizeof(_SecurityAttributes), descriptor, False)
        handle = _kernel.CreateFileW(
            path, _GENERIC_WRITE, _SHARE_READ_WRITE, byref(attributes), _CREATE_NEW, _NORMAL, None
        )
        _check(handle != _INVALID_HANDLE.value, path)
    return msvcrt.open_osfhandle(handle, os.O_WRONLY | os.O_NOINHERIT)


def make_private(path: str) -> None:
    with _user_only() as descriptor:
        _check(_security.SetFileSecurityW(path, _PROTECTED_DACL, descriptor), path)


def path_of(descriptor: int) -> str:
    """Empty if the file system cannot tell."""
    name = ctypes.create_unicode_buffer(_MOST_PATH_UNITS)
    _kernel.GetFinalPathNameByHandleW(HANDLE(msvcrt.get_osfhandle(descriptor)), name, len(name), 0)
    return name.value


def is_console(descriptor: int) -> bool:
    return bool(_kernel.GetConsoleMode(HANDLE(msvcrt.get_osfhandle(descriptor)), byref(DWORD())))
