"""The data of an encrypted file, in the chunks that both formats share. C seals and opens them in runs."""

import collections
import itertools
from collections.abc import Callable, Iterator
from ctypes import c_char_p, c_int, c_size_t, c_uint64, c_void_p
from typing import NamedTuple, TypeVar

from .. import _native
from .._context import TAG_BYTES, Recipient, Sender, state_of
from .._errors import DecryptionError
from .damage import handled_as_text
from .source import Source

__all__ = ["Cipher", "FirstChunkError"]

_CHUNK_BYTES = 65536
_SEALED_BYTES = _CHUNK_BYTES + TAG_BYTES
_CHUNKS_IN_BULK = 8  # in a run: enough to hide Python's share, and few enough to stay in the cache
_RUNS_AHEAD = 3
_THREADS = 2
_KEPT_BY_MALLOC = 8 << 20

_RUN_ARGUMENTS = (c_void_p, c_uint64, c_int, c_char_p, c_char_p, c_size_t)
_Result = TypeVar("_Result")


class _Run(NamedTuple):
    first: int  # the number of its first chunk
    ends: bool  # whether the file ends with it
    data: bytes


class FirstChunkError(DecryptionError):
    """The first chunk did not open, and nothing in it shows why. The format may know more."""

    def __init__(self, chunk: bytes) -> None:
        super().__init__()
        self.chunk = chunk


class Cipher:
    """Seals or opens one file, under an HPKE context or under age's payload key.

    In `bulk`, it reads ahead and works on other threads. That suits a file, but would hold up a live stream.
    """

    def __init__(self, secret: Sender | Recipient | bytes) -> None:
        self._key = _native.room("file_key")()
        if isinstance(secret, bytes):
            _native.bind("wattle_file_key_for_age", None)(self._key, secret)
        else:
            _native.bind("wattle_file_key_from_hpke", None)(self._key, state_of(secret))
        self._seal_run = _native.bind("wattle_file_seal", None, *_RUN_ARGUMENTS)
        self._open_run = _native.bind("wattle_file_open", c_size_t, *_RUN_ARGUMENTS)

    def __del__(self) -> None:
        self._key.raw = bytes(len(self._key))

    def seal(self, source: Source, bulk: bool) -> Iterator[bytes]:
        for _, sealed in _work_through(source, _CHUNK_BYTES, self._seal, bulk):
            yield sealed

    def open(self, source: Source, bulk: bool) -> Iterator[bytes]:
        """Each piece is authentic; only an end without error shows that all came."""
        for run, (data, opened) in _work_through(source, _SEALED_BYTES, self._open, bulk):
            if opened:
                yield data
            if opened < _chunks_in(run, _SEALED_BYTES):
                rest = run.data[opened * _SEALED_BYTES :]
                is_last = run.ends and len(rest) <= _SEALED_BYTES
                raise self._diagnose(_Run(run.first + opened, is_last, rest[:_SEALED_BYTES]))

    def opens_start(self, source: Source) -> bool:
        """Whether the first chunk is this key's. It stays unread."""
        chunk = source.peek(_SEALED_BYTES)
        return any(self._opens(_Run(0, ends, chunk)) for ends in (False, True))

    # These two return the work still to do. Their buffers are made here, as other threads' would be
    # scattered over more heaps.

    def _seal(self, run: _Run) -> Callable[[], bytes]:
        sealed = _native.new_bytes(None, len(run.data) + TAG_BYTES * _chunks_in(run, _CHUNK_BYTES))

        def work() -> bytes:
            self._seal_run(self._key, run.first, run.ends, sealed, run.data, len(run.data))
            return sealed

        return work

    def _open(self, run: _Run) -> Callable[[], tuple[bytes, int]]:
        whole, rest = divmod(len(run.data), _SEALED_BYTES)
        data = _native.new_bytes(None, whole * _CHUNK_BYTES + max(0, rest - TAG_BYTES))

        def work() -> tuple[bytes, int]:
            """The data of the chunks that opened, and their count."""
            opened = self._open_run(self._key, run.first, run.ends, data, run.data, len(run.data))
            return data[: opened * _CHUNK_BYTES], opened

        return work

    def _opens(self, chunk: _Run) -> bool:
        _, opened = self._open(chunk)()
        return opened > 0

    def _diagnose(self, chunk: _Run) -> DecryptionError:
        """A chunk that opens without a final line end, or in the other position, shows what has happened."""
        if chunk.first == 0 and len(chunk.data) < TAG_BYTES:
            return DecryptionError("the file is cut short, before its data")
        if chunk.first > 0 and len(chunk.data) <= TAG_BYTES:
            return DecryptionError("the file is cut short, or has stray bytes at its end")
        for end in (b"\n", b"\r\n"):
            if chunk.data.endswith(end) and self._opens(_Run(chunk.first, True, chunk.data[: -len(end)])):
                return handled_as_text("a line end was added to it")
        if self._opens(chunk._replace(ends=not chunk.ends)):
            return DecryptionError(
                "the file is cut short" if chunk.ends else "the file has bytes after its end"
            )
        if chunk.first == 0:
            return FirstChunkError(chunk.data)
        return DecryptionError(
            f"the file is damaged, cut short, reordered or extended after {chunk.first * _CHUNK_BYTES}"
            " bytes of data"
        )


def _chunks_in(run: _Run, size: int) -> int:
    return max(1, -(-len(run.data) // size))


def _runs(source: Source, size: int, count: int) -> Iterator[_Run]:
    """Runs of `count` chunks. Only what follows a full one tells whether it is the last."""
    first, data = 0, source.read(size * count)
    while following := source.read(size * count):
        yield _Run(first, False, data)
        first, data = first + count, following
    yield _Run(first, True, data)


def _work_through(
    source: Source, size: int, prepare: Callable[[_Run], Callable[[], _Result]], bulk: bool
) -> Iterator[tuple[_Run, _Result]]:
    runs = _runs(source, size, _CHUNKS_IN_BULK if bulk else 1)
    for run in itertools.islice(runs, 1 if bulk else None):
        yield run, prepare(run)()
        if run.ends:
            return

    from concurrent.futures import Future, ThreadPoolExecutor

    # glibc keeps twice its largest freed block at hand. Without that, each run would fault its pages in anew.
    bytes(_KEPT_BY_MALLOC)
    pending: collections.deque[tuple[_Run, Future[_Result]]] = collections.deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for run in runs:
            pending.append((run, pool.submit(prepare(run))))
            while len(pending) > (0 if run.ends else _RUNS_AHEAD):
                oldest, future = pending.popleft()
                yield oldest, future.result()
