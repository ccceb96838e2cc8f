"""The first link's rig, with nodes that run the C."""

import contextlib
import functools
import random
import shutil
import sqlite3

from link.rig import Rig

from lab.node import HostNode

PIECES = 32  # of mlkem768, in 51-byte frames


def flipped(frame, bit):
    return (int.from_bytes(frame, "big") ^ 1 << bit).to_bytes(len(frame), "big")


def wakes(node, count, start=0):
    """So many readings, each after a reboot."""
    return [node.reboot() or node.seal(b"%d" % number) for number in range(start, start + count)]


def pieces(node, count=PIECES):
    """Of the announcement under way, or of a new one."""
    node.renew()
    return [node.announce() for _ in range(count)]


class Field(Rig):
    def __init__(self, folder):
        super().__init__(folder)
        self.entropy = functools.partial(random.Random(0).randbytes, 32)

    def blank(self, key=None, **options):
        return HostNode((key or self.key).public_key, **{"entropy": self.entropy} | options)

    def node(self, name=None, **options):
        node = self.blank(**options)
        node.provision(self.fleet.add_node(self.key.public_key, name).identity)
        return node

    def hear(self, *frames):
        """The data of the readings that these frames add."""
        return [reading.data for reading in self.gateway.receive(frames)]

    def exchange(self, node, *frames):
        """The gateway hears the frames, and the node its replies. Returns what the node makes of each."""
        self.gateway.receive(frames)
        return [node.open(reply.frame) for reply in self.gateway.replies()]

    def announce(self, node):
        """A whole renewal, or a join that is permitted. Returns its pieces."""
        node.renew()
        sent = []
        while piece := node.announce():
            sent.append(piece)
            self.exchange(node, piece)
            assert len(sent) < 128
        return sent

    def states(self, node):
        return [command.state for command in self.fleet.commands(node.id)]

    def rows(self, query, *values):
        return self.fleet._database.rows(query, *values)

    def dump(self):
        """All that the database holds, but for its counts of refused frames."""
        return [line for line in self.fleet._database.sql.iterdump() if '"refusals"' not in line]

    def on_disk(self):
        return b"".join(path.read_bytes() for path in self.folder.glob("fleet.db*"))

    def back_up(self):
        with contextlib.closing(sqlite3.connect(self.folder / "backup.db")) as copy:
            self.fleet._database.sql.backup(copy)

    def restore(self):
        self.fleet.close()
        shutil.copy(self.folder / "backup.db", self.database)
        self.restart()
