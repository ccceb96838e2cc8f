"""Every whole program in the docs compiles without a warning and succeeds."""

import re
import subprocess

import pytest

from lab import ROOT, worktree

PROGRAMS = [
    pytest.param(code, id=f"{page.name}-{number}")
    for page in sorted(ROOT.glob("docs/*.md"))
    for number, code in enumerate(re.findall(r"^```c\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE))
    if "int main(void)" in code
]


@pytest.mark.parametrize("code", PROGRAMS)
def test_program(code, tmp_path):
    library, program = worktree.use(), tmp_path / "example"
    flags = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{ROOT / 'src'}"]
    link = [library, "-o", program]
    subprocess.run(["cc", *flags, "-x", "c", "-", "-x", "none", *link], input=code, text=True, check=True)
    assert subprocess.run([program], env={"LD_PRELOAD": library}).returncode == 0
