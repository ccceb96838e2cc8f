"""Each proof holds, and fails once a fault is planted. tests/node/test_model_check.py runs spin."""

import shutil

import pytest

from lab import ROOT
from proofs import links, schemes
from proofs.faults import FAULTS

PROOFS = links.PROOFS | schemes.PROOFS


@pytest.mark.parametrize(
    ("name", "machine"),
    [
        *links.QUICK,
        *schemes.QUICK,
        *(pytest.param(*run, marks=pytest.mark.slow) for run in links.SLOW + schemes.SLOW),
    ],
)
def test_it_holds(name, machine, tmp_path):
    objections = PROOFS[name].objections(ROOT, tmp_path, machine)
    assert not objections, "\n".join([*objections, f"The prover's log is in {tmp_path}."])


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(each, id=name, marks=[] if each.quick else [pytest.mark.slow])
        for name, each in FAULTS.items()
    ],
)
def test_a_planted_fault_is_found(fault, tmp_path):
    tree = tmp_path / "tree"
    for folder in ("src", "rtl/src", "proofs/c"):
        shutil.copytree(ROOT / folder, tree / folder)
    (tree / fault.file).write_text((ROOT / fault.file).read_text().replace(fault.sound, fault.faulty))
    objections = PROOFS[fault.proof].objections(tree, tmp_path, fault.machine)
    assert fault.objection in "\n".join(objections)


def test_every_fault_has_its_place():
    assert not [
        name for name, each in FAULTS.items() if (ROOT / each.file).read_text().count(each.sound) != 1
    ]
