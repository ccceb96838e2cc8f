"""A public module as Markdown: each name's signature and docstring, and the fields of its records."""

import dataclasses
import importlib
import inspect
import itertools
import re
from collections.abc import Iterator
from typing import Any

from lab import worktree

_FIELD = re.compile(r"^    ([a-z]\w*): [^#\n]*?(?:  # (.*))?$", re.MULTILINE)


def render(name: str) -> str:
    worktree.add_to_path()
    module = importlib.import_module(name)
    values = {each: getattr(module, each) for each in module.__all__}
    shown = [
        (each, value) for each, value in values.items() if inspect.isclass(value) or inspect.isfunction(value)
    ]
    shown.sort(key=lambda entry: _rank(entry[1]))
    return "\n\n".join(_entry(each, value) for each, value in shown)


def _rank(value: Any) -> int:
    """Calls and classes that do things come first, then records, then exceptions."""
    if not inspect.isclass(value):
        return 0
    return 3 if issubclass(value, Exception) else 2 if _is_record(value) else 1


def _is_record(cls: type) -> bool:
    return issubclass(cls, tuple) or dataclasses.is_dataclass(cls)


def _entry(name: str, value: Any) -> str:
    parts = [f"#### {name}"]
    if inspect.isfunction(value):
        return "\n\n".join([*parts, f"`{_signature(name, value)}`", _doc(value)])
    if issubclass(value, Exception):
        bases = " and ".join(f"`{base.__name__}`" for base in value.__bases__)
        return f"{parts[0]}\n\n{_doc(value)} It derives from {bases}."
    if "__init__" in vars(value) and not _is_record(value) and not _is_made_for_you(value):
        parts.append(f"`{_signature(name, value.__init__)}`")
    return "\n\n".join(filter(None, [*parts, _doc(value), "\n".join([*_fields(value), *_methods(value)])]))


def _is_made_for_you(cls: type) -> bool:
    """Its constructor takes something private."""
    annotations = inspect.get_annotations(vars(cls)["__init__"]).values()
    return any(getattr(each, "__name__", "") in ("Setup", "ParameterSet") for each in annotations)


def _fields(cls: type) -> Iterator[str]:
    """In their order, those without a comment on one line."""
    for has_note, fields in itertools.groupby(_FIELD.findall(_source(cls)), lambda field: bool(field[1])):
        if has_note:
            yield from (f"- `{name}`: {note}" for name, note in fields)
        else:
            yield "- " + ", ".join(f"`{name}`" for name, _ in fields)


def _methods(cls: type) -> Iterator[str]:
    if hasattr(cls, "open") and hasattr(cls, "run"):
        return  # a part of a service, whose methods are for the service to call
    ours = [each for each in reversed(cls.__mro__) if each.__module__.startswith("wattle")]
    for name, member in {name: each for base in ours for name, each in vars(base).items()}.items():
        function = getattr(member, "fget", None) or getattr(member, "__func__", member)
        if not name.startswith("_") and inspect.isfunction(function):
            title = name if isinstance(member, property) else _signature(name, function)
            doc = " ".join(_doc(function).split())
            yield f"- `{title}`" + f": {doc}" * bool(doc)


def _source(cls: type) -> str:
    """Empty for the classes that name the package as their module, which have no fields."""
    return "" if cls.__module__ == "wattle" else inspect.getsource(cls)


def _signature(name: str, function: Any) -> str:
    """Without types, which the package gives to an editor."""
    parameters = [
        each.replace(
            annotation=each.empty,
            default=_Default(each.default) if each.default is not each.empty else each.empty,
        )
        for each in inspect.signature(function).parameters.values()
        if each.name not in ("self", "cls")
    ]
    return f"{name}{inspect.Signature(parameters)}"


class _Default:
    def __init__(self, value: object) -> None:
        self._text = repr(value)

    def __repr__(self) -> str:
        return "..." if self._text.startswith("<") else self._text


def _doc(value: Any) -> str:
    doc = inspect.cleandoc(value.__doc__ or "")
    return "" if inspect.isclass(value) and doc.startswith(f"{value.__name__}(") else doc
