"""Announcements: their pieces are collected in the database, until any k of them give a session."""

import hmac
import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ... import DecryptionError, PrivateKey, hazmat, hpke
from .._frames import NODE_OVERHEAD_BYTES, Cause, Piece, piece_xs
from . import crypto

_KDFS = ("shake256", "hkdf-sha256")


@dataclass(slots=True)
class Announced:
    """A session whose greeting was right."""

    root: bytes = field(repr=False)
    key: str  # the fingerprint of the key in the node's firmware
    kem: str
    kdf: str
    pieces: list[bytes]


class Collector:
    def __init__(self, keys: Mapping[str, PrivateKey]) -> None:
        self._keys = keys
        self._enc_bytes = {
            key.set_name: hazmat.scheme(key.set_name).ciphertext_bytes for key in keys.values()
        }

    def add(
        self, sql: sqlite3.Connection, piece: Piece, now: float, psk: bytes = b"", psk_id: bytes = b""
    ) -> Announced | Cause | None:
        """None while more pieces are needed. After a bad decoding, the collection starts again."""
        size, which = len(piece.whole), "address = ? AND frame_bytes = ?"
        row = sql.execute(f"SELECT pieces FROM announcements WHERE {which}", (piece.address, size)).fetchone()
        pieces = b"" if row is None else row[0]
        if piece.x in piece_xs(pieces, size):
            return Cause.REPLAY
        pieces += piece.whole
        block = size - NODE_OVERHEAD_BYTES
        needed = {kem: -(-(enc + crypto.KEY_BYTES) // block) for kem, enc in self._enc_bytes.items()}
        count, most = len(pieces) // size, max(needed.values())
        for kem, k in needed.items():
            if (count == k or count >= most) and (
                announced := next(self._sessions(kem, piece, pieces[-k * size :], psk, psk_id), None)
            ):
                sql.execute("DELETE FROM announcements WHERE address = ?", (piece.address,))
                return announced
        if count >= most:
            sql.execute(f"DELETE FROM announcements WHERE {which}", (piece.address, size))
            return Cause.BAD_ANNOUNCEMENT
        still_needed = min(k for k in needed.values() if k > count)
        sql.execute(
            "INSERT OR REPLACE INTO announcements"
            " (address, frame_bytes, device, count, needed, heard, pieces) VALUES (?, ?, ?, ?, ?, ?, ?)",
            (piece.address, size, piece.device, count, still_needed, now, pieces),
        )
        return None

    def _sessions(
        self, kem: str, last: Piece, pieces: bytes, psk: bytes, psk_id: bytes
    ) -> Iterator[Announced]:
        """No frame names a key or a KDF: the greeting shows which are right."""
        size, enc_bytes = len(last.whole), self._enc_bytes[kem]
        if (message := crypto.decode(pieces, size)) is None:
            return
        enc, greeting = message[:enc_bytes], message[enc_bytes : enc_bytes + crypto.KEY_BYTES]
        info = b"wattle-node" + last.address
        for fingerprint, key in self._keys.items():
            for kdf in _KDFS if key.set_name == kem else ():
                try:
                    recipient = hpke.Suite(kem, kdf, allow_legacy=True).recipient(key, enc, info, psk, psk_id)
                except DecryptionError:
                    break  # NTRU can tell at once that `enc` is for another key
                root = recipient.export(b"", crypto.KEY_BYTES)
                if hmac.compare_digest(crypto.derive(root, crypto.GREETING), greeting):
                    frames = [pieces[at : at + size] for at in range(0, len(pieces), size)]
                    yield Announced(root, fingerprint, kem, kdf, frames)
