"""Model files of format version 1, which every release must open. Do not change what these records accept.

Version 1 has no class weights, and does not say what its columns' sources held. Its labels are text.
"""

from datetime import date
from typing import Literal

import msgspec
from msgspec import Struct

from id3gen.errors import quoted
from id3gen.model.bare import BareModel
from id3gen.model.columns import Column, Kind
from id3gen.model.edits import Edit
from id3gen.model.formats import DateFormat, NumberFormat
from id3gen.model.provenance import HeldOut, OptionValue, Provenance
from id3gen.model.schema import Schema
from id3gen.model.stored import Count, Finite, Share
from id3gen.model.tree import Classification, Evidence, Node, Split, Tree
from id3gen.model.validation import Damaged


class _Column(Struct):
    name: str
    kind: Kind
    missing: tuple[str, ...]
    header: str = ""
    categories: tuple[str, ...] = ()
    spellings: dict[str, str] = {}
    replacements: tuple[Edit, ...] = ()
    date_formats: tuple[str, ...] = ()
    whole: bool = False
    fits_float: bool = True


class _Node(Struct):
    label: str
    rows: Count
    correct: Count
    probability: Share
    column: str | None = None
    threshold: Finite | date | None = None
    branches: tuple[tuple[str, ...], ...] = ()
    missing: int = -1
    fallback: int = -1


class _Document(Struct):
    name: str
    algorithm: str
    unseen: Literal["fallback", "abstain"]
    target: str
    labels: tuple[str, ...]
    table_columns: tuple[str, ...]
    options: dict[str, OptionValue]
    gains: dict[str, Finite]
    columns: tuple[_Column, ...]
    nodes: tuple[_Node, ...]
    held_out: HeldOut | None = None


def from_version_1(fields: object) -> BareModel:
    old = msgspec.convert(fields, _Document)
    columns = tuple(map(_column, old.columns))
    return BareModel(
        Schema(old.name, old.target, old.labels, old.table_columns, columns, _positive(old)),
        Tree(abstains=old.unseen == "abstain", nodes=tuple(map(_node, old.nodes))),
        Provenance(old.algorithm, old.options, old.gains, old.held_out),
    )


def _positive(old: _Document) -> str | None:
    """The rarer of two classes. Balanced probabilities are not frequencies, so they give no risk."""
    if len(old.labels) != 2 or not old.nodes or old.options.get("balance"):
        return None
    return old.labels[1] if old.nodes[0].label == old.labels[0] else old.labels[0]


def _node(old: _Node) -> Node:
    split = None
    if old.column is not None:
        split = Split(old.column, old.branches, old.missing, old.fallback, old.threshold)
    value = Classification(old.label, old.probability)
    return Node(split=split, value=value, evidence=Evidence(old.rows, old.correct))


def _column(old: _Column) -> Column:
    # Version 1 listed each padded form of a text. Spaces around a cell no longer count.
    spellings = {text.strip(" "): category for text, category in old.spellings.items()}
    return Column(
        name=old.name,
        kind=old.kind,
        header=old.header,
        missing=tuple(dict.fromkeys(text.strip(" ") for text in old.missing)),
        categories=old.categories,
        spellings={text: category for text, category in spellings.items() if text != category},
        number_format=_number_format(old.replacements) if old.kind is Kind.NUMBER else NumberFormat(),
        date_format=_date_format(old) if old.kind is Kind.DATE else DateFormat(),
        whole=old.whole,
        fits_float=old.fits_float,
    )


def _lookalikes(replacements: tuple[Edit, ...]) -> dict[str, str]:
    return {old: new for old, new in replacements if new and len(old) == 1 and not " " <= old <= "~"}


def _number_format(replacements: tuple[Edit, ...]) -> NumberFormat:
    """Version 1 stored the replacements that made a number plain. Each part of a format had its own."""
    lookalikes = _lookalikes(replacements)
    fields: dict[str, object] = {"lookalikes": lookalikes}
    thousands = []
    for old, new in replacements:
        if (old, new) in (("(", "-"), (")", "")):
            fields["brackets"] = True
        elif (old, new) == (",", "."):
            fields["decimal"] = ","
        elif new:
            if old not in lookalikes:
                raise Damaged(f"it has the unknown replacement {quoted(old)}")
        elif old == "’":
            lookalikes[old] = "'"
            thousands.append("'")
        elif old in (".", ",", " ", "'"):
            thousands.append(old)
        else:
            fields["currency" if old in ("$", "€", "£", "¥", "₹") else "unit"] = old.strip(" ")
    if "." in thousands:
        fields["decimal"] = ","
    return msgspec.convert(fields | {"thousands": list(dict.fromkeys(thousands))}, NumberFormat)


def _date_format(old: _Column) -> DateFormat:
    """Each month's name had a replacement, by its number."""
    names = {name.lower() for name, _ in old.replacements if len(name) > 1}
    return DateFormat(old.date_formats, tuple(sorted(names)), _lookalikes(old.replacements))
