"""A key, a fleet and a gateway in a temporary folder, with sensors that run the C sender."""

import json
import select
import subprocess

from lab import worktree
from lab.keys import key_of
from lab.sensor import Sensor, Store
from wattle.link import Fleet, Gateway, _slip

OK, SIZE, KEY, RNG, IO, STORE, LIMIT = 0, -1, -2, -4, -5, -7, -8
HEADER_BYTES, RECORD_BYTES = 42, 39
PATIENCE = 120  # seconds; only a failing test waits this long


def numbers(frame):
    """A reading's id, session and sequence number; for a fragment only the first two mean anything."""
    return tuple(int.from_bytes(frame[start : start + 3], "big") for start in (1, 4, 7))


def sent(sensor, *readings):
    """The frames that these readings make."""
    for reading in readings:
        assert sensor.send(reading) == OK
    return sensor.take()


def slip(frames):
    return b"".join(map(_slip.encode, frames))


def data_of(readings):
    return [reading.data for reading in readings]


def store_of_image(text):
    """(address, bytes) of an Intel HEX file without gaps."""
    *lines, end = (bytes.fromhex(line.removeprefix(":")) for line in text.splitlines())
    assert end == b"\0\0\0\1\xff"
    return int.from_bytes(lines[0][1:3], "big"), b"".join(line[4:-1] for line in lines)


def next_line(pipe):
    assert select.select([pipe], [], [], PATIENCE)[0], "the command has gone quiet"
    return pipe.readline().decode()


def next_reading(process):
    return json.loads(next_line(process.stdout))


class Rig:
    def __init__(self, folder):
        self.folder = folder
        self.key = key_of("mlkem768")
        self.key.save(folder / "gateway.key")
        self.key.public_key.save(folder / "gateway.pub")
        self.database = folder / "fleet.db"
        self.fleet = Fleet(self.database)
        self.gateway = Gateway(self.fleet, self.key)
        self._processes = []

    def restart(self, *keys, **options):
        self.fleet.close()
        self.fleet = Fleet(self.database)
        self.gateway = Gateway(self.fleet, *(keys or [self.key]), **options)

    def sensor(self, key=None, *, name=None, kdf="shake256", **options):
        public_key = (key or self.key).public_key
        (identity,) = self.fleet.add(public_key, name=name, kdf=kdf)
        return Sensor(public_key, Store(identity.store()), kdf=kdf, **options)

    def run(self, *arguments, **options):
        options = {"input": b"", "capture_output": True, "timeout": PATIENCE} | options
        return subprocess.run([*worktree.COMMAND, *arguments], cwd=self.folder, **options)

    def spawn(self, *arguments, **options):
        """A running command, whose pipes are unbuffered so that `next_line` can wait on them."""
        options = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | options
        self._processes.append(
            subprocess.Popen([*worktree.COMMAND, *arguments], cwd=self.folder, bufsize=0, **options)
        )
        return self._processes[-1]

    def close(self):
        for process in self._processes:
            with process:
                process.kill()
        self.fleet.close()
