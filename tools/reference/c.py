"""A public header as Markdown: each declaration, then the comment that stands above it."""

import re
import textwrap

from lab import ROOT

PUBLIC_MARK = "/* Public header. */\n"

_BLOCK = re.compile(r"(?:/\*(?P<comment>.*?)\*/\n)?(?P<code>(?:[^\n]+\n)*)\n?", re.DOTALL)
_DEFINE = re.compile(r"#define (\w+)(\(.*?\))? *(.*?) *(/\*.*\*/)?")
_OF_ONE_SET = re.compile(r"WATTLE_(MLKEM\d|XWING_\w*(KEY_BYTES|TEXT_BYTES|WORK)|SNTRUP\d|EES\d|RLWE\d)")
_PLUMBING = ("WATTLE_EXTERN", "WATTLE_API", "WATTLE_MUST_CHECK", "WATTLE_WORK_ALIGN", "WATTLE_HAS_SYSTEM_RNG")
_NAME_IN_PROSE = re.compile(r"`[^`]*`|([\w<>*]*_[\w<>*]*(?:\.h\b)?)")
_DECLARED = re.compile(r"^\S.*?(?<!struct )\b(wattle_\w+)[(;]", re.MULTILINE)
_TERM = re.compile(r" *\S+  +")


def render(name: str) -> str:
    (path,) = (ROOT / "src").rglob(name)
    text = path.read_text().removeprefix(PUBLIC_MARK)
    head, *blocks = _BLOCK.finditer(text.replace("\\\n", ""))
    parts = [_prose(head["comment"])]
    for block in blocks:
        if code := _declarations(block["code"], block["comment"] or ""):
            parts += [f"#### {_title(code)}", f"```c\n{code}\n```", _prose(block["comment"] or "")]
    return "\n\n".join(filter(None, parts))


def _title(code: str) -> str:
    names = _DECLARED.findall(code) or re.findall(r"WATTLE_\w+", code)
    return ", ".join(names if len(names) <= 3 else [*names[:2], "…"])


def _declarations(code: str, comment: str) -> str:
    """Without the preprocessor's plumbing, private members, and the macros that each set has."""
    is_opaque_type = re.fullmatch(r"typedef struct \w+ \w+;\n", code)
    if is_opaque_type or "clang-format" in code + comment or "DECLARE_" in code:
        return ""
    if "private" in comment and code.startswith("typedef struct {") and "private key" not in comment:
        code = re.sub(r"\{.*\}", "{ ... }", code, flags=re.DOTALL)
    code = re.sub(r"^WATTLE_API (?:WATTLE_MUST_CHECK )?([^;]*;)", _prototype, code, flags=re.MULTILINE)
    lines = [_define(line) if line.startswith("#") else line for line in code.splitlines()]
    return "\n".join(line for line in dict.fromkeys(lines) if line)


def _prototype(match: re.Match[str]) -> str:
    """On lines that break only between parameters."""
    words = re.sub("(?<!,) ", "\0", " ".join(match[1].split()))
    return textwrap.fill(words, 100, subsequent_indent="    ").replace("\0", " ")


def _define(line: str) -> str:
    """A value is shown only if it is a plain constant."""
    define = _DEFINE.fullmatch(line)
    if (
        not define
        or define[1].endswith(("_", "_H"))
        or define[1] in _PLUMBING
        or _OF_ONE_SET.match(define[1])
    ):
        return ""
    name, parameters, value, comment = define.groups("")
    is_constant = re.fullmatch(r'\d\d+|[2-9]|0x\w+|".*"', value)
    return f"#define {name}{parameters} {value if is_constant else '...'} {comment}".rstrip()


def _prose(comment: str) -> str:
    """Indented paragraphs are sketches of use, in whose place a page has examples that run."""
    text = "\n".join(line[3:] for line in f"/*{comment}".rstrip().splitlines())
    paragraphs = [_paragraph(each) for each in text.split("\n\n") if each and not each.startswith("    ")]
    return _NAME_IN_PROSE.sub(lambda name: f"`{name[1]}`" if name[1] else name[0], "\n\n".join(paragraphs))


def _paragraph(text: str) -> str:
    """Lines that are set in two columns become a list."""
    lines = text.splitlines()
    column = next((match.end() for line in lines if (match := _TERM.match(line))), 0)
    rendered = []
    for line in lines:
        term = line[:column].split()
        is_item = len(term) == 1 and line[column - 1 : column] == " "
        rendered.append(
            f"- `{term[0]}`: {line[column:]}" if is_item else "  " * line.startswith(" ") + line.strip()
        )
    return "\n".join(rendered)
