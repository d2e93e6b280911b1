"""SQL engines as records. In a pattern, {value} is a column and {text} is its trimmed, lower-case text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from id3gen.errors import unknown
from id3gen.targets.sql import quoting

_ISO_DAY = "[0-9]{{4}}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])($|[ t])"
_INFINITIES = (
    "WHEN {text} IN ('inf', '+inf', 'infinity', '+infinity') THEN {infinity}",
    "WHEN {text} IN ('-inf', '-infinity') THEN -{infinity}",
)
_TRIM_ONLY_SPACES = "TRIM({}, ' ')"
_LTRIM_SIGN = "LTRIM({}, '+-')"
_UNLESS_MISSING = "WHEN {text}\n    NOT IN {markers}\n    THEN "
JUNK_FAILS = _UNLESS_MISSING + "{fail}"


@dataclass(frozen=True)
class Dialect:
    title: str
    number: tuple[str, ...]
    """The WHEN arms that read a column as a double. Falling through them all is missing."""
    is_date: str
    """Whether {text} starts with an ISO day."""
    is_text: str | None
    """Whether {value} has a text type."""
    binding: Literal["subquery", "lateral", "struct", "json"] = "lateral"
    """How cleaned inputs get names without joining the columns of the result."""
    lateral: tuple[str, str] = ("CROSS JOIN LATERAL (SELECT", ")")
    text: str = "CAST({} AS TEXT)"
    ordered_text: str = ""
    """The text of a number or date, where `text` would not give the plain or ISO form."""
    trim: str = "TRIM({})"
    """Takes off spaces, and no other white space."""
    matches: str | None = None
    """Whether {text} fits the regular expression {pattern}, where the engine has those."""
    unsigned: str = "REPLACE(REPLACE({}, '-', ''), '+', '')"
    utc_day: str | None = None
    """A WHEN arm that gives the ISO day in UTC if {value} has a time zone, whatever the session's is."""
    exact: str = "{}"
    """Text that compares byte for byte, whatever its collation."""
    exact_suffix: str = ""
    string: Callable[[str], str] = quoting.standard_string
    name: Callable[[str], str] = quoting.doubling('"')
    booleans: tuple[str, str] = ("FALSE", "TRUE")
    in_one_case: Callable[[Sequence[str]], list[str]] = list
    """Makes literals fit to be the results of one CASE."""
    concat: tuple[str, str, str] = ("", " || ", "")
    junk_is_missing: bool = False
    """Whether `number` gives NULL for junk, since the engine cannot be made to raise."""
    fail: str | None = None
    """Raises {message}, where the engine can."""
    max_nesting: int = 40
    names_ignore_case: bool = True
    name_bytes: int | None = None
    """Longer names are silently cut to this."""
    barred_from_names: str = ""
    """Characters that the name of an output column cannot hold, even in quotes."""
    keeps_header_padding: bool = False
    shares_text: bool = False
    """Cast each column to text once, in a step of its own."""
    is_portable: bool = False
    """Several engines run it, so it must keep the row order in each, and fail in any other."""


PORTABLE = Dialect(
    title="SQLite, DuckDB and PostgreSQL",
    # SQLite reads `12 kg` as 12 and `NA` as 0, and the three share no pattern matching but LIKE.
    number=(
        "WHEN SUBSTR(LTRIM({text}, '+-.'), 1, 1) BETWEEN '0' AND '9'\n"
        "    AND {text} NOT LIKE '%.%.%' AND {text} NOT LIKE '%e'\n"
        "    AND RTRIM(LTRIM(SUBSTR({text}, 2), '.0123456789'), '0123456789')\n"
        "        IN ('', 'e', 'e+', 'e-') THEN CAST({value} AS DOUBLE PRECISION)",
        *_INFINITIES,
    ),
    is_date=(
        "{text} LIKE '____-__-__%' AND RTRIM(SUBSTR({text}, 1, 10), '-0123456789') = ''\n"
        "    AND SUBSTR({text}, 6, 2) BETWEEN '01' AND '12' AND SUBSTR({text}, 9, 2) BETWEEN '01' AND '31'"
    ),
    is_text=None,
    binding="subquery",
    max_nesting=8,
    junk_is_missing=True,
    trim=_TRIM_ONLY_SPACES,
    unsigned=_LTRIM_SIGN,
    # Only a zoned type prints as it casts, and SQLite has none. The offset is what follows the seconds.
    utc_day=(
        "WHEN {text} LIKE '____-__-__ __:__:__%' AND {text} = CAST(CAST({text} AS TIMESTAMPTZ) AS TEXT)\n"
        "    THEN SUBSTR(CAST(CAST(SUBSTR({text}, 1, 19) AS TIMESTAMP)\n"
        "        - CAST(LTRIM(LTRIM(SUBSTR({text}, 20), '.0123456789'), "
        "'+') || ':00' AS INTERVAL) AS TEXT), 1, 10)"
    ),
    shares_text=True,
    is_portable=True,
)

DIALECTS = {
    # https://www.sqlite.org/datatype3.html: comparing with a cast converts only text that is wholly a number.
    # https://www.sqlite.org/quirks.html: an unknown "name" becomes a string, but t."name" is an error.
    "sqlite": Dialect(
        title="SQLite",
        number=("WHEN {value} = CAST({value} AS NUMERIC) THEN CAST({value} AS REAL)", *_INFINITIES),
        is_date="DATE(SUBSTR({text}, 1, 10), '+0 days') = SUBSTR({text}, 1, 10)",
        is_text="TYPEOF({value}) = 'text'",
        binding="subquery",
        exact="{} COLLATE BINARY",
        string=quoting.with_function("CHAR"),
        max_nesting=8,
        junk_is_missing=True,
        unsigned=_LTRIM_SIGN,
        booleans=("0", "1"),
        keeps_header_padding=True,
    ),
    # https://duckdb.org/docs/stable/sql/data_types/numeric: NaN equals itself and exceeds every number.
    "duckdb": Dialect(
        title="DuckDB",
        number=("WHEN TRY_CAST({value} AS DOUBLE) <> 'NaN' THEN TRY_CAST({value} AS DOUBLE)", JUNK_FAILS),
        is_date=f"REGEXP_MATCHES({{text}}, '^{_ISO_DAY}')",
        is_text="TYPEOF({value}) = 'VARCHAR'",
        binding="struct",
        trim=_TRIM_ONLY_SPACES,
        matches="REGEXP_MATCHES({text}, {pattern})",
        utc_day=(
            "WHEN TYPEOF({value}) = 'TIMESTAMP WITH TIME ZONE'\n"
            "    THEN STRFTIME(CAST({value} AS TIMESTAMPTZ) AT TIME ZONE 'UTC', '%Y-%m-%d')"
        ),
        exact='{} COLLATE "C"',
        string=quoting.with_function("CHR"),
        fail="ERROR({message})",
    ),
    # https://www.postgresql.org/docs/current/sql-syntax-lexical.html: names are cut at 63 bytes.
    "postgres": Dialect(
        title="PostgreSQL",
        number=(
            "WHEN pg_typeof({value}) = ANY ('{{int2,int4,int8,float4,float8,numeric}}'::regtype[])\n"
            "    THEN NULLIF({value}::float8, 'NaN')",
            _UNLESS_MISSING + "{value}::float8",
        ),
        is_date=f"{{text}} ~ '^{_ISO_DAY}'",
        is_text="pg_typeof({value}) = ANY ('{{text,varchar,bpchar}}'::regtype[])",
        # OFFSET stops the planner from copying the cleaning into every test, which JIT then compiles.
        lateral=("CROSS JOIN LATERAL (SELECT", "OFFSET 0)"),
        exact='{} COLLATE "C"',
        matches="{text} ~ {pattern}",
        utc_day=(
            "WHEN pg_typeof({value}) = 'timestamptz'::regtype\n"
            "    THEN TO_CHAR({value}::timestamptz AT TIME ZONE 'UTC', 'YYYY-MM-DD')"
        ),
        string=quoting.postgres_string,
        fail="({message} || ' ' || {text})::int::text",
        names_ignore_case=False,
        name_bytes=63,
    ),
    # https://dev.mysql.com/doc/refman/8.4/en/type-conversion.html: junk text converts to 0.
    # MariaDB has no LATERAL; JSON_TABLE is the one lateral form that both have.
    "mysql": Dialect(
        title="MySQL 8 and MariaDB 10.6 or later",
        number=(
            "WHEN CHARSET({value}) = 'binary' THEN {value} + 0e0",
            "WHEN {text} REGEXP '^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]+)?$'\n    THEN {value} + 0e0",
            *_INFINITIES,
        ),
        is_date=f"{{text}} REGEXP '^{_ISO_DAY}'",
        is_text="CHARSET({value}) <> 'binary'",
        binding="json",
        text="CONVERT({} USING utf8mb4)",
        exact="CAST({} AS BINARY)",
        matches="{text} REGEXP {pattern}",
        junk_is_missing=True,
        in_one_case=quoting.mysql_results,
        string=quoting.mysql_string,
        name=quoting.doubling("`"),
        concat=("CONCAT(", ", ", ")"),
    ),
    # https://spark.apache.org/docs/latest/sql-ref-datatypes.html: NaN equals itself.
    # Its casts also accept Java's spellings, such as `5d`.
    "spark": Dialect(
        title="Spark SQL",
        number=(
            "WHEN TRY_CAST({value} AS DOUBLE) <> DOUBLE('NaN')\n"
            "    AND (TYPEOF({value}) <> 'string' OR {text} NOT RLIKE '[0-9.][df]|x')\n"
            "    THEN TRY_CAST({value} AS DOUBLE)",
            JUNK_FAILS,
        ),
        is_date=f"{{text}} RLIKE '^{_ISO_DAY}'",
        is_text="TYPEOF({value}) = 'string'",
        text="CAST({} AS STRING)",
        matches="{text} RLIKE {pattern}",
        utc_day=(
            "WHEN TYPEOF({value}) = 'timestamp'\n"
            "    THEN STRING(DATE_FROM_UNIX_DATE(INT(FLOOR(UNIX_SECONDS(TIMESTAMP({value})) / 86400))))"
        ),
        string=quoting.spark_string,
        name=quoting.spark_name,
        fail="RAISE_ERROR({message})",
    ),
    # https://learn.microsoft.com/sql/t-sql/language-elements/case-transact-sql: CASE nests 10 deep.
    # `=` ignores trailing spaces under every collation, so both sides get a final dot.
    "sqlserver": Dialect(
        title="SQL Server 2017 or later",
        number=(_UNLESS_MISSING + "CAST({value} AS FLOAT)",),
        is_date="{text} LIKE '[0-9][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]%'",
        is_text="CAST(SQL_VARIANT_PROPERTY({value}, 'BaseType') AS sysname) LIKE '%char'",
        lateral=("CROSS APPLY (SELECT", ")"),
        text="CAST({} AS NVARCHAR(MAX))",
        ordered_text="CONVERT(NVARCHAR(MAX), {}, 126)",
        exact="({} + N'.') COLLATE Latin1_General_100_BIN2",
        exact_suffix=".",
        string=quoting.with_function("NCHAR", " + ", "N"),
        name=quoting.doubling("]", "["),
        booleans=("CAST(0 AS BIT)", "CAST(1 AS BIT)"),
        concat=("", " + ", ""),
        max_nesting=7,
    ),
    # https://github.com/google/zetasql/blob/master/docs/lexical.md: '' is no escape, and "x" is a string.
    "bigquery": Dialect(
        title="BigQuery",
        number=(_UNLESS_MISSING + "CAST({value} AS FLOAT64)",),
        is_date=f"REGEXP_CONTAINS({{text}}, '^{_ISO_DAY}')",
        is_text="TYPEOF({value}) = 'STRING'",
        lateral=("CROSS JOIN UNNEST([STRUCT(", ")])"),
        text="CAST({} AS STRING)",
        string=quoting.backslash_string,
        name=quoting.bigquery_name,
        barred_from_names='!"$()*,./;?@[\\]^`{}~',
        trim=_TRIM_ONLY_SPACES,
        matches="REGEXP_CONTAINS({text}, {pattern})",
        fail="ERROR({message})",
    ),
    # https://docs.snowflake.com/sql-reference/identifiers-syntax: unquoted names are stored in capitals.
    "snowflake": Dialect(
        title="Snowflake",
        number=(_UNLESS_MISSING + "CAST({value} AS DOUBLE)",),
        is_date=f"REGEXP_INSTR({{text}}, '^{_ISO_DAY}') = 1",
        is_text="IS_VARCHAR(TO_VARIANT({value}))",
        lateral=(", LATERAL (SELECT", ")"),
        string=quoting.backslash_string,
        name=quoting.snowflake_name,
        matches="REGEXP_INSTR({text}, {pattern}) = 1",
    ),
}
_OTHER_NAMES = {"postgresql": "postgres", "mariadb": "mysql", "mssql": "sqlserver"}


def dialect_key(name: str) -> str:
    key = _OTHER_NAMES.get(name.lower(), name.lower())
    if key not in DIALECTS:
        raise unknown("dialect", name, DIALECTS)
    return key


def dialect_named(name: str | None) -> Dialect:
    return PORTABLE if name is None else DIALECTS[dialect_key(name)]
