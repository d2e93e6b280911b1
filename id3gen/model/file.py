"""The JSON model file."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from id3gen.errors import InputError
from id3gen.garbage import collecting_seldom
from id3gen.interface import option
from id3gen.limits import MAX_MODEL_BYTES
from id3gen.model.bare import BareModel
from id3gen.model.columns import Column
from id3gen.model.migration import from_version_1
from id3gen.model.overrides import Override
from id3gen.model.provenance import Provenance
from id3gen.model.schema import Schema
from id3gen.model.seals import sealed, unsealed
from id3gen.model.stored import Stored
from id3gen.model.tree import Tree
from id3gen.model.validation import Damaged, validate
from id3gen.text import json_text

FORMAT = "id3gen-model"
VERSION = 2
_LIMIT = f"the limit of {MAX_MODEL_BYTES >> 20} MB"


class _Document(Stored, frozen=True):
    format: str
    version: int
    schema: Schema
    tree: Tree
    provenance: Provenance = msgspec.field(default_factory=Provenance)
    overrides: tuple[Override, ...] = ()


def starts_as_a_model(start: bytes) -> bool:
    return bool(re.search(rb'"format"\s*:\s*"%b"' % FORMAT.encode(), start[:200]))


def _block(opening: str, lines: Iterable[str], closing: str, depth: int) -> str:
    indent = "\n" + "  " * depth
    return opening + ",".join(f"{indent}  {line}" for line in lines) + indent + closing


def _without_empty_parts(column: Column) -> dict[str, object]:
    return {key: value for key, value in msgspec.to_builtins(column).items() if value != {}}


def _section(record: Stored, **lists: Iterable[object]) -> str:
    """One key a line. Under the keys of `lists`, one of their items a line."""
    others = msgspec.to_builtins(msgspec.structs.replace(record, **dict.fromkeys(lists, ())))
    lines = [f'"{key}": {json_text(value)}' for key, value in others.items() if key not in lists]
    lines += [_block(f'"{key}": [', map(json_text, items), "]", depth=2) for key, items in lists.items()]
    return _block("{", lines, "}", depth=1)


@collecting_seldom()
def dumps(model: BareModel) -> str:
    """One column, override or node a line, so that a changed model gives a readable diff."""
    model = sealed(model)
    lines = [
        f'"format": "{FORMAT}"',
        f'"version": {VERSION}',
        f'"provenance": {_section(model.provenance)}',
        f'"schema": {_section(model.schema, columns=map(_without_empty_parts, model.schema.columns))}',
    ]
    if model.overrides:
        lines.append(_block('"overrides": [', map(json_text, model.overrides), "]", depth=1))
    lines.append(f'"tree": {_section(model.tree, nodes=model.tree.nodes)}')
    text = _block("{", lines, "}\n", depth=0)
    if len(text.encode()) > MAX_MODEL_BYTES:
        raise InputError(f"The model is over {_LIMIT}. Use {option('max_rules')}.")
    return text


def load(path: Path) -> BareModel:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_MODEL_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(content) > MAX_MODEL_BYTES:
        raise InputError(f"{path} is over {_LIMIT} for a model file.")
    return loads(content, str(path))


@collecting_seldom()
def loads(content: str | bytes, source: str = "The text") -> BareModel:
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{source} is damaged, or is not a model file: it is not valid JSON ({error}). "
            "Make one with `id3gen train`."
        ) from error
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise InputError(
            f"{source} is not an id3gen model file. Make one with `id3gen train`. "
            "A table in JSON is an array of records, or one record a line."
        )
    version = fields.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"{source} has format version {version}, which is newer than this id3gen reads ({VERSION}). "
            "Upgrade id3gen."
        )
    try:
        return _model(fields, version)
    except (Damaged, msgspec.ValidationError) as error:
        raise InputError(f"{source} is damaged: {error}. Restore it, or train again.") from None


def _model(fields: object, version: object) -> BareModel:
    try:
        msgspec.json.encode(fields)
    except (UnicodeError, RecursionError):
        raise Damaged("it has text that is not valid Unicode, or nests too deeply") from None
    if version == 1:
        model = from_version_1(fields)
    elif version == VERSION:
        document = msgspec.convert(fields, _Document)
        model = BareModel(document.schema, document.tree, document.provenance, document.overrides)
    else:
        raise Damaged("its version is unknown")
    validate(model)
    return model if version == 1 else unsealed(model)
