"""A service in a thread of the test's own process, which is much quicker than a command."""

import contextlib
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

from link.rig import PATIENCE

from wattle.link.service import Service


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came to that"
        time.sleep(0.01)
    return result


class Log(list):
    def wait_for(self, words, times=1):
        return until(lambda: [line for line in self if words in line][times - 1 :])[0]

    def udp_address(self, number=1):
        host, _, port = self.wait_for("listening on UDP", number).split()[-1].partition(":")
        return host, int(port)


@contextlib.contextmanager
def running(field, *parts, **options):
    """Gives its notices."""
    log = Log()
    service = Service(field.database, [field.key], parts, notify=log.append, **options)
    with ThreadPoolExecutor() as pool:
        outcome = pool.submit(service.run)
        try:
            yield log
        finally:
            service.stop()
            outcome.result(PATIENCE)


def stored(field, count):
    """The data of all readings, once there are so many."""
    until(lambda: field.rows("SELECT count(*) FROM readings")[0][0] >= count)
    return [reading.data for reading in field.fleet.readings()]


@contextlib.contextmanager
def another_program(field, *statements):
    with contextlib.closing(sqlite3.connect(field.database, timeout=PATIENCE, isolation_level=None)) as other:
        for statement in statements:
            other.execute(statement).fetchall()
        yield
