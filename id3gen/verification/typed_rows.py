"""Rows for code that takes typed values, and that cleans only the texts of categories."""

from id3gen.errors import InputError
from id3gen.lower.category_texts import CategoryTexts, category_texts
from id3gen.model.columns import Column, Kind
from id3gen.verification.job import Job
from id3gen.verification.rows import Rows
from id3gen.verification.spellings import typed_cell


def _typed(column: Column, cell: object) -> object:
    value = typed_cell(column, cell)
    if column.kind is not Kind.BOOLEAN or value is None:
        return value
    if value not in column.categories:
        raise InputError("A typed boolean has no third value.")
    return column.is_true(value)


def _is_taken(column: Column, texts: CategoryTexts, cell: str) -> bool:
    text, value = cell.strip(" ") if texts.trims else cell, column.read(cell)
    if value is None or value in column.categories:
        return text in texts.listed([None if value is None else str(value)])
    return True


def _for_typed_code(job: Job, rows: Rows, *, are_probes: bool) -> Rows:
    texts = {
        column.name: category_texts(column, job.options.inputs)
        for column in job.model.schema.cells.values()
        if column.cell_kind is Kind.CATEGORY and not column.holds_codes
    }

    def given(column: Column, cell: object) -> object:
        is_text = column.name in texts and isinstance(cell, str)
        if is_text and (not are_probes or _is_taken(column, texts[column.name], str(cell))):
            return cell
        return _typed(column, cell)

    return rows.converted(given)


def typed_probes(job: Job) -> Rows:
    """A text that the code need not take gives way to the category that it stands for."""
    return _for_typed_code(job, job.probes, are_probes=True).without_repeats()


def typed_data(job: Job) -> Rows:
    """The user's categories stay as they stand."""
    return _for_typed_code(job, job.data, are_probes=False)


def typed_rows(job: Job) -> Rows:
    return typed_probes(job) + typed_data(job)
