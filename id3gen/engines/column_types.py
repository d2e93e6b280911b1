"""What an engine's name for a column's type means to the reading rules."""

import re

from id3gen.model.columns import SourceType

_POSTGRES_MONEY = 790
_POSTGRES_NAMES = {
    16: "boolean",
    17: "binary",
    20: "int",
    21: "int",
    23: "int",
    25: "varchar",
    700: "float",
    701: "double",
    _POSTGRES_MONEY: "decimal",
    1042: "varchar",
    1043: "varchar",
    1082: "date",
    1083: "time",
    1114: "timestamp",
    1184: "timestamp with time zone",
    1186: "interval",
    1700: "decimal",
}
"""PostgreSQL describes a result by the fixed numbers of its pg_type table."""
_PATTERNS = {
    r".*\]|(struct|map|array)[(<].*|blob|binary": SourceType.COLLECTION,
    r"varchar.*|string.*|char.*": SourceType.TEXT,
    r"boolean": SourceType.BOOLEAN,
    r"[a-z]*int(eger)?": SourceType.INTEGER,
    r"float|real": SourceType.FLOAT32,
    r"double": SourceType.FLOAT64,
    r"decimal.*": SourceType.DECIMAL,
    r"date": SourceType.DATE,
    r"timestamp with time zone": SourceType.ZONED_TIMESTAMP,
    r"timestamp.*": SourceType.TIMESTAMP,
    r"time(_ns|\(\d\))?": SourceType.TIME,
    r"interval( day to second)?": SourceType.DURATION,
}


def source_type(described: object) -> SourceType:
    """Any type that is not known here, such as an enum or a UUID, holds categories."""
    name = _POSTGRES_NAMES.get(described, "") if isinstance(described, int) else str(described).lower()
    for pattern, result in _PATTERNS.items():
        if re.fullmatch(pattern, name):
            return result
    return SourceType.ENUM


def plain_value(described: object) -> str:
    """A pattern for a column's value. PostgreSQL's money is no number until it is cast."""
    return "{}::numeric" if described == _POSTGRES_MONEY else "{}"
