"""The real names and types of a table's columns, for SQL that is written for that table."""

from id3gen.engines.column_types import plain_value, source_type
from id3gen.engines.connections import connect
from id3gen.model.columns import SourceType
from id3gen.targets import StoredColumn

# The codes of https://dev.mysql.com/doc/dev/mysql-server/latest/field__types_8h.html.
_MYSQL_TYPES = {
    **dict.fromkeys((1, 2, 3, 8, 9), SourceType.INTEGER),  # TINYINT to BIGINT
    **dict.fromkeys((13, 16), SourceType.INTEGER),  # YEAR and BIT, which compare as integers
    **dict.fromkeys((0, 246), SourceType.DECIMAL),
    4: SourceType.FLOAT32,
    5: SourceType.FLOAT64,
    **dict.fromkeys((10, 14), SourceType.DATE),
    11: SourceType.TIME,
    **dict.fromkeys((7, 12), SourceType.TIMESTAMP),  # TIMESTAMP and DATETIME
}


def _stored(engine: str, name: str, described: object) -> StoredColumn:
    if engine == "sqlite":
        return StoredColumn(name, None)
    if engine == "mysql":
        assert isinstance(described, int)
        return StoredColumn(name, _MYSQL_TYPES.get(described, SourceType.TEXT))
    kind = source_type(described)
    return StoredColumn(name, kind, "{}::integer" if kind is SourceType.BOOLEAN else plain_value(described))


def stored_columns(url: str, table: str) -> list[StoredColumn]:
    """It reads no rows."""
    with connect(url) as database:
        described = database.columns_of(database.table(table))
        return [_stored(database.engine.name, *column) for column in described]
