"""A generated formula, filled down beside the rows and worked out by LibreOffice."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from datetime import date

from id3gen.lower.category_texts import is_printed_number
from id3gen.model.bare import BareModel
from id3gen.model.columns import Column, Kind
from id3gen.scratch import scratch_folder
from id3gen.targets.spreadsheet.cells import FIRST_DAY, logical_categories
from id3gen.targets.spreadsheet.formula import headings
from id3gen.targets.spreadsheet.text import rounded_down
from id3gen.verification.job import Broken, Job, NotRun, Outcomes
from id3gen.verification.programs import find_program, outcomes_from_text, run_program
from id3gen.verification.rows import Rows
from id3gen.verification.runners.workbook import write_workbook
from id3gen.verification.typed_rows import typed_data, typed_probes

_NEARNESS = 1e-13
"""A sheet takes numbers that agree in about 14 digits for equal, so probes stay this far from a threshold."""
_SMALLEST, _LARGEST = 1e-300, 1e300
_MOST_ROWS = 2**20 - 1
_AS_CSV = "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,true,true,false"
"""Commas, quotes, UTF-8 and US English, with whole values and not those that the cells show."""


def _thresholds(model: BareModel) -> dict[str, set[float]]:
    result: dict[str, set[float]] = {name: set() for name in model.schema.column}
    for node in model.tree.nodes:
        if node.split and isinstance(node.split.threshold, float):
            result[node.split.column].add(node.split.threshold)
    for override in model.overrides:
        for clause in override.when:
            result[clause.column] |= {
                each for each in (clause.above, clause.at_most) if isinstance(each, float)
            }
    return result


def _within_precision(number: float, thresholds: set[float]) -> float:
    """A number on the same side of the thresholds that a sheet can hold, and can tell from them."""
    if number:
        number = math.copysign(min(max(abs(number), _SMALLEST), _LARGEST), number)
    for bound in thresholds:
        if not math.isclose(number, bound, rel_tol=_NEARNESS):
            continue
        is_itself = number == bound == rounded_down(bound)
        if not is_itself:
            return bound + abs(bound) * (_NEARNESS if number > bound else -_NEARNESS)
    return number


def _is_before_the_first_day(column: Column, cell: object) -> bool:
    return isinstance(cell, date) and cell.toordinal() < FIRST_DAY.toordinal()


def _probes(job: Job) -> Rows:
    thresholds = _thresholds(job.model)

    def held(column: Column, cell: object) -> object:
        is_number = column.kind is Kind.NUMBER
        return (
            _within_precision(cell, thresholds[column.name])
            if is_number and isinstance(cell, float)
            else cell
        )

    return typed_probes(job).without(_is_before_the_first_day).converted(held)


def _in_a_sheet(column: Column, cells: Sequence[object]) -> list[object]:
    """The cells as a sheet holds them after opening a text file."""
    if column.number_format.is_percentage:
        return [cell / 100 if isinstance(cell, float) else cell for cell in cells]
    converted: dict[object, object] = {}
    for value, categories in logical_categories(column).items():
        if len(categories) == 1:
            converted[categories[0]] = value
    if column.holds_codes:
        codes = {cell for cell in cells if isinstance(cell, str)}
        converted |= {code: float(code) for code in codes if is_printed_number(code)}
    return [converted.get(cell, cell) for cell in cells]


def _table(job: Job, rows: Rows) -> list[list[object]]:
    columns: list[list[object]] = []
    for name in headings(job.model.schema):
        if column := job.model.schema.cells.get(name):
            columns.append([column.header or name, *_in_a_sheet(column, rows.columns[name].each())])
        else:
            columns.append([name, *[None] * len(rows)])
    return [[column[place] for column in columns] for place in range(1 + len(rows))]


def calculated(office: str, table: list[list[object]], formulas: Sequence[str]) -> list[list[str]]:
    """What the formulas show beside each row under the headings."""
    with scratch_folder() as folder:
        write_workbook(folder / "rows.xlsx", table, formulas)
        # A profile of its own keeps it apart from a running LibreOffice, and from the user's settings.
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        run_program([office, profile, "--headless", "--convert-to", _AS_CSV, "rows.xlsx"], folder=folder)
        try:
            printed = (folder / "rows.csv").read_bytes().decode()
        except FileNotFoundError:
            raise Broken("LibreOffice could not open the workbook; is Calc installed?") from None
    _, *lines = csv.reader(io.StringIO(printed, newline=""))
    return [cells[len(table[0]) :] for cells in lines]


def run(job: Job) -> Iterator[Outcomes]:
    office = find_program("soffice", "LibreOffice Calc")
    formulas = job.code("spreadsheet").strip().split("\t")
    rows = _probes(job) + typed_data(job)
    if len(rows) > _MOST_ROWS:
        raise NotRun(f"a sheet holds only {_MOST_ROWS:,} rows")
    answers = calculated(office, _table(job, rows), formulas)
    if job.options.outputs[0] == "label" and any(isinstance(each, bool) for each in job.model.schema.labels):
        words = {"1": "true", "0": "false", "TRUE": "true", "FALSE": "false"}
        answers = [[words.get(label, label), *others] for label, *others in answers]
    yield outcomes_from_text(job, rows, answers)
