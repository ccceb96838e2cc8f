"""The public C symbols, Arduino methods, Python names and command-line flags. A release keeps them all."""

import difflib
import importlib
import inspect
import re
import subprocess
from pathlib import Path

import click

from lab import worktree
from wattle import _cli

PROMISED = Path(__file__).with_name("public_interface.txt")
CONSTRUCTED = ("Suite", "Fleet", "Gateway", "Driver")  # other objects come from functions


def c_symbols(library):
    exported = subprocess.check_output(["nm", "--dynamic", "--defined-only", "-j", library], text=True)
    return sorted(exported.split())


def arduino_methods():
    source = (worktree.ROOT / "src/wattle/arduino/arduino_link.h").read_text()
    code = re.sub(r"/\*.*?\*/|//[^\n]*", "", source, flags=re.DOTALL)
    for section in re.findall(r"public:(.*?)(?:protected:|private:|^};)", code, re.DOTALL | re.MULTILINE):
        for declaration in re.findall(r"^    (\w[^;{(]*\([^;{:]*)", section, re.MULTILINE):
            if "= delete" not in declaration:
                yield "WattleLink: " + " ".join(declaration.split())


def signature(function):
    """Names and defaults, without the annotations."""
    whole = inspect.signature(function)
    kept = [p.replace(annotation=p.empty) for p in whole.parameters.values() if p.name != "self"]
    return str(inspect.Signature(kept))


def members(name, value):
    if not inspect.isclass(value):
        yield name + (signature(value) if inspect.isroutine(value) else "")
        return
    if issubclass(value, tuple):  # programs may unpack it, so the order of its fields is promised too
        yield f"{name}({', '.join(value._fields)})"
        return
    ours = [base for base in value.__mro__ if base.__module__.startswith("wattle")]
    if issubclass(value, Exception):
        name += f"({', '.join(base.__name__ for base in value.__bases__)})"
    yield name
    declared = {member for base in ours for member in (*vars(base), *inspect.get_annotations(base))}
    for member in sorted(declared):
        if not member.startswith("_") or (member == "__init__" and value.__name__ in CONSTRUCTED):
            yield from members(f"{name}.{member}", getattr(value, member, None))


def python_names():
    for path in sorted((worktree.PACKAGES / "wattle").rglob("*.py")):
        dotted = ".".join(path.relative_to(worktree.PACKAGES).with_suffix("").parts).removesuffix(".__init__")
        if "._" not in dotted:
            module = importlib.import_module(dotted)
            for name in sorted(module.__all__):
                if not inspect.ismodule(value := getattr(module, name)):
                    yield from members(f"{dotted}.{name}", value)


def usages(command, path):
    words = ["|".join(p.opts) if isinstance(p, click.Option) else p.metavar for p in command.params]
    yield " ".join([path, *words])
    for name, child in sorted(getattr(command, "commands", {}).items()):
        yield from usages(child, f"{path} {name}")


def test_the_interface_is_the_promised_one(library):
    found = [
        *c_symbols(library),
        *arduino_methods(),
        "",
        *python_names(),
        "",
        *usages(_cli.command, "wattle"),
    ]
    listing = worktree.BUILD.parent / PROMISED.name
    listing.write_text("\n".join(found) + "\n")
    changes = list(difflib.unified_diff(PROMISED.read_text().splitlines(), found, n=0, lineterm=""))
    assert not changes, "\n".join([*changes[2:], f"If that is meant, copy {listing} over {PROMISED}."])


def test_every_export_is_declared_and_every_declaration_exported(library):
    source = subprocess.check_output(["gcc", "-E", "-P", worktree.ROOT / "src" / "wattle.h"], text=True)
    declarations = re.findall(r'visibility\("default"\)[^;]*?\b(wattle_\w+) ?[(;]', source)
    assert sorted(declarations) == c_symbols(library)
