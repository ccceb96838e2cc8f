"""A binary input that can be looked into before it is read."""

from typing import Protocol

from .._errors import Error

__all__ = ["Reader", "Source"]


class Reader(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Source:
    """Gives as many bytes as are asked for, or fewer at the end: a pipe may hand them over in pieces."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._ahead = b""
        self._ended = False  # a terminal would wait for more

    def peek(self, size: int) -> bytes:
        if len(self._ahead) < size:
            self._ahead += self._pull(size - len(self._ahead))
        return self._ahead[:size]

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        self._ahead = self._ahead[size:]
        return data

    def _pull(self, size: int) -> bytes:
        pieces = []
        while size and not self._ended:
            piece = self._reader.read(size)
            if piece is None:  # taking this for the end would lose data
                raise Error(
                    "the input is non-blocking and has nothing to read; Wattle needs a blocking stream"
                )
            self._ended = not piece
            pieces.append(piece)
            size -= len(piece)
        return b"".join(pieces)
