"""Every option, with its default and help: the command line and the Python API share them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any, ClassVar, NamedTuple, TypeVar

from id3gen.errors import InputError, quoted, unknown
from id3gen.interface import option

ALGORITHMS = ("compact", "id3", "ranked")
OUTPUTS = ("label", "probability", "rule", "risk", "probabilities", "reason")
LABEL_MOVERS = frozenset({"balance", "cost"})
"""The options that choose labels otherwise than by the highest probability."""
CLASS_OPTIONS = LABEL_MOVERS | {"positive"}


class Declaration(NamedTuple):
    help: str
    metavar: str
    choices: Sequence[str]
    least: int
    heading: str
    """Where `--help` lists the option, if not under its group's heading."""


def _option(
    default: Any,
    text: str,
    metavar: str = "",
    *,
    choices: Sequence[str] = (),
    least: int = 0,
    heading: str = "",
) -> Any:
    declared = Declaration(text, metavar or "|".join(choices), choices, least, heading)
    return field(default=default, metadata={"declaration": declared})


def declaration(declared: Field[Any]) -> Declaration:
    result: Declaration = declared.metadata["declaration"]
    return result


def value_type(declared: Field[Any]) -> type:
    """bool, int, float, str or, for an option that can be repeated, tuple."""
    types: dict[object, type] = {bool: bool, int: int, int | None: int, float: float, Sequence[str]: tuple}
    return types.get(declared.type, str)


def as_texts(value: object) -> tuple[str, ...]:
    if value is None:
        return ()
    if isinstance(value, Iterable) and not isinstance(value, str):
        return tuple(map(str, value))
    return (str(value),)


def above_zero(value: object, subject: str) -> float:
    if not isinstance(value, Real) or isinstance(value, bool) or not 0 < float(value) < math.inf:
        raise InputError(f"{subject} needs to be a number above 0, not {value!r}.")
    return float(value)


def _checked(declared: Field[Any], value: object) -> object:
    """The value in the option's own type."""
    kind = value_type(declared)
    choices = declaration(declared).choices
    least = declaration(declared).least
    if kind is tuple:
        return as_texts(value)
    if value is None and declared.default is None:
        return None
    if kind is bool:
        if value not in (True, False):
            raise InputError(f"{option(declared.name)} is True or False, not {value!r}.")
        return bool(value)
    if kind is int:
        if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
            raise InputError(f"{option(declared.name)} needs a whole number, {least} or more.")
        return int(value)
    if kind is float:
        return above_zero(value, option(declared.name))
    if choices and value not in choices:
        raise InputError(f"{option(declared.name)} is one of {', '.join(choices)}, not {quoted(value)}.")
    return str(value)


@dataclass(frozen=True)
class Options:
    HEADING: ClassVar[str]
    """Where `--help` lists the group."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            object.__setattr__(self, declared.name, _checked(declared, getattr(self, declared.name)))

    def changed(self) -> dict[str, Any]:
        """The options that do not have their defaults."""
        values = vars(self)
        return {each.name: values[each.name] for each in fields(self) if values[each.name] != each.default}

    def for_a_header(self) -> dict[str, Any]:
        """As `changed`, but a file is named without its folders, so that the text is the same everywhere."""
        files = {each.name for each in fields(self) if declaration(each).metavar == "FILE"}
        return {
            name: PurePath(value).name if name in files else value for name, value in self.changed().items()
        }


@dataclass(frozen=True)
class FileOptions(Options):
    HEADING = "Reading"

    missing: Sequence[str] = _option((), "Another text that means missing. Repeatable.", "TEXT")
    encoding: str | None = _option(None, "Text encoding, such as gbk or cp1252. Default: UTF-8.", "NAME")
    separator: str | None = _option(None, "One character, `tab` or `space`. Default: detected.", "CHAR")
    no_header: bool = _option(False, "The first row is data; columns are column_1, column_2, ...")
    header: bool = _option(False, "The first row holds the names, even though it looks like data.")
    skip_lines: str | None = _option(None, "Lines of the file to leave out, such as 2,40-42.", "LINES")
    keep_lines: str | None = _option(
        None, "Lines that are data, though they look like headers or totals.", "LINES"
    )
    sheet: str | None = _option(None, "The Excel sheet to read.", "NAME")
    decimal: str | None = _option(
        None, "The decimal mark, where 1,234 could be either.", choices=("point", "comma")
    )
    dates: str | None = _option(None, "The order of day, month and year.", choices=("dmy", "mdy", "ymd"))
    durations: str | None = _option(None, "What a duration such as 26:15 means.", choices=("h:mm", "m:ss"))


@dataclass(frozen=True)
class ColumnOptions(Options):
    HEADING = "Columns"

    target: str | None = _option(None, "The column to predict. Default: the last.", "COLUMN")
    ignore: Sequence[str] = _option((), "Columns to leave out. Repeatable, or comma-separated.", "COLUMNS")
    categorical: Sequence[str] = _option((), "Columns to read as categories, and always keep.", "COLUMNS")
    numeric: Sequence[str] = _option((), "Columns to read as numbers, and always keep.", "COLUMNS")
    weight: str | None = _option(None, "A column that says how much each row matters.", "COLUMN")
    count: str | None = _option(None, "A column that says how many rows each row stands for.", "COLUMN")
    group: str | None = _option(None, "Hold out whole groups, such as customers, by this column.", "COLUMN")
    time: str | None = _option(None, "Hold out the latest rows, by this column.", "COLUMN")


@dataclass(frozen=True)
class LearnOptions(Options):
    HEADING = "Learning"

    algorithm: str = _option("compact", "How to grow the tree.", choices=ALGORITHMS)
    max_depth: int | None = _option(None, "At most this many tests on a path.", "N")
    max_rules: int | None = _option(None, "The best tree found with at most this many rules.", "N", least=1)
    min_rows: int = _option(1, "At least this many training rows in each rule.", "N", least=1)
    balance: bool = _option(False, "Choose labels as if every class were equally common.")
    positive: str | None = _option(None, "The class that risk is about. Default: the rarer of two.", "CLASS")
    cost: float = _option(1.0, "A missed positive costs this many false alarms.", "N")
    increasing: Sequence[str] = _option(
        (), "Columns in which the risk, or the number, may only rise.", "COLUMNS"
    )
    decreasing: Sequence[str] = _option(
        (), "Columns in which the risk, or the number, may only fall.", "COLUMNS"
    )
    exact: bool = _option(False, "The smallest tree found that reproduces every row.")
    unseen: str = _option("fallback", "What a category never seen does.", choices=("fallback", "abstain"))
    folds: int | None = _option(None, "Folds of the held-out estimate; 0 skips it. Default: 5.", "N")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.folds == 1:
            raise InputError(f"{option('folds')} needs 2 or more, or 0 to skip the estimate.")
        if self.exact and self.algorithm != "compact":
            raise InputError(f"{option('exact')} cannot be used with {option('algorithm', self.algorithm)}.")


@dataclass(frozen=True)
class EngineOptions(Options):
    HEADING = "Large data"

    engine: str = _option("memory", "duckdb counts files that exceed memory.", choices=("memory", "duckdb"))
    fetch_rows: int | None = _option(None, "Finish in memory once this few rows are open; 0 never does.", "N")


@dataclass(frozen=True)
class CodeOptions(Options):
    HEADING = "Code"

    name: str | None = _option(None, "The prefix of symbols, or the name of the SQL view.", "NAME")
    outputs: Sequence[str] = _option(("label",), f"Any of {', '.join(OUTPUTS)}, comma-separated.", "LIST")
    inputs: str = _option("auto", "How much cleaning the code does.", choices=("auto", "typed", "text"))
    banner: str | None = _option(None, "A text file, such as a licence, to put first as a comment.", "FILE")
    template: str | None = _option(None, "Your own Jinja template, in place of --lang.", "FILE")
    dialect: str | None = _option(
        None, "The engine. Default: runs on SQLite, DuckDB and PostgreSQL.", "NAME", heading="SQL"
    )
    table: str | None = _option(None, "The table. Default: the data file's stem.", "NAME", heading="SQL")
    rename: Sequence[str] = _option(
        (), "A column's other name in the table. Repeatable.", "OLD=NEW", heading="SQL"
    )
    form: str = _option(
        "select",
        "The SQL statement to write; for C, table.",
        choices=("select", "case", "view", "dbt", "table"),
    )
    main: bool = _option(False, "Add a program that scores a CSV from standard input.", heading="C")
    numbers: str = _option(
        "double",
        "The type of number fields.",
        choices=("double", "float", "int", "int16", "int8"),
        heading="C",
    )

    def __post_init__(self) -> None:
        if isinstance(self.rename, Mapping):
            object.__setattr__(self, "rename", [f"{old}={new}" for old, new in self.rename.items()])
        super().__post_init__()
        asked = {name.strip() for names in self.outputs or ("label",) for name in names.split(",")}
        for name in sorted(asked.difference(OUTPUTS)):
            raise unknown("output", name, OUTPUTS)
        object.__setattr__(self, "outputs", tuple(name for name in OUTPUTS if name in asked))


Group = TypeVar("Group", bound=Options)
TRAINING_OPTIONS = (FileOptions, ColumnOptions, LearnOptions, EngineOptions)


def keywords_for(keywords: Mapping[str, object], *groups: type[Options]) -> dict[str, Any]:
    """Those of the keywords that belong to the groups."""
    names = (declared.name for group in groups for declared in fields(group))
    return {name: keywords[name] for name in names if name in keywords}


def options_from(group: type[Group], keywords: Mapping[str, object]) -> Group:
    return group(**keywords_for(keywords, group))
