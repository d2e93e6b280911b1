"""Every option, with its default and help: the command line and the Python API share them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from id3gen.errors import InputError, quoted, unknown
from id3gen.interface import option

ALGORITHMS = ("compact", "id3", "ranked")
OUTPUTS = ("label", "probability", "rule")


def _option(
    default: Any, text: str, metavar: str = "", *, choices: Sequence[str] = (), least: int = 0
) -> Any:
    metavar = metavar or "|".join(choices)
    return field(
        default=default, metadata={"help": text, "metavar": metavar, "choices": choices, "least": least}
    )


@dataclass(frozen=True)
class Options:
    def __post_init__(self) -> None:
        for each in fields(self):
            value, choices = getattr(self, each.name), each.metadata["choices"]
            if each.type == Sequence[str]:
                items = [value] if isinstance(value, str | int | float) else value or ()
                object.__setattr__(self, each.name, tuple(map(str, items)))
            elif value is None and each.default is None:
                continue
            elif choices and value not in choices:
                raise InputError(f"{option(each.name)} is one of {', '.join(choices)}, not {quoted(value)}.")
            elif each.type in (int, int | None):
                least = each.metadata["least"]
                if not hasattr(value, "__index__") or value < least:
                    raise InputError(f"{option(each.name)} needs a whole number, {least} or more.")
                object.__setattr__(self, each.name, int(value))
            elif each.type in (str, str | None):
                object.__setattr__(self, each.name, str(value))

    def changed(self) -> dict[str, Any]:
        return {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) != f.default}


@dataclass(frozen=True)
class FileOptions(Options):
    missing: Sequence[str] = _option((), "Another text that means missing. Repeatable.", "TEXT")
    encoding: str | None = _option(None, "Text encoding, such as gbk or cp1252. Default: UTF-8.", "NAME")
    separator: str | None = _option(None, "One character, `tab` or `space`. Default: detected.", "CHAR")
    no_header: bool = _option(False, "The first row is data; columns are column_1, column_2, ...")
    header: bool = _option(False, "The first row holds the names, even though it looks like data.")
    skip_lines: str | None = _option(None, "Lines of the file to leave out, such as 2,40-42.", "LINES")
    sheet: str | None = _option(None, "The Excel sheet to read.", "NAME")
    decimal: str | None = _option(
        None, "The decimal mark, where 1,234 could be either.", choices=("point", "comma")
    )
    dates: str | None = _option(None, "The order of day, month and year.", choices=("dmy", "mdy", "ymd"))


@dataclass(frozen=True)
class ColumnOptions(Options):
    target: str | None = _option(None, "The column to predict. Default: the last.", "COLUMN")
    ignore: Sequence[str] = _option((), "Columns to leave out. Repeatable, or comma-separated.", "COLUMNS")
    categorical: Sequence[str] = _option((), "Columns to read as categories, and always keep.", "COLUMNS")
    numeric: Sequence[str] = _option((), "Columns to read as numbers, and always keep.", "COLUMNS")
    weight: str | None = _option(None, "A column that says how much each row counts.", "COLUMN")


@dataclass(frozen=True)
class LearnOptions(Options):
    algorithm: str = _option("compact", "How to grow the tree.", choices=ALGORITHMS)
    max_depth: int | None = _option(None, "At most this many tests on a path.", "N")
    max_rules: int | None = _option(None, "The best tree found with at most this many rules.", "N", least=1)
    min_rows: int = _option(1, "At least this many training rows in each rule.", "N", least=1)
    balance: bool = _option(False, "Weigh rows so that every class counts the same.")
    unseen: str = _option("fallback", "What a category never seen does.", choices=("fallback", "abstain"))
    folds: int | None = _option(None, "Folds of the held-out estimate; 0 skips it. Default: 5.", "N")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.folds == 1:
            raise InputError(f"{option('folds')} needs 2 or more, or 0 to skip the estimate.")


@dataclass(frozen=True)
class EngineOptions(Options):
    engine: str = _option("memory", "duckdb counts files that exceed memory.", choices=("memory", "duckdb"))
    fetch_rows: int | None = _option(None, "Finish in memory once this few rows are open; 0 never does.", "N")


@dataclass(frozen=True)
class CodeOptions(Options):
    name: str | None = _option(None, "The prefix of symbols, or the name of the SQL view.", "NAME")
    outputs: Sequence[str] = _option(
        ("label",), "Any of label, probability and rule, comma-separated.", "LIST"
    )
    dialect: str | None = _option(None, "SQL engine. Default: runs on SQLite, DuckDB and PostgreSQL.", "NAME")
    table: str | None = _option(None, "The SQL table. Default: the data file's stem.", "NAME")
    form: str = _option("select", "The SQL statement to write.", choices=("select", "case", "view"))
    main: bool = _option(False, "C: add a program that scores a CSV from standard input.")
    numbers: str = _option("double", "C: the type of number fields.", choices=("double", "float", "int"))

    def __post_init__(self) -> None:
        super().__post_init__()
        asked = {name.strip() for names in self.outputs or ("label",) for name in names.split(",")}
        for name in sorted(asked.difference(OUTPUTS)):
            raise unknown("output", name, OUTPUTS)
        object.__setattr__(self, "outputs", tuple(name for name in OUTPUTS if name in asked))


Group = TypeVar("Group", bound=Options)


def pick(group: type[Group], keywords: Mapping[str, Any]) -> Group:
    return group(
        **{option.name: keywords[option.name] for option in fields(group) if option.name in keywords}
    )


def refuse_unknown(keywords: Mapping[str, Any], *groups: type[Options]) -> None:
    known = [option.name for group in groups for option in fields(group)]
    for name in sorted(set(keywords).difference(known)):
        raise unknown("option", name, known)
