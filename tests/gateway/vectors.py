"""Makes tests/vectors/node.json from the model: `PYTHONPATH=tests python -m gateway.vectors`."""

import json
import random

from lab import ROOT, worktree
from lab.keys import key_of
from models import node as model

PATH = ROOT / "tests" / "vectors" / "node.json"
SOURCE = (
    "Made by tests/models/node.py, a model of docs/how-it-works/protocol.md; tests hold the C node and"
    " the gateway to it."
    " Bytes are in hex. The suite is ML-KEM-768 with SHAKE256, and the private key is its 64-byte seed."
    " `frames` is one node's life, in order; `reboot` says that its RAM was lost before that frame."
    " It is provisioned and renews. Another node then joins, and is given the same id."
)
ID = 0x47E282


def _stage_keys(root):
    for stage in (1, 2, 255, 256, 0x00FFFF, 0x010000, 0x020304, 0xFFFFFE):
        key = model.Ratchet.planted(root, stage).take()
        yield {"root": root, "stage": stage, "stage_key": key, "reply_key": model.reply_key(root, stage)}


def _life(key, chance, root):
    def uplink(text=None, reboot=False):
        if reboot:
            node.reboot()
        frame = node.poll() if text is None else node.seal(text)
        fields = {"type": "poll" if text is None else "reading", "reboot": reboot, "root": root}
        fields |= {"id": ID, "stage": int.from_bytes(frame[4:7], "big"), "sequence": frame[7]}
        return fields | {"text": node.command.to_bytes(4, "big") if text is None else text, "frame": frame}

    def downlink(kind, counter, number, command=b""):
        random_bytes = chance.randbytes(7)
        frame = model.reply(root, counter, random_bytes, number, command, 0xB0 + (kind == "confirmation"))
        assert node.open(frame) == command
        fields = {"type": kind, "root": root, "counter": counter, "random": random_bytes}
        return fields | {
            "id" if kind == "confirmation" else "number": number,
            "command": command,
            "frame": frame,
        }

    def announce(kind):
        nonlocal root
        entropy = chance.randbytes(32)
        node.entropy, start = lambda: entropy, node.ratchet.stage
        node.renew()
        for number in range(-(-1104 // (node.frame_bytes - 16))):
            fields = {"type": f"{kind} piece", "number": number, "frame": node.announce()}
            root = node.announcement.root
            if number == 0:
                fields |= {"entropy": entropy, "coins": node.announcement.coins, "root": root}
                fields |= {"code": node.code()} if kind == "join" else {"renewal_key": node.renewal_key}
            yield fields
        yield downlink("confirmation", start - 1 << 8 | number, ID)

    node = model.Node("mlkem768", key.public_key.to_bytes(), None, 51)
    yield {"type": "status", "state": 0, "id": 0, "frame": b"\xb8" + bytes(4)}
    yield {"type": "identity", "id": ID, "root": root, "frame": model.identity(ID, root)}
    node.provision(model.identity(ID, root))
    yield {"type": "status", "state": 1, "id": ID, "frame": b"\xb8\1" + model.u24(ID)}
    yield from (uplink(b"21.5"), uplink(b""), uplink(bytes(range(35)), reboot=True))
    yield downlink("reply", 2 << 8, 1_800_000_000, b"open")
    yield uplink()
    yield downlink("reply", 2 << 8 | 1, 0)
    yield from announce("renewal")
    yield uplink(b"renewed")
    node = model.Node("mlkem768", key.public_key.to_bytes(), None, 222)
    yield from announce("join")
    yield uplink(b"joined")


def _flagged(root):
    """Frames with the flags that only a long life shows."""
    for flags, stage, sequence in ((model.ASK, 0x020304, 0), (model.AWAKE, 0x020305, 255)):
        header = bytes([0x80 | flags]) + model.u24(ID) + model.u24(stage) + bytes([sequence])
        frame = header + model.seal(model.Ratchet.planted(root, stage).take(), header, b"", b"21.5")
        fields = {"root": root, "id": ID, "stage": stage, "sequence": sequence, "text": b"21.5"}
        yield {"ask": flags == model.ASK, "awake": flags == model.AWAKE} | fields | {"frame": frame}


def text():
    key, chance = key_of("mlkem768"), random.Random(0)
    root = chance.randbytes(16)
    lines = [f'"source": {json.dumps(SOURCE)}', f'"private_key": "{key.to_bytes().hex()}"']
    for name, rows in (
        ("keys", _stage_keys(root)),
        ("frames", _life(key, chance, root)),
        ("flags", _flagged(root)),
    ):
        lines.append(
            f'"{name}": [\n' + ",\n".join(f"  {json.dumps(row, default=bytes.hex)}" for row in rows) + "\n]"
        )
    return "{\n" + ",\n".join(lines) + "\n}\n"


if __name__ == "__main__":
    worktree.use()
    PATH.write_text(text())
