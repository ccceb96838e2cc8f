"""The released C symbols, Python names and command-line flags stay, and more may join them.

tests/release holds the C headers and the Arduino class.
"""

import importlib
import inspect
import re
import subprocess
from pathlib import Path

import click
import pytest

from lab import worktree
from wattle import _cli

PROMISED = Path(__file__).with_name("public_interface.txt")
CONSTRUCTED = ("Suite", "Fleet", "Gateway", "Driver")  # other objects come from functions


def c_symbols(library):
    exported = subprocess.check_output(["nm", "--dynamic", "--defined-only", "-j", library], text=True)
    return sorted(exported.split())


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


def word(parameter):
    """As in a usage line: `=` marks an option that takes a value, and brackets what may be left out."""
    if not isinstance(parameter, click.Option):
        return parameter.metavar
    text = "|".join(parameter.opts) + ("" if parameter.is_flag else "=")
    return text if parameter.required else f"[{text}]"


def usages(command, path):
    yield " ".join([f"{path}:", *map(word, command.params)])
    for name, child in sorted(getattr(command, "commands", {}).items()):
        yield from usages(child, f"{path} {name}")


def terms(line):
    """A line's name, what it offers to a caller, and what it demands of one."""
    name, rest = re.fullmatch(r"([^(:]+):?(.*)", line).groups()
    offers, demands = set(), set()
    if ":" in line:
        arguments = [each for each in rest.split() if not each.lstrip("[").startswith("-")]
        for place, argument in enumerate(arguments):
            offers |= {place, (place, "...")} if "..." in argument else {place}
            demands |= set() if argument.startswith("[") else {place}
        for option in set(rest.split()) - set(arguments):
            spellings = option.strip("[]=").split("|")
            offers |= {(spelling, "=" in option) for spelling in spellings}
            demands |= set() if option.startswith("[") else {spellings[-1]}
    elif name.rpartition(".")[2][0].isupper():  # a tuple's fields or an exception's bases
        offers = {rest} - {""}
    elif rest:
        offers.add("call")
        for place, each in enumerate(inspect.signature(eval(f"lambda {rest[1:-1]}: 0")).parameters.values()):
            offers |= set() if each.kind is each.POSITIONAL_ONLY else {each.name}
            offers |= set() if each.kind is each.KEYWORD_ONLY else {(place, each.name)}
            if each.default is each.empty:
                demands.add(each.name)
            else:
                offers.add((each.name, repr(each.default)))
    return name, offers, demands


def broken(promised, found):
    """The promised lines of which the found ones offer less or demand more."""
    today = {name: (offers, demands) for name, offers, demands in map(terms, found)}
    for line in filter(None, promised):
        name, offers, demands = terms(line)
        if name not in today or not (offers <= today[name][0] and today[name][1] <= demands):
            yield line


def test_the_released_interface_is_kept(library):
    found = [*c_symbols(library), *python_names(), *usages(_cli.command, "wattle")]
    listing = worktree.BUILD.parent / PROMISED.name
    listing.write_text("\n".join(found) + "\n")
    lost = list(broken(PROMISED.read_text().splitlines(), found))
    assert not lost, "\n".join([*lost, f"These were released. {listing} has today's."])


@pytest.mark.parametrize(
    ("promised", "found", "kept"),
    [
        ("wattle_wipe", "wattle_erase", False),
        ("w.f(a, b=1)", "w.f(a, b=1, c=2, *, d=3)", True),
        ("w.f(a, b=1)", "w.f(a=0, b=1)", True),
        ("w.f(a, b=1)", "w.f(a, c=2, b=1)", False),
        ("w.f(a, b=1)", "w.f(a, *, b=1)", False),
        ("w.f(a, b=1)", "w.f(a, b=2)", False),
        ("w.f(a, b=1)", "w.f(a, b=1, *, c)", False),
        ("w.f(a, b=1)", "w.f(a, /, b=1)", False),
        ("w.f()", "w.f", False),
        ("w.Row(a, b)", "w.Row(a, b, c)", False),
        ("w go: -k|--key= [FILE]", "w go: [--more] [-k|--key=] [FILE]", True),
        ("w go: -k|--key= [FILE]", "w go: --key= [FILE]", False),
        ("w go: -k|--key= [FILE]", "w go: -k|--key [FILE]", False),
        ("w go: -k|--key= [FILE]", "w go: -k|--key= --more= [FILE]", False),
        ("w go: -k|--key= [FILE]", "w go: -k|--key= FILE", False),
        ("w go: ID...", "w go: ID", False),
    ],
)
def test_additions_are_told_from_breaks(promised, found, kept):
    assert list(broken([promised], [found])) == ([] if kept else [promised])


def test_every_export_is_declared_and_every_declaration_exported(library):
    """Beside wattle.h there are headers for the package alone, which are never promised."""
    headers = ("binding/binding.h", "hpke/file_chunks.h", "node/node_gateway.h")
    for_the_package = [f"-includewattle/{name}" for name in headers]
    command = ["gcc", "-E", "-P", *for_the_package, "wattle.h"]
    source = subprocess.check_output(command, cwd=worktree.ROOT / "src", text=True)
    declarations = re.findall(r'visibility\("default"\)[^;]*?\b(wattle_\w+) ?[(;]', source)
    assert sorted(declarations) == c_symbols(library)
