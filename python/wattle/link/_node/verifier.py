"""What becomes of the node link's frames, inside one transaction. Only a tag that verifies changes a node."""

from .._frames import Cause, Frame, Piece, Uplink, number, parse, unpadded
from .._ledger import Due, Ledger
from . import commands, crypto, joins
from .accounts import Account, Accounts
from .pieces import Announced, Collector
from .sessions import NO_END, Secrets, Session
from .vaults import VaultKeys

_POLL_TEXT_BYTES = 4
_MAX_FRAME_SIZES = 4  # of one renewal


class NodeVerifier:
    def __init__(self, ledger: Ledger, keys: VaultKeys, collector: Collector, max_joins: int) -> None:
        self._ledger = ledger
        self._sql = ledger.sql
        self._keys = keys
        self._collector = collector
        self._max_joins = max_joins
        self._accounts = Accounts(ledger.sql, keys)
        self._joins_grew = False

    def expect(self, frames: list[Frame | Cause]) -> None:
        """Before the first frame is taken."""
        self._accounts.load_all({frame.device for frame in frames if isinstance(frame, Uplink)})

    def write_back(self) -> None:
        self._accounts.write_back()
        if self._joins_grew:
            self._ledger.refused[Cause.TOO_MANY_JOINS] += joins.trim(self._sql, self._max_joins)

    def take_uplink(self, frame: Uplink) -> Cause | None:
        """Returns why the frame is refused, if it is."""
        node = self._accounts.get(frame.device)
        if isinstance(node, Cause):
            return node
        stage = frame.counter >> 8
        sessions = [each for each in node.secrets.sessions if each.start <= stage < each.end]
        for session in sessions:
            if (text := crypto.open_frame(session.root, session.memo, frame.whole)) is not None:
                return self._accept(node, session, frame, text)
        for shorter in unpadded(frame.whole, Uplink):
            if any(crypto.open_frame(each.root, each.memo, shorter.whole) is not None for each in sessions):
                return Cause.PADDED
        return Cause.BAD_TAG if sessions else Cause.OLD_SESSION

    def _accept(self, node: Account, session: Session, frame: Uplink, text: bytes) -> Cause | None:
        if frame.is_poll and len(text) != _POLL_TEXT_BYTES:
            return Cause.MALFORMED
        if (cause := node.window.admit(frame)) is not None:
            if cause is Cause.CLONED:
                self._ledger.cloned_nodes.add(node.id)
                change = "UPDATE nodes SET cloned = ? WHERE id = ? AND cloned IS NULL"
                self._sql.execute(change, (frame.time, node.id))
            return cause
        node.heard, stage = frame.time, frame.counter >> 8
        if session.start and not session.opened:
            change = "UPDATE nodes SET renewed = ?, confirming = confirming AND ? WHERE id = ?"
            self._sql.execute(change, (frame.time, session is not node.secrets.sessions[-1], node.id))
        node.secrets.heard(session, stage)
        if frame.is_poll:
            commands.acknowledge(self._sql, node.id, number(text), frame.time)
        else:
            node.stored += 1
            self._ledger.store(frame.time, frame.radio, node.id, node.name, stage, frame.counter & 0xFF, text)
        # A late frame gets no answer: the node has moved on, and a renewal may have shut its key out.
        if (
            (node.has_commands or frame.asks)
            and frame.counter == node.window.highest
            and session.end == NO_END
        ):
            self._ledger.due.append(Due(node.id, session.root, frame, frame.asks))
        return None

    def take_piece(self, piece: Piece) -> Cause | None:
        if piece.device is None:
            return self._take_join(piece)
        node = self._accounts.get(piece.device)
        return node if isinstance(node, Cause) else self._take_renewal(node, piece)

    def _take_renewal(self, node: Account, piece: Piece) -> Cause | None:
        key, newest = node.secrets.renewal_key, node.secrets.sessions[-1]
        if not crypto.is_authentic_piece(key, piece.whole):
            is_padded = any(
                crypto.is_authentic_piece(key, each.whole) for each in unpadded(piece.whole, Piece)
            )
            return Cause.PADDED if is_padded else Cause.BAD_MAC
        if piece.start == newest.start:
            return self._confirm(node, newest, piece)
        query = "SELECT address, frame_bytes FROM announcements WHERE device = ?"
        collected = self._sql.execute(query, (node.id,)).fetchall()
        if piece.start < newest.start or any(address > piece.address for address, _ in collected):
            return Cause.OLD_SESSION
        if any(address < piece.address for address, _ in collected) or (
            len(collected) >= _MAX_FRAME_SIZES and (piece.address, len(piece.whole)) not in collected
        ):
            self._sql.execute("DELETE FROM announcements WHERE device = ?", (node.id,))

        psk = crypto.derive(key, crypto.PSK, 0) + crypto.derive(key, crypto.PSK, 1)
        found = self._collector.add(self._sql, piece, piece.time, psk, node.id.to_bytes(3, "big"))
        if isinstance(found, Cause):
            return found
        node.heard = piece.time
        if found is not None:
            node.secrets.add(Session.new(found.root, piece.start, self._highest(key, found)))
            self._sql.execute(
                "UPDATE devices SET kem = ?, kdf = ? WHERE id = ?", (found.kem, found.kdf, node.id)
            )
            change = "UPDATE nodes SET firmware_key = ?, confirming = 1 WHERE id = ?"
            self._sql.execute(change, (found.key, node.id))
            self._ledger.due.append(Due(node.id, found.root, piece))
        return None

    def _confirm(self, node: Account, session: Session, piece: Piece) -> Cause | None:
        """An authentic piece of a session that is known: the node has not heard its confirmation."""
        if session.opened or piece.number <= session.piece:
            return Cause.REPLAY
        session.piece, node.heard = piece.number, piece.time
        self._ledger.due.append(Due(node.id, session.root, piece))
        return None

    @staticmethod
    def _highest(key: bytes, found: Announced) -> int:
        """The highest number among its authentic pieces."""
        pieces = (parse(frame, 0) for frame in found.pieces if crypto.is_authentic_piece(key, frame))
        return max((piece.number for piece in pieces if isinstance(piece, Piece)), default=-1)

    def _take_join(self, piece: Piece) -> Cause | None:
        query = "SELECT digest, device, vault, secrets FROM joins WHERE address = ?"
        spent = None
        for digest, device, vault_id, wrapped in self._sql.execute(query, (piece.address,)).fetchall():
            if device is None:
                vault = self._keys.open(self._sql, vault_id)
                secrets = vault and Secrets.unwrap(vault.key, wrapped)
                if vault and secrets and crypto.is_authentic_piece(secrets.sessions[0].root, piece.whole):
                    if piece.number <= secrets.sessions[0].piece:
                        return Cause.REPLAY
                    secrets.sessions[0].piece = piece.number
                    change = "UPDATE joins SET heard = ?, secrets = ? WHERE digest = ?"
                    self._sql.execute(change, (piece.time, secrets.wrap(vault.key), digest))
                    self._admit_if_permitted(digest, piece)
                    return None
            elif isinstance(node := self._accounts.get(device), Cause):
                spent = node
            elif (first := node.secrets.sessions[0]).start:
                spent = Cause.OLD_SESSION
            elif crypto.is_authentic_piece(first.root, piece.whole):
                return self._confirm(node, first, piece)
        return spent or self._collect_join(piece)

    def _collect_join(self, piece: Piece) -> Cause | None:
        if self._max_joins == 0:
            return Cause.TOO_MANY_JOINS
        self._joins_grew = True
        found = self._collector.add(self._sql, piece, piece.time)
        if not isinstance(found, Announced):
            return found
        digest, vault = joins.digest_of(found.root), self._accounts.own_vault(found.key)
        secrets = Secrets.first(found.root, self._highest(found.root, found)).wrap(vault.key)
        code = joins.code_of(digest)
        if not self._sql.execute(
            "INSERT OR IGNORE INTO joins (digest, address, code, kem, kdf, key, vault, secrets, heard)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (digest, piece.address, code, found.kem, found.kdf, found.key, vault.id, secrets, piece.time),
        ).rowcount:
            return Cause.REPLAY  # a recording, with its tags spoilt
        self._sql.execute(
            "DELETE FROM joins WHERE rowid IN (SELECT rowid FROM joins WHERE address = ? AND device IS NULL"
            " ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            (piece.address, joins.MAX_FOR_A_HANDLE),
        )
        if not (
            crypto.is_authentic_piece(found.root, piece.whole) and self._admit_if_permitted(digest, piece)
        ):
            self._ledger.waiting_codes.append(code)
        return None

    def _admit_if_permitted(self, digest: bytes, piece: Piece) -> bool:
        """`piece` is authentic and new, so the node is there now."""
        if not joins.are_permitted(self._sql, self._ledger.now):
            return False
        node = self._accounts.admit(joins.admit(self._sql, digest, None, self._ledger.now))
        if isinstance(node, Account):
            node.heard = piece.time
            self._ledger.due.append(Due(node.id, node.secrets.sessions[0].root, piece))
        return True
