"""How Python spells text and values."""

import re
from collections.abc import Iterable

from id3gen.model.outputs import Output, Probabilities
from id3gen.targets.code import Code
from id3gen.text import visible

_PATTERN_WIDTH = 80


def string(text: str) -> Code:
    return Code('"' + visible(text.replace("\\", "\\\\").replace('"', '\\"')) + '"')


def in_pieces(pattern: str) -> Code:
    """A long regular expression as the lines of one string, which break before its groups."""
    lines = [""]
    for piece in re.split(r"(?<![(])(?=\(\?)", pattern):
        if len(lines[-1] + piece) > _PATTERN_WIDTH:
            lines.append("")
        lines[-1] += piece
    return Code("\n    ".join(map(string, lines)))


def literal(value: Output) -> str:
    if isinstance(value, Probabilities):
        return "{" + ", ".join(f"{literal(label)}: {share!r}" for label, share in value.items()) + "}"
    return string(value) if isinstance(value, str) else repr(value)


def set_of(texts: Iterable[str]) -> Code:
    return Code("{" + ", ".join(map(string, texts)) + "}")


def comment(line: str) -> Code:
    # In a first comment, `coding:` would set the file's encoding.
    return Code(re.sub(r"(?<=coding)(?=[:=])", " ", f"# {line}".rstrip()))


def docstring(lines: Iterable[str]) -> Code:
    return Code("\n".join(lines).replace("\\", "\\\\").replace('"""', '\\"\\"\\"'))
