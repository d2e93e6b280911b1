"""Overrides in a training table: how their columns are read, and which rows they take."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from id3gen.data.infer.inputs import InputRules
from id3gen.data.infer.kinds import Profile
from id3gen.data.names import find_column
from id3gen.data.table import Profiled, Table
from id3gen.errors import InputError, did_you_mean, listed, quoted
from id3gen.model.columns import Kind
from id3gen.model.conditions import Among, Region
from id3gen.model.values import Label, Prediction
from id3gen.model.written import WrittenCondition, WrittenOverride, answer_of, region_of

_PART = re.compile("(?:UTC )?(hour|weekday) of (.+)", re.DOTALL | re.IGNORECASE)


class TrainingOverride(NamedTuple):
    name: str
    region: Region
    answer: Prediction


class _Columns:
    """Finds the column that a condition names, and reads it even if the tree may not use it."""

    def __init__(self, table: Table, rules: InputRules, inputs: Sequence[Profiled]) -> None:
        self._table, self._rules = table, rules
        self._known = {each.profile.column.name: each for each in inputs}
        conditions = (each for override in rules.requirements.overrides for each in override.when)
        self._with_lists = {each.column.casefold() for each in conditions if each.lists_values}

    def find(self, condition: WrittenCondition) -> Profiled:
        names, part = self._table.names, _PART.fullmatch(condition.column)
        if not part or condition.column.casefold() in map(str.casefold, names):
            return self._whole(find_column(condition.column, names))
        whole = self._whole(find_column(part[2], names))
        for profile in whole.profile.parts:
            if profile.column.part == part[1].lower():
                return self._known.setdefault(profile.column.name, whole._replace(profile=profile))
        raise InputError(f"Column {quoted(part[2])} has no {part[1].lower()} that rules can use.")

    def _whole(self, position: int) -> Profiled:
        name, rules = self._table.names[position], self._rules
        if position == rules.roles.target:
            raise InputError(f"{quoted(name)} is the column to predict, which a new row does not have.")
        if name not in self._known:
            forced = rules.roles.forced | (
                {position: Kind.CATEGORY} if name.casefold() in self._with_lists else {}
            )
            rules = replace(
                rules,
                roles=replace(rules.roles, forced=forced),
                requirements=replace(rules.requirements, codes=False, keep_all=True),
            )
            (tally,) = self._table.tallies([position])
            verdict = rules.judge(position, tally)
            if tally.whole_column and isinstance(verdict, Profile):
                tally, verdict = rules.judge_whole(position, tally, verdict)
            if not isinstance(verdict, Profile):
                raise InputError(f"Column {quoted(name)} holds {verdict.reason}.")
            self._known[name] = Profiled(position, tally, verdict)
        return self._known[name]


def _columns_of(override: WrittenOverride, columns: _Columns) -> dict[str, Profiled]:
    try:
        return {condition.column: columns.find(condition) for condition in override.when}
    except InputError as error:
        raise override.error(error) from None


def _unseen_notes(
    override: TrainingOverride, profiled: dict[str, Profiled], inputs: Sequence[Profiled]
) -> list[str]:
    """This month's rows may just lack a value, so it is no error."""
    notes = []
    for name, condition in override.region.items():
        categories = profiled[name].profile.column.categories
        if isinstance(condition, Among) and (unseen := sorted(condition.values.difference(categories))):
            # The nearest value of a column that was left out may be another person's id.
            is_input = any(each.profile.column.name == name for each in inputs)
            hint = did_you_mean(unseen[0], categories) if is_input else ""
            notes.append(
                f"The override {quoted(override.name)} lists {listed(unseen)}, which no row has in "
                f"{quoted(name)}.{hint}"
            )
    return notes


def take_overrides(
    table: Table,
    rules: InputRules,
    inputs: Sequence[Profiled],
    target: Profiled,
    labels: tuple[Label, ...],
    notes: list[str],
) -> tuple[list[TrainingOverride], list[Profiled]]:
    """Also tells the table which rows they take. Gives the columns that they test too."""
    written = rules.requirements.overrides
    if not written:
        return [], []
    finder, overrides = _Columns(table, rules, inputs), []
    tested: dict[str, Profiled] = {}
    number_column = target.profile.column if target.profile.column.kind.ordered else None
    for each in written:
        found = _columns_of(each, finder)
        region = region_of(each, {name: column.profile.column for name, column in found.items()})
        answer = answer_of(each, target.tally.name, labels, number_column)
        overrides.append(TrainingOverride(each.name, region, answer))
        tested |= {
            column.profile.column.name: column
            for column in found.values()
            if column.profile.column.name in region
        }
        notes += _unseen_notes(overrides[-1], tested, inputs)
    if not table.set_overrides([override.region for override in overrides], tested):
        raise InputError("The overrides leave no row for the tree to learn from.")
    return overrides, list(tested.values())
