"""tools/need.sh, in a copy whose package tools only say what they were asked."""

import os
import subprocess

import pytest

import lab

FAKE_TOOLS = {
    "dpkg-query": '[ "$4" = present ] && echo "install ok installed"',
    "apt-get": 'echo "apt-get $*" >&2',
    "sudo": '"$@"',
    "pip": 'echo "pip" $(cat)',
}


def run_need(root, release):
    for folder in ("tools", "requirements", "bin"):
        (root / folder).mkdir(exist_ok=True)
    for name, body in FAKE_TOOLS.items():
        (root / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
        (root / "bin" / name).chmod(0o755)
    (root / "release").write_text(release)
    (root / "requirements" / "topic.apt").write_text("# a comment\npresent\nabsent\n")
    (root / "requirements" / "topic.txt").write_text("wanted==1\n")
    script = root / "tools" / "need.sh"
    script.write_text((lab.ROOT / "tools" / "need.sh").read_text().replace("/etc/os-release", "./release"))
    done = subprocess.run(
        ["sh", script, root, "topic"],
        env={"PATH": f"{root / 'bin'}:{os.defpath}"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    return done.returncode, done.stdout.splitlines()


@pytest.mark.parametrize(
    "release",
    ['ID=debian\nVERSION_ID="12"\n', 'ID=debian\nVERSION_ID="13"\n', "ID=ubuntu\nID_LIKE=debian\n"],
    ids=["debian-12", "debian-13", "ubuntu"],
)
def test_a_debian_is_told_first_and_gets_only_what_is_missing(tmp_path, release):
    status, lines = run_need(tmp_path, release)
    assert status == 0
    assert lines[0].startswith("Installing with") and lines[0].endswith("apt-get: absent")
    assert lines[3].endswith("install --no-install-recommends absent")
    assert lines[4:] == [f"Installing into {tmp_path}: wanted==1", "pip wanted==1"]
    assert "pip wanted==1" not in run_need(tmp_path, release)[1]


def test_another_system_is_told_the_names_and_left_alone(tmp_path):
    status, lines = run_need(tmp_path, "ID=fedora\nVERSION_ID=42\n")
    assert (status, len(lines)) == (1, 2)
    assert lines[0] == "Missing, by their names on Debian: absent"
