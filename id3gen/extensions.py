"""The format that an output's extension names. An output gets that format, or a refusal."""

from collections.abc import Sequence
from pathlib import Path

from id3gen.errors import InputError
from id3gen.text import joined

_EXTENSIONS = {
    "markdown": (".md", ".markdown"),
    "json": (".json",),
    "mermaid": (".mmd", ".mermaid"),
    "dot": (".dot", ".gv"),
    "svg": (".svg",),
    "html": (".html", ".htm"),
    "csv": (".csv",),
    "csv.gz": (".csv.gz",),
}
_OTHER_FORMATS = frozenset(
    """.7z .arff .arrow .avro .bz2 .c .cpp .cs .db .doc .docx .duckdb .feather .gif .go .gz .h .ino .ipynb
    .java .joblib .jpeg .jpg .js .jsonl .ndjson .ods .onnx .orc .parquet .pdf .php .pickle .pkl .pmml .png
    .pq .psv .py .r .rb .rs .sql .sqlite .tab .tar .tgz .toml .ts .tsv .xls .xlsb .xlsm .xlsx .xml .xz .yaml
    .yml .zip .zst""".split()  # noqa: SIM905
)


def _named_by(output: Path) -> str | None:
    """None for an extension such as `.txt` or `.v2`, which promises nothing."""
    name = output.name.lower()
    for format, extensions in _EXTENSIONS.items():
        if name.endswith(extensions):
            return format
    suffix = output.suffix.lower()
    return suffix[1:] if suffix in _OTHER_FORMATS else None


def _refusal(output: Path, extensions: Sequence[str]) -> InputError:
    return InputError(
        f"This cannot be written in the format that {output.name} names. "
        f"End the name in {joined(extensions, 'or')}."
    )


def format_for(output: Path, offered: Sequence[str], asked: str | None = None) -> str:
    """The format that was asked for, or else the extension's, or else the first that the command offers."""
    named = _named_by(output)
    if named is None:
        return asked or offered[0]
    if named not in offered:
        raise _refusal(output, list(dict.fromkeys(_EXTENSIONS.get(each, [".txt"])[0] for each in offered)))
    # Markdown can hold a Mermaid diagram.
    if asked not in (None, named) and (asked, named) != ("mermaid", "markdown"):
        raise InputError(f"--format {asked} does not fit the extension of {output.name}.")
    return asked or named


def is_markdown(output: Path) -> bool:
    return _named_by(output) == "markdown"


def check_code_extension(output: Path, extensions: Sequence[str]) -> None:
    if _named_by(output) and output.suffix.lower() not in extensions:
        raise _refusal(output, extensions)
