"""Build the C programs of this folder against the library, perhaps with one of its guards removed."""

import subprocess

import lab
from lab import build, cache

HERE = lab.ROOT / "tests" / "node"
SHARED = [HERE / "world.c", lab.ROOT / "tests" / "storage" / "medium.c"]


def program(name, target="host", change=None, flags=()):
    """`change` is a file under src/wattle, some text that occurs once in it, and what to put there.

    The program is every C file here whose name starts with `name`.
    `flags` are for the node, its journal and the program.
    """
    chosen = lab.TARGETS[target]
    own = [each for each in build.library_sources() if each.parent.name in ("node", "storage")]
    usual = [build.compile_file("gcc", chosen.flags, each) for each in own]
    objects = [each for each in build.compile_library(chosen) if each not in usual]
    for source in (*own, *sorted(HERE.glob(f"{name}*.c")), *SHARED):
        objects.append(build.compile_file("gcc", (*chosen.flags, *flags), source))
    if change:
        source, old, new = lab.ROOT / "src" / "wattle" / change[0], *change[1:]
        assert source.read_text().count(old) == 1, f"{source.name} has changed: mend this guard's entry"
        changed = cache.text_file(source.read_text().replace(old, new), ".c")
        loose = (*chosen.flags, "-O1", "-w", f"-I{source.parent.relative_to(lab.ROOT)}")
        objects.remove(build.compile_file("gcc", chosen.flags, source))
        objects.append(build.compile_file("gcc", loose, changed))
    command = ["gcc", *chosen.flags, "-Wl,--gc-sections"]
    inputs = (command, [each.name for each in objects])
    return cache.cached(inputs, ".elf", lambda output: cache.run_tool([*command, *objects, "-o", output]))


def run(path, *arguments):
    return subprocess.run([path, *map(str, arguments)], capture_output=True, text=True, timeout=3000)
