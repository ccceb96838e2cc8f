"""What links.py and schemes.py state their claims with. README.md has the claims in words."""

from dataclasses import replace
from pathlib import Path
from typing import Protocol

from .frama_c import Eva


class Proof(Protocol):
    def objections(self, root: Path, scratch: Path, machine: str) -> list[str]:
        """What speaks against the claim, in the tree at `root`. Nothing means that it holds."""


def in_part(proof: Eva, reaches: str, flags: str = "") -> Eva:
    """The same for a build or a harness that leaves some of the code out."""
    return replace(proof, covers="", uses=f"{proof.covers} {proof.uses}", reaches=reaches, flags=flags)


def large(proof: Eva) -> Eva:
    """The same with more sizes. It only has to reach the end of its harness."""
    return in_part(proof, "", "-DLARGE")


def on(machines: str, *names: str) -> list[tuple[str, str]]:
    return [(name, machine) for name in names for machine in machines.split()]
