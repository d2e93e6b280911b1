"""What a query's header says of missing values, types and junk."""

from id3gen.targets.header import USUAL_MARKERS
from id3gen.targets.sql.dialect import Dialect
from id3gen.targets.sql.inputs import Level
from id3gen.targets.sql.table import Table

_RAW_TEXT = {Level.MARKERS, Level.FULL}


def _missing_values(inputs: str, ordered: set[Level], categorical: set[Level]) -> list[str]:
    if inputs == "typed":
        sentences = ["Each needs its own type, without NaN. NULL is missing."]
    else:
        sentences = [
            "NULL and empty text are missing, and so is a number that is NaN."
            if ordered
            else "NULL and empty text are missing."
        ]
    if (ordered | categorical) & _RAW_TEXT:
        sentences.append(f"In raw text, so are {USUAL_MARKERS}.")
    sentences.append("A missing value passes only a test that has IS NULL or IS NOT TRUE.")
    if categorical:
        sentences.append("An unseen category equals none of those named.")
    if categorical - _RAW_TEXT:
        sentences.append("Categories must be spelled as in training.")
    return sentences


def _types_and_junk(dialect: Dialect, ordered: set[Level]) -> list[str]:
    sentences = []
    if Level.AS_TRAINED in ordered and dialect.is_portable:
        sentences.append(
            "Numbers and dates need their own types, except in SQLite. The casts around them make the three "
            "engines treat text and NaN alike."
        )
    elif Level.AS_TRAINED in ordered and not dialect.casts.is_loosely_typed:
        sentences.append("Numbers and dates need their own types.")
    if dialect.is_portable and ordered & {Level.AS_TRAINED, Level.MARKERS}:
        sentences.append("Junk raises an error, but in SQLite only with --dialect sqlite.")
    elif ordered - {Level.TYPED, Level.STORED}:
        sentences.append("Junk raises an error.")
    return sentences


def terms(inputs: str, table: Table, dialect: Dialect) -> str:
    ordered = {table.level(column) for column in table.columns if column.cell_kind.ordered}
    categorical = {table.level(column) for column in table.columns if not column.cell_kind.ordered}
    return " ".join([*_missing_values(inputs, ordered, categorical), *_types_and_junk(dialect, ordered)])
