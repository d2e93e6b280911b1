"""The JSON model file: writing it, and reading it back with every field checked."""

import json
import math
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.limits import MAX_CLASSES, MAX_MODEL_BYTES, MAX_NODES
from id3gen.model.columns import ISO_FORMAT, Column, Kind, parse_date
from id3gen.model.tree import ABOVE, AT_MOST, HeldOut, Node, Split, Tree
from id3gen.text import json_text

FORMAT = "id3gen-model"
VERSION = 1
_DATE_FORMAT = re.compile(r"[YyMD][-/., ]{1,2}[MD][-/., ]{1,2}[YyMD]")
_REQUIRED = object()


def dumps(tree: Tree) -> str:
    """One column or node a line, so that a changed model gives a readable diff."""
    head = {
        "format": FORMAT,
        "version": VERSION,
        "name": tree.name,
        "algorithm": tree.algorithm,
        "unseen": "abstain" if tree.abstain else "fallback",
        "target": tree.target,
        "labels": tree.labels,
        "table_columns": tree.table_columns,
        "options": tree.options,
        "gains": dict(tree.gains),
        "held_out": asdict(tree.held_out) if tree.held_out else None,
    }
    entries = [f'"{key}": {json_text(value)}' for key, value in head.items()]
    for key, items in (
        ("columns", map(_column_fields, tree.columns)),
        ("nodes", map(_node_fields, tree.nodes)),
    ):
        entries.append(f'"{key}": [' + ",".join(f"\n    {json_text(item)}" for item in items) + "\n  ]")
    text = "{\n  " + ",\n  ".join(entries) + "\n}\n"
    if len(text.encode()) > MAX_MODEL_BYTES:
        raise InputError(
            f"The model is over the limit of {MAX_MODEL_BYTES >> 20} MB. Use {option('max_rules')}."
        )
    return text


def _column_fields(column: Column) -> dict[str, Any]:
    defaults = asdict(Column("", column.kind))
    always = ("name", "kind", "missing")
    return {key: value for key, value in asdict(column).items() if key in always or value != defaults[key]}


def _node_fields(node: Node) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if split := node.split:
        fields["column"] = split.column
        if split.threshold is not None:
            fields["threshold"] = split.threshold
        fields |= {"branches": split.groups, "missing": split.missing, "fallback": split.fallback}
    return fields | {
        "label": node.label,
        "rows": node.rows,
        "correct": node.correct,
        "probability": node.probability,
    }


def load(path: Path) -> Tree:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_MODEL_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(content) > MAX_MODEL_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_MODEL_BYTES >> 20} MB for a model file.")
    return loads(content, str(path))


def loads(content: str | bytes, source: str = "The text") -> Tree:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{source} is damaged, or is not a model file: it is not valid JSON ({error})."
        ) from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{source} is not an id3gen model file. Make one with `id3gen train`.")
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise InputError(
            f"{source} has format version {version}, which is newer than this id3gen reads ({VERSION}). "
            "Upgrade id3gen."
        )
    try:
        _check(_get(document, "version", int) == VERSION, "its version is unknown")
        return _tree(document)
    except _Damaged as error:
        raise InputError(f"{source} is damaged: {error}. Restore it, or train again.") from None


class _Damaged(Exception):
    pass


def _check(holds: object, problem: str) -> None:
    if not holds:
        raise _Damaged(problem)


def _typed(value: Any, kind: type, what: str) -> Any:
    if kind is float and type(value) is int and abs(value) < 2**1023:
        value = float(value)
    _check(type(value) is kind, f"{what} is absent or of the wrong type")
    if kind is float:
        _check(math.isfinite(value), f"{what} is not a finite number")
    if kind is str and not value.isascii():
        _check(not re.search("[\ud800-\udfff]", value), f"{what} is not valid Unicode")
    return value


def _get(fields: Any, key: str, kind: type, default: Any = _REQUIRED) -> Any:
    return _typed(_typed(fields, dict, "an entry").get(key, default), kind, quoted(key))


def _texts(value: Any, what: str) -> tuple[str, ...]:
    return tuple(_typed(item, str, f"an item of {what}") for item in _typed(value, list, what))


def _distinct(texts: tuple[str, ...], what: str) -> tuple[str, ...]:
    _check(len(set(texts)) == len(texts), f"{what} has a repeated entry")
    return texts


def _tree(document: dict[str, Any]) -> Tree:
    labels = _distinct(_texts(document.get("labels"), "'labels'"), "'labels'")
    _check(len(labels) <= MAX_CLASSES and all(labels), f"a label is empty, or there are over {MAX_CLASSES:,}")
    columns = tuple(map(_column, _get(document, "columns", list)))
    _distinct(tuple(column.name for column in columns), "'columns'")
    entries = _get(document, "nodes", list)
    _check(len(entries) <= MAX_NODES, f"it is over the limit of {MAX_NODES:,} nodes")
    keys = {c.name: (c.kind, {AT_MOST, ABOVE} if c.kind.ordered else set(c.categories)) for c in columns}
    nodes = []
    waiting = 1
    for entry in entries:
        _check(waiting, "there are nodes that no branch leads to")
        node = _node(entry, keys)
        _check(node.label in labels, f"a node has the unknown label {quoted(node.label)}")
        nodes.append(node)
        waiting += len(node.split.groups) - 1 if node.split else -1
    _check(not waiting, "a branch leads to no node")
    unseen = _get(document, "unseen", str)
    _check(unseen in ("fallback", "abstain"), "'unseen' is neither fallback nor abstain")
    gains = _get(document, "gains", dict)
    return Tree(
        name=_get(document, "name", str),
        target=_get(document, "target", str),
        labels=labels,
        columns=columns,
        nodes=tuple(nodes),
        abstain=unseen == "abstain",
        algorithm=_get(document, "algorithm", str),
        table_columns=_texts(document.get("table_columns"), "'table_columns'"),
        options={
            _typed(key, str, "an option"): _option(value)
            for key, value in _get(document, "options", dict).items()
        },
        gains=tuple((_typed(name, str, "a name"), _get(gains, name, float)) for name in gains),
        held_out=None if document.get("held_out") is None else _held_out(document["held_out"]),
    )


def _option(value: Any) -> Any:
    if isinstance(value, list):
        return _texts(value, "an option")
    return value if isinstance(value, int) else _typed(value, str, "an option")


def _held_out(fields: Any) -> HeldOut:
    return HeldOut(**{key: _get(fields, key, kind) for key, kind in HeldOut.__annotations__.items()})


def _column(fields: Any) -> Column:
    name = _get(fields, "name", str)
    kind = _get(fields, "kind", str)
    _check(name and kind in list(Kind), f"column {quoted(name)} has no name or an unknown kind")
    spellings = _get(fields, "spellings", dict, {})
    pairs = [_texts(pair, "'replacements'") for pair in _get(fields, "replacements", list, [])]
    shortening = all(
        len(pair) == 2 and pair[0] and len(pair[1].encode()) <= len(pair[0].encode()) for pair in pairs
    )
    _check(shortening, "a replacement is not a text and a shorter one")
    column = Column(
        name=name,
        kind=Kind(kind),
        header=_get(fields, "header", str, ""),
        missing=_texts(fields.get("missing"), "'missing'"),
        categories=_distinct(_texts(fields.get("categories", []), "'categories'"), "'categories'"),
        spellings={_typed(text, str, "a spelling"): _get(spellings, text, str) for text in spellings},
        replacements=tuple((old, new) for old, new in pairs),
        date_formats=_texts(fields.get("date_formats", []), "'date_formats'"),
        whole=_get(fields, "whole", bool, False),
        fits_float=_get(fields, "fits_float", bool, True),
    )
    where = f"column {quoted(name)}"
    _check("" in column.missing, f"{where} does not count empty text as missing")
    _check(set(column.spellings.values()) <= set(column.categories), f"{where} respells an unknown category")
    _check(column.kind is not Kind.BOOLEAN or len(column.categories) == 2, f"{where} needs two words")
    _check(not (column.kind.ordered and column.categories), f"{where} cannot have categories")
    _check(
        all(column.read(each) == each for each in column.categories), f"{where} misreads its own categories"
    )
    for date_format in column.date_formats:
        complete = _DATE_FORMAT.fullmatch(date_format) and set("YMD") <= set(date_format.upper())
        _check(complete, f"{where} has an unknown date format")
    return column


def _node(fields: Any, keys: dict[str, tuple[Kind, set[str]]]) -> Node:
    node = Node(
        label=_get(fields, "label", str),
        rows=_get(fields, "rows", int),
        correct=_get(fields, "correct", int),
        probability=_get(fields, "probability", float),
        split=_split(fields, keys) if "column" in fields else None,
    )
    _check(
        0 <= node.correct <= node.rows < 2**63 and 0 <= node.probability <= 1,
        "a node's counts are impossible",
    )
    return node


def _split(fields: Any, keys: dict[str, tuple[Kind, set[str]]]) -> Split:
    name = _get(fields, "column", str)
    _check(name in keys, f"a split uses the unknown column {quoted(name)}")
    kind, known = keys[name]
    where = f"a split on {quoted(name)}"
    groups = tuple(_texts(group, "'branches'") for group in _get(fields, "branches", list))
    taken = _distinct(tuple(key for group in groups for key in group), where)
    _check(known.issuperset(taken), f"{where} has a branch for an unknown value")
    missing, fallback = _get(fields, "missing", int), _get(fields, "fallback", int)
    _check(0 <= missing < len(groups) and 0 <= fallback < len(groups), f"{where} points to no branch")
    _check(
        all(group or branch == missing for branch, group in enumerate(groups)), f"{where} has an empty branch"
    )
    threshold = None
    if "threshold" in fields or (kind.ordered and ABOVE in taken):
        _check(kind.ordered, f"{where} cannot have a threshold")
        threshold = _get(fields, "threshold", float if kind is Kind.NUMBER else str)
        _check(
            kind is Kind.NUMBER or parse_date(threshold, ISO_FORMAT) == threshold, f"{where} has a bad date"
        )
    return Split(name, groups, missing, fallback, threshold)
