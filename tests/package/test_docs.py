"""The examples of the pages on Python and the command line are run as they stand."""

import doctest
import re
import shlex
import subprocess

from lab import worktree


def examples(page, language):
    text = (worktree.ROOT / "docs" / page).read_text()
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE))


def test_the_python_page(folder):
    session = doctest.DocTestParser().get_doctest(examples("python.md", "pycon"), {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert failed == 0 < attempted


def test_the_command_line_page(folder):
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", examples("command-line.md", "console"), re.MULTILINE)
    assert steps
    for command, expected in steps:
        script = f'wattle() {{ {shlex.join(worktree.COMMAND)} "$@"; }}\n{command} 2>&1'
        result = subprocess.run(["bash", "-o", "pipefail", "-c", script], capture_output=True, text=True)
        assert doctest.OutputChecker().check_output(expected, result.stdout, doctest.ELLIPSIS), result
        assert (result.returncode != 0) == bool(re.match("wattle: (?!warning)", expected)), result
