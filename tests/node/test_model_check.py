"""spin searches every state of link.pml within small bounds, and finds each fault that is planted there."""

import re
import subprocess

import pytest
from node.programs import HERE

MODEL = HERE / "link.pml"
RENEWALS = ("COMMANDS=0",)
COMMANDS = ("SESSIONS=2",)
JOINS = ("JOINS=1", "SESSIONS=2", "COMMANDS=1")

# Each fault, the bounds within which it shows, and a part of the assertion that it breaks.
FAULTS = {
    "START_IS_NOT_CLAIMED": (RENEWALS, "start[i]!=stage"),
    "START_NEED_NOT_RISE": (RENEWALS, "db.known"),
    "ANY_CONFIRMATION_WILL_DO": (RENEWALS, "db.kept>>session"),
    "ONLY_THE_LATEST_IS_KEPT": (RENEWALS, "db.kept>>session"),
    "CONFIRMATION_PRECEDES_COMMIT": (RENEWALS, "db."),
    "CONFIRMATION_GOES_ONCE": (RENEWALS, "answered"),
    "PSK_FOLLOWS_THE_SESSION": (RENEWALS, "answered"),
    "JOINS_ARE_FORGOTTEN": (JOINS, "db.known"),
    "RENEWAL_FORGETS_THE_COMMAND": (COMMANDS, ">handed"),
    "COMMAND_IS_HANDED_BEFORE_STORED": (COMMANDS, ">handed"),
    "NUMBERS_IGNORE_THE_CLOCK": (COMMANDS, "accepted"),
}


def search(folder, definitions, optimisation):
    for command in (
        ["spin", "-a", *(f"-D{each}" for each in definitions), MODEL],
        ["gcc", optimisation, "-w", "-DSAFETY", "-DNOREDUCE", "-o", "pan", "pan.c"],
        ["./pan", "-m100000", "-w24", "-n"],
    ):
        output = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    return output


@pytest.mark.parametrize(
    "bounds",
    [
        pytest.param(JOINS, id="joins"),
        pytest.param(RENEWALS, id="renewals", marks=pytest.mark.wide),
        pytest.param(COMMANDS, id="commands", marks=pytest.mark.wide),
        pytest.param((), id="renewals-with-commands", marks=pytest.mark.slow),
        pytest.param(("JOINS=1", "COMMANDS=1"), id="joins-with-renewals", marks=pytest.mark.slow),
    ],
)
def test_no_state_breaks_the_protocol(bounds, tmp_path):
    output = search(tmp_path, bounds, "-O1" if bounds != JOINS else "-O0")
    print(states := int(re.search(r"(\d+) states, stored", output)[1]), "states")
    assert "errors: 0" in output and "too small" not in output and "not completed" not in output, output
    assert states > 10_000


@pytest.mark.wide
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_found(fault, tmp_path):
    bounds, assertion = FAULTS[fault]
    violated = re.search(r"assertion violated (.*)", search(tmp_path, (*bounds, f"FAULT_{fault}"), "-O0"))
    assert violated and assertion in violated[1]


def test_every_planted_fault_is_listed():
    assert set(re.findall(r"FAULT_([A-Z_]+)", MODEL.read_text())) == set(FAULTS)
