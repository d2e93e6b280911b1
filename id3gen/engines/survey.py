"""A relation's schema, from the same reading rules as a file's, applied to its distinct values."""

from dataclasses import dataclass, replace

import numpy as np

from id3gen.data.infer.headings import Heading
from id3gen.data.infer.identifiers import Span, why_number_is_id
from id3gen.data.infer.kinds import Profile
from id3gen.data.infer.numbers import finite
from id3gen.data.infer.roles import (
    Schema,
    assign_roles,
    case_notes,
    dropped_note,
    left_out_note,
    profile_inputs,
    profile_target,
    weight_scale,
)
from id3gen.data.raw import Tally, column_names, tally_of
from id3gen.engines.relation import Relation
from id3gen.errors import InputError, quoted
from id3gen.learn.tuning import BINS
from id3gen.limits import MAX_CLASSES
from id3gen.model.columns import Column, Kind
from id3gen.options import ColumnOptions, FileOptions
from id3gen.targets.sql.values import on_one_line

MOST_LISTED = 50_000
"""A column with more distinct values is judged by this many, and its numbers come back as quantiles."""


@dataclass
class Survey:
    schema: Schema
    rows: str
    """A subquery of the usable rows: `label`, `w`, `mix` (a hash) and each input as `f0`, `f1`, ..."""
    code_of_text: list[dict[str, int]]
    """For each category input, the code of each text that the engine holds."""


class _Surveyor:
    def __init__(self, relation: Relation) -> None:
        self.relation, self.database, self.flavour = relation, relation.database, relation.flavour
        self.names = column_names(relation.headers)
        self.filters = ["1 = 1"]

    @property
    def source(self) -> str:
        return f"{self.relation.sql} AS t WHERE {' AND '.join(self.filters)}"

    def _tally(self, index: int, pairs: list[tuple[str, int]]) -> Tally:
        relation = self.relation
        tally = tally_of(self.names[index], relation.headers[index], sorted(pairs))
        tally.typed = relation.types[index] in ("number", "float32")
        tally.categorical = relation.types[index] == "text" and not relation.from_file
        return tally

    def tally(self, index: int, limit: int | None) -> Tally:
        # Numbers group faster than their texts.
        typed = self.relation.types[index] in ("number", "float32")
        key = self.relation.values[index] if typed else "1"
        sql = f"SELECT {self.relation.text(index)}, COUNT(*) FROM {self.source} GROUP BY {key}"
        return self._tally(index, self.database.rows(sql + (f" LIMIT {limit}" if limit else "")))

    def tallies(self, indexes: list[int]) -> tuple[dict[int, Tally], set[int]]:
        """Each column's distinct texts, and the columns for which those are only a sample."""
        if not indexes:
            return {}, set()
        relation = self.relation
        keys = (
            relation.text(i) if relation.types[i] in ("text", "date") else relation.values[i] for i in indexes
        )
        (sizes,) = self.database.rows(
            f"SELECT {', '.join(map(self.flavour.distinct.format, keys))} FROM {self.source}"
        )
        small = [index for index, size in zip(indexes, sizes, strict=True) if size <= MOST_LISTED]
        pairs: dict[int, list[tuple[str, int]]] = {index: [] for index in small}
        texts = "".join(f", {relation.text(index)} AS c{index}" for index in small)
        rows = f"(SELECT 1 AS w{texts} FROM {self.source}) AS c"
        for batch in relation.grouped(rows, [], [(f"c{index}", True) for index in small], "COUNT(*)"):
            for place, _, text, count in batch:
                pairs[small[place]].append((text, count))
        tallies = {i: self._tally(i, pairs[i]) if i in pairs else self.tally(i, MOST_LISTED) for i in indexes}
        return tallies, {
            index for index in indexes if index not in pairs and len(tallies[index].counts) == MOST_LISTED
        }

    def value(self, index: int, column: Column) -> str:
        """A category's raw text, a number, or a day number."""
        if not column.kind.ordered:
            return self.relation.text(index)
        value = on_one_line(self.database.speller.read(column, self.relation.values[index]))
        if column.kind is Kind.DATE:
            value = f"CAST({self.flavour.day_number.format(value)} AS {self.flavour.double})"
        return value

    def quantiles(self, index: int, sampled: Profile, rows: int) -> tuple[Profile, Span]:
        """The same bin edges as the learner would choose from all of the values."""
        values = f"SELECT {self.value(index, sampled.column)} AS v FROM {self.source}{self.flavour.fence}"
        counted = f"SELECT v, COUNT(*) AS n FROM ({values}) AS a WHERE v IS NOT NULL GROUP BY v"
        ((present,),) = self.database.rows(f"SELECT COUNT(v) FROM ({values}) AS a")
        rank = "CAST(SUM(n) OVER (ORDER BY v ROWS UNBOUNDED PRECEDING) AS BIGINT) - 1"
        running = f"SELECT v, n, ({rank}) * {BINS} AS r FROM ({counted}) AS b"
        fractions = "MAX(CASE WHEN ABS(v) > 1e16 THEN 0 WHEN v = FLOOR(v) THEN 0 ELSE 1 END)"
        found = self.database.rows(
            f"SELECT MAX(v), SUM(n), COUNT(*), MIN(v), {fractions} "
            f"FROM ({running}) AS c GROUP BY r - r % {present}"
        )
        edges, counts, distinct, lows, fractional = np.array(sorted(found), float).T
        column = replace(sampled.column, whole=sampled.column.kind is Kind.NUMBER and not fractional.any())
        profile = Profile(column, np.empty(0), np.array([rows - present, *counts]), finite(edges), False)
        return profile, Span(lows[0], edges[-1], int(distinct.sum()), present)

    def weights(self, index: int, notes: list[str], rows: int) -> tuple[str, float, int]:
        """The weight of a row, the weight that counts as one row, and the rows that have any."""
        name, weight = self.names[index], self.value(index, Column(self.names[index], Kind.NUMBER))
        weights = f"(SELECT {weight} AS w FROM {self.source}) AS a"
        ((fit, positive, smallest, largest, fractional),) = self.database.rows(
            "SELECT COUNT(*), COUNT(NULLIF(w, 0)), MIN(NULLIF(w, 0)), MAX(w), "
            f"MAX(CASE WHEN w = FLOOR(w) THEN 0 ELSE 1 END) FROM {weights} WHERE w >= 0 AND w < 1e300"
        )
        if fit < rows or not positive:
            raise InputError(
                f"Weights must be numbers, 0 or more and not all 0, but those in {quoted(name)} are not."
            )
        scale, note = weight_scale(name, smallest, largest, not fractional)
        notes += dropped_note(rows - positive, "weight 0") + note
        scaled = f"CEIL({{}} * {scale:.16e})"
        unit = (
            1.0
            if scale == 1
            else float(self.database.rows(f"SELECT SUM({scaled.format('w')}) FROM {weights}")[0][0])
            / positive
        )
        self.filters.append(f"{weight} > 0")
        return scaled.format(weight), unit, positive


def survey(relation: Relation, file: FileOptions, columns: ColumnOptions, *, textbook: bool) -> Survey:
    """The `textbook` algorithms need every distinct value, and read a few whole numbers as codes."""
    surveyor, string, notes = _Surveyor(relation), relation.database.speller.string, list(relation.notes)
    roles = assign_roles(surveyor.names, columns)
    tally = surveyor.tally(roles.target, 10 * MAX_CLASSES)
    if not len(tally.counts):
        raise InputError("The table has column names but no rows.")
    target = profile_target(tally, file, roles)
    if relation.separator and tally.name in target.column.categories:
        raise InputError(
            f"The file repeats its header: {quoted(tally.name)} is also a label. Remove that line."
        )
    notes += case_notes(tally, target) + dropped_note(
        int(target.counts[0]), f"no label in {quoted(tally.name)}"
    )
    label_text, rows = relation.text(roles.target), int(target.counts[1:].sum())
    known = {
        text: code - 1 for text, code in zip(tally.texts, target.code_of_text.tolist(), strict=True) if code
    }
    arms = " ".join(f"WHEN {string(text)} THEN {code}" for text, code in known.items())
    label = f"CASE {label_text} {arms} END"
    surveyor.filters = [f"{label_text} IN ({', '.join(map(string, known))})"]
    weight, unit = "1", None
    if roles.weight is not None:
        weight, unit, rows = surveyor.weights(roles.weight, notes, rows)

    def profiled() -> tuple[dict[int, Profile], list[str]]:
        return profile_inputs(
            tallies,
            roles,
            file,
            separator=relation.separator,
            codes=textbook,
            has_header=relation.has_header,
            sampled=sampled,
        )

    tallies, sampled = surveyor.tallies(roles.inputs)
    profiles, input_notes = profiled()
    if needed := {i for i in sampled & profiles.keys() if textbook or not profiles[i].column.kind.ordered}:
        tallies |= {index: surveyor.tally(index, None) for index in needed}
        sampled -= needed
        profiles, input_notes = profiled()
    for index in sorted(sampled & profiles.keys()):
        profiles[index], span = surveyor.quantiles(index, profiles[index], rows)
        if not profiles[index].column.whole or index in roles.forced:
            continue
        heading = Heading(surveyor.names[index])
        if reason := why_number_is_id(heading, span, leading=roles.is_leading(index)):
            input_notes.append(left_out_note(surveyor.names[index], reason))
            del profiles[index]
    inputs = "".join(
        f", {surveyor.value(index, each.column)} AS f{place}"
        for place, (index, each) in enumerate(profiles.items())
    )
    others = [
        relation.text(i) if relation.types[i] == "text" else relation.values[i]
        for i in range(len(surveyor.names))
        if i != roles.target
    ]
    mix = relation.flavour.hash.format(", ".join(others))
    return Survey(
        Schema(
            relation.name,
            target.column,
            list(profiles.values()),
            rows,
            surveyor.names,
            notes + input_notes,
            unit,
        ),
        f"SELECT {label} AS label, {weight} AS w, {mix} AS mix{inputs} FROM {surveyor.source}",
        [
            {}
            if each.column.kind.ordered
            else dict(zip(tallies[i].texts, each.code_of_text.tolist(), strict=True))
            for i, each in profiles.items()
        ],
    )
