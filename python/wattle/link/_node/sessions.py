"""A node's secrets: its renewal key and its sessions, as they are wrapped in the database."""

import struct
from dataclasses import dataclass, field

from . import crypto
from .window import WINDOW

NO_END = 1 << 24
MAX_SESSIONS = 4  # of those in which a frame has opened, and again of the others

_SESSION = struct.Struct(f">II?hH{crypto.KEY_BYTES}s20s")  # Session's fields, as the database holds them


@dataclass(slots=True)
class Session:
    start: int  # its first stage is no lower; 0 for a node's first session
    end: int  # the lowest stage heard of a later session, or NO_END
    opened: bool  # whether a frame has opened in it
    piece: int  # the highest that has been confirmed, or -1
    outlived: int  # frames of later sessions. After a window's worth, its own are too late.
    root: bytes = field(repr=False)
    memo: crypto.Memo = field(repr=False)

    @classmethod
    def new(cls, root: bytes, start: int = 0, piece: int = -1) -> "Session":
        return cls(start, NO_END, False, piece, 0, root, crypto.new_memo())


@dataclass(slots=True)
class Secrets:
    renewal_key: bytes = field(repr=False)
    sessions: list[Session]  # the oldest first

    @classmethod
    def first(cls, root: bytes, piece: int = -1) -> "Secrets":
        return cls(crypto.derive(root, crypto.RENEWAL), [Session.new(root, piece=piece)])

    @classmethod
    def unwrap(cls, key: bytes, wrapped: object) -> "Secrets | None":
        if (text := crypto.unwrap(key, wrapped)) is None:
            return None
        sessions = [
            Session(start, end, opened, piece, outlived, root, crypto.new_memo(memo))
            for start, end, opened, piece, outlived, root, memo in _SESSION.iter_unpack(
                text[crypto.KEY_BYTES :]
            )
        ]
        return cls(text[: crypto.KEY_BYTES], sessions)

    def wrap(self, key: bytes) -> bytes:
        text = self.renewal_key
        for s in self.sessions:
            text += _SESSION.pack(s.start, s.end, s.opened, s.piece, s.outlived, s.root, s.memo.raw)
        return crypto.wrap(key, text)

    def add(self, session: Session) -> None:
        """The oldest stays, heard or not: a node that cannot hear its confirmations is still in it."""
        self.sessions.append(session)
        self._limit([each for each in self.sessions[1:] if not each.opened])

    def heard(self, session: Session, stage: int) -> None:
        """A new frame has opened in `session`: those before it end, and in time lapse."""
        session.opened = True
        if session is self.sessions[0]:
            return
        for older in self.sessions:
            if older is session:
                break
            older.end = min(older.end, stage)
            older.outlived += 1
        self.sessions = [each for each in self.sessions if each.outlived < WINDOW]
        self._limit([each for each in self.sessions if each.opened])

    def _limit(self, alike: list[Session]) -> None:
        if len(alike) > MAX_SESSIONS:
            self.sessions = [each for each in self.sessions if each is not alike[0]]
