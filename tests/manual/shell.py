"""A user's shell in an empty folder, in which `wattle` is this tree's command."""

import contextlib
import doctest
import os
import re
import select
import shlex
import signal
import subprocess
import time

from lab import worktree

PATIENCE = 300  # seconds; only a failing test waits this long


def steps(session):
    """Each command of a console example, with what it prints."""
    found = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", session, re.MULTILINE)
    assert found
    return found


def assert_prints(expected, output):
    """`...` stands for any text, and a time for any time."""
    pattern = re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+Z", "...Z", expected)
    assert doctest.OutputChecker().check_output(pattern, output, doctest.ELLIPSIS), output


class Shell:
    def __init__(self, folder, programs):
        self.folder, self._programs = folder, programs
        self.variables = os.environ | {"PATH": f"{programs}:{os.environ['PATH']}"}
        self.provide("wattle", f'exec {shlex.join(worktree.COMMAND)} "$@"')

    def compile_quickly(self):
        """For commands that install. tests/package/test_installation.py installs the optimised builds."""
        self.variables |= dict.fromkeys(("CMAKE_BUILD_TYPE", "SKBUILD_CMAKE_BUILD_TYPE"), "Debug")
        self.variables["CFLAGS"] = "-DWATTLE_PORTABLE"

    def provide(self, name, script):
        """Put a program of that name first on the path."""
        (self._programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (self._programs / name).chmod(0o755)

    @contextlib.contextmanager
    def start(self, script, folder=None):
        """The script as it runs, with both of its outputs in one pipe. It stops at its first failure."""
        with subprocess.Popen(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            cwd=folder or self.folder,
            env=self.variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            start_new_session=True,
        ) as process:
            try:
                yield process
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    def run(self, script, folder=None, status=0):
        with self.start(script, folder) as process:
            output = process.communicate(timeout=PATIENCE)[0].decode()
        assert process.returncode == status, output
        return output

    def follow(self, session):
        """Run a console example. A command must fail if it prints an error, and only then."""
        for command, expected in steps(session):
            fails = re.match("wattle: (?!warning)", expected) is not None
            assert_prints(expected, self.run(command, status=int(fails)))


def read_lines(process, count, meanwhile=lambda: None):
    """The next lines of a running script."""
    output, deadline = b"", time.monotonic() + PATIENCE
    while output.count(b"\n") < count:
        assert time.monotonic() < deadline, output
        if select.select([process.stdout], [], [], 0.02)[0]:
            line = process.stdout.readline()
            assert line, f"it ended after {output}"
            output += line
        else:
            meanwhile()
    return output.decode()
