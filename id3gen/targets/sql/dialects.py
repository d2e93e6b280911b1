"""Each SQL engine as a record. `dialect.py` says what the fields mean."""

from id3gen.errors import unknown
from id3gen.model.times import WEEKDAYS
from id3gen.targets.sql import quoting
from id3gen.targets.sql.dialect import Casts, Cleaning, ConstantRows, Dialect, Times

_ISO_DAY = "[0-9]{{4}}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])($|[ t])"
_INFINITIES = (
    "WHEN {text} IN ('inf', '+inf', 'infinity', '+infinity') THEN {infinity}",
    "WHEN {text} IN ('-inf', '-infinity') THEN -{infinity}",
)
_TRIM_ONLY_SPACES = "TRIM({}, ' ')"
_LTRIM_SIGN = "LTRIM({}, '+-')"
_UNLESS_MISSING = "WHEN {text}\n    NOT IN {markers}\n    THEN "
JUNK_FAILS = _UNLESS_MISSING + "{fail}"
_DROP_AND_CREATE = "DROP VIEW IF EXISTS {0};\nCREATE VIEW {0} AS"
_ROWS_IN_FROM = ConstantRows("WITH {name} AS (SELECT * FROM (VALUES", closing=") AS v ({columns}))")
_GUARD_IN_ITS_TEST = "WHEN CASE WHEN {junk}\nTHEN {fail} END = 0 THEN NULL"
"""For an engine in which the failure, as a result, would not fit the type of the others."""
_ONLY_BY_TRIMMING = "LTRIM({text}, {characters}) = ''"
_YEAR_FROM_MARCH = (
    "(CAST(SUBSTR({day}, 1, 4) AS INTEGER) - CASE WHEN SUBSTR({day}, 6, 2) < '03' THEN 1 ELSE 0 END)"
)
# The three share no arithmetic on dates, and no function that finds a character.
_PORTABLE_TIMES = Times(
    # Only SQLite casts a date to its year, and only its DATE moves a day by an offset.
    add_days=(
        "CAST(CASE WHEN CAST('2001-02-03' AS DATE) = '2001-02-03' THEN DATE({day}) + {days}\n"
        "    ELSE DATE({day} || CASE {days}\n"
        "        WHEN 1 THEN ' 23:00-01:00' WHEN -1 THEN ' 00:00+01:00' ELSE '' END) END AS TEXT)"
    ),
    # Sakamoto's method: the leap days, a digit for the month, and the day.
    day_count=(
        f"CAST(FLOOR({_YEAR_FROM_MARCH} * 1.25)\n"
        f"    - FLOOR({_YEAR_FROM_MARCH} / 100.0)\n"
        f"    + FLOOR({_YEAR_FROM_MARCH} / 400.0) AS INTEGER)\n"
        "    + CAST(SUBSTR('621462403513', CAST(SUBSTR({day}, 6, 2) AS INTEGER), 1) AS INTEGER)\n"
        "    + CAST(SUBSTR({day}, 9, 2) AS INTEGER)"
    ),
    position="((LENGTH({text}) - LENGTH(LTRIM({text}, {others})) + 1) % (LENGTH({text}) + 1))",
    has_only=_ONLY_BY_TRIMMING,
)

PORTABLE = Dialect(
    title="SQLite, DuckDB and PostgreSQL",
    casts=Casts(
        double="CAST({} AS FLOAT8)",
        day="DATE({})",
        nan="'NaN'",
        guard=_GUARD_IN_ITS_TEST,
        reads_boolean_words=True,
        is_loosely_typed=True,
    ),
    cleaning=Cleaning(
        # SQLite reads `12 kg` as 12 and `NA` as 0, and the three share no pattern matching but LIKE.
        number=(
            "WHEN SUBSTR(LTRIM({text}, '+-.'), 1, 1) BETWEEN '0' AND '9'\n"
            "    AND {text} NOT LIKE '%.%.%' AND {text} NOT LIKE '%e'\n"
            "    AND RTRIM(LTRIM(SUBSTR({text}, 2), '.0123456789'), '0123456789')\n"
            "        IN ('', 'e', 'e+', 'e-') THEN CAST({value} AS DOUBLE PRECISION)",
            *_INFINITIES,
            JUNK_FAILS,
        ),
        is_date=(
            "{text} LIKE '____-__-__%' AND RTRIM(SUBSTR({text}, 1, 10), '-0123456789') = ''\n"
            "    AND SUBSTR({text}, 6, 2) BETWEEN '01' AND '12'\n"
            "    AND SUBSTR({text}, 9, 2) BETWEEN '01' AND '31'"
        ),
        is_text=None,
        binding="subquery",
        has_scalar_subqueries=True,
        dates_are_not_iso="CAST(DATE('2001-02-03') AS TEXT) <> '2001-02-03'",
        unsigned=_LTRIM_SIGN,
        shares_text=True,
    ),
    times=_PORTABLE_TIMES,
    # The cast raises in two of the engines. In SQLite it gives 0, and ABS then overflows.
    fail="ABS(CAST({message} || {text} AS INTEGER) - 9223372036854775807 - 1)",
    trim=_TRIM_ONLY_SPACES,
    create_view=_DROP_AND_CREATE,
    max_nesting=8,
    is_portable=True,
)

# https://www.sqlite.org/datatype3.html: comparing with a cast converts only text that is wholly a number.
# https://www.sqlite.org/quirks.html: an unknown "name" becomes a string, but t."name" is an error.
_SQLITE = Dialect(
    title="SQLite",
    casts=Casts(
        double="CAST({} AS REAL)",
        double_or_null="IIF(SIGN({0}) IS NULL, NULL, CAST({0} AS REAL))",
        day="DATE({})",
        # Only text that is no number exceeds infinity.
        junk_number="{0} > CAST(1e999 AS REAL) AND {0} NOT IN ('', 'NaN', 'nan')",
        junk_date="DATE({0}) IS NOT SUBSTR({0}, 1, 10) AND {0} <> ''",
        # A column without a declared type would not.
        coerces_literals=False,
        reads_boolean_words=True,
        is_loosely_typed=True,
    ),
    cleaning=Cleaning(
        number=(
            "WHEN {value} = CAST({value} AS NUMERIC) THEN CAST({value} AS REAL)",
            *_INFINITIES,
            JUNK_FAILS,
        ),
        is_date="DATE(SUBSTR({text}, 1, 10), '+0 days') = SUBSTR({text}, 1, 10)",
        is_text="TYPEOF({value}) = 'text'",
        binding="subquery",
        has_scalar_subqueries=True,
        unsigned=_LTRIM_SIGN,
    ),
    times=Times(
        add_days="DATE({day}, ({days}) || ' days')",
        day_count="STRFTIME('%w', {day}) + 6",
        has_only=_ONLY_BY_TRIMMING,
    ),
    # RAISE works only in a trigger, but the error for a bad JSON path quotes the path.
    fail="JSON_EXTRACT('{{}}', {message} || {text})",
    exact="{} COLLATE BINARY",
    string=quoting.with_function("CHAR"),
    booleans=("0", "1"),
    create_view=_DROP_AND_CREATE,
    max_nesting=8,
    keeps_header_padding=True,
)

# https://duckdb.org/docs/stable/sql/data_types/numeric: NaN equals itself and exceeds every number.
_DUCKDB = Dialect(
    title="DuckDB",
    casts=Casts(
        double="{}::DOUBLE",
        double_or_null="TRY_CAST({} AS DOUBLE)",
        day="{}::DATE",
        nan="'NaN'",
        misreads_timestamp_text=True,
        word="{}::TEXT",
        reads_boolean_words=True,
    ),
    cleaning=Cleaning(
        number=("WHEN TRY_CAST({value} AS DOUBLE) <> 'NaN' THEN TRY_CAST({value} AS DOUBLE)", JUNK_FAILS),
        is_date=f"REGEXP_MATCHES({{text}}, '^{_ISO_DAY}')",
        is_text="TYPEOF({value}) = 'VARCHAR'",
        binding="struct",
        has_scalar_subqueries=True,
        code_text="IF(TYPEOF({0}) LIKE 'DECIMAL%', TRY_CAST({0} AS DOUBLE)::TEXT, {0}::TEXT)",
        matches="REGEXP_MATCHES({text}, {pattern})",
    ),
    times=Times(
        add_days="STRFTIME({day}::DATE + {days}, '%Y-%m-%d')",
        day_count="ISODOW({day}::DATE) - 1",
        hour="HOUR({}::TIMESTAMP)",
        weekday="DAYNAME({}::DATE)",
        interval="{}::TEXT::INTERVAL",
    ),
    fail="ERROR({message} || {text})",
    trim=_TRIM_ONLY_SPACES,
    exact='{} COLLATE "C"',
    string=quoting.with_function("CHR"),
)

# https://www.postgresql.org/docs/current/sql-syntax-lexical.html: names are cut at 63 bytes.
_POSTGRES = Dialect(
    title="PostgreSQL",
    casts=Casts(
        double="{}::float8",
        day="{}::date",
        nan="'NaN'",
        guard=_GUARD_IN_ITS_TEST,
        word="{}::text",
        reads_boolean_words=True,
    ),
    cleaning=Cleaning(
        number=(
            "WHEN pg_typeof({value}) = ANY ('{{int2,int4,int8,float4,float8,numeric}}'::regtype[])\n"
            "    THEN NULLIF({value}::float8, 'NaN')",
            _UNLESS_MISSING + "{value}::float8",
        ),
        is_date=f"{{text}} ~ '^{_ISO_DAY}'",
        is_text="pg_typeof({value}) = ANY ('{{text,varchar,bpchar}}'::regtype[])",
        has_scalar_subqueries=True,
        # OFFSET stops the planner from copying the cleaning into every test, which JIT then compiles.
        lateral=("CROSS JOIN LATERAL (SELECT", "OFFSET 0)"),
        # JSON has ISO dates under any DateStyle.
        date_text="(TO_JSONB({}) #>> '{{}}')",
        code_text=(
            "CASE WHEN pg_typeof({0}) = 'numeric'::regtype THEN TRIM_SCALE({0}::text::numeric)::text "
            "ELSE {0}::text END"
        ),
        matches="{text} ~ {pattern}",
    ),
    times=Times(
        add_days="TO_CHAR({day}::date + {days}, 'YYYY-MM-DD')",
        day_count="EXTRACT(ISODOW FROM {day}::date)::int - 1",
        hour="EXTRACT(HOUR FROM {}::timestamp)",
        weekday="TO_CHAR({}::date, 'FMDay')",
        interval="{}::interval",
        position="STRPOS({text}, {mark})",
    ),
    fail="({message} || {text})::int",
    exact='{} COLLATE "C"',
    string=quoting.postgres_string,
    names_ignore_case=False,
    name_bytes=63,
)

# https://dev.mysql.com/doc/refman/8.4/en/type-conversion.html: junk text converts to 0, and an ENUM to its
# index. Numbers and dates have the binary character set, and text has another.
# MariaDB has no LATERAL; JSON_TABLE is the one lateral form that both have.
_MYSQL = Dialect(
    title="MySQL 8 and MariaDB 10.6 or later",
    casts=Casts(
        double="{} + 0e0",
        day="DATE({})",
        junk_number="CHARSET({0}) <> 'binary'",
        junk_date="DATE({0}) IS NULL",
        # As a result, the failure would change the type of the CASE.
        guard="WHEN IF({junk},\n{fail}, FALSE) THEN NULL",
        misreads_timestamp_text=True,
        reads_number_text=False,
        word="CONVERT({} USING utf8mb4)",
        ignores_case=True,
    ),
    cleaning=Cleaning(
        number=(
            "WHEN CHARSET({value}) = 'binary' THEN {value} + 0e0",
            "WHEN {text} REGEXP '^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]+)?$'\n    THEN {text} + 0e0",
            *_INFINITIES,
            JUNK_FAILS,
        ),
        is_date=f"{{text}} REGEXP '^{_ISO_DAY}'",
        is_text="CHARSET({value}) <> 'binary'",
        binding="json",
        code_text=(
            "CONVERT(CASE WHEN CHARSET({0}) <> 'binary' THEN {0} WHEN {0} + 0 LIKE '%.%' THEN {0} + 0e0 "
            "ELSE {0} + 0 END USING utf8mb4)"
        ),
        matches="{text} REGEXP {pattern}",
    ),
    times=Times(
        add_days="DATE_FORMAT(DATE({day}) + INTERVAL {days} DAY, '%Y-%m-%d')",
        day_count="WEEKDAY({day})",
        hour="HOUR(TIMESTAMP({}))",
        # DAYNAME follows lc_time_names.
        weekday=f"ELT(WEEKDAY({{}}) + 1, {', '.join(map(repr, WEEKDAYS))})",
        integer="CAST({} AS SIGNED)",
    ),
    # Only a stored program can raise, but the error for an overflow quotes its expression.
    fail="EXP(1000 + LENGTH(CONCAT({message}, {text})))",
    text="CONVERT({} USING utf8mb4)",
    boolean_text="IF(CHARSET({0}) = 'binary', {0} + 0, {0})",
    exact="CAST({} AS BINARY)",
    string=quoting.mysql_string,
    name=quoting.doubling("`"),
    in_one_case=quoting.mysql_results,
    concat=("CONCAT(", ", ", ")"),
    constant_rows=ConstantRows("WITH {name} ({columns}) AS (", "SELECT {}", " UNION ALL"),
)

# https://spark.apache.org/docs/latest/sql-ref-datatypes.html: NaN equals itself.
# Its casts also accept Java's spellings, such as `5d`, and give NULL for junk unless ANSI mode is on.
_SPARK = Dialect(
    title="Spark SQL",
    casts=Casts(
        double="DOUBLE({})",
        double_or_null="TRY_CAST({} AS DOUBLE)",
        day="DATE({})",
        nan="DOUBLE('NaN')",
        junk_number="TRY_CAST({0} AS DOUBLE) IS NULL AND {0} IS NOT NULL",
        junk_date="TRY_CAST({0} AS DATE) IS NULL AND {0} IS NOT NULL",
        misreads_timestamp_text=True,
        reads_boolean_words=True,
    ),
    cleaning=Cleaning(
        number=(
            "WHEN TRY_CAST({value} AS DOUBLE) <> DOUBLE('NaN')\n"
            "    AND (TYPEOF({value}) <> 'string' OR {text} NOT RLIKE '[0-9.][df]|x')\n"
            "    THEN TRY_CAST({value} AS DOUBLE)",
            JUNK_FAILS,
        ),
        is_date=f"{{text}} RLIKE '^{_ISO_DAY}'",
        is_text="TYPEOF({value}) = 'string'",
        code_text="IF(TYPEOF({0}) LIKE 'decimal%', REGEXP_REPLACE(STRING({0}), '[.]0+$', ''), STRING({0}))",
        matches="{text} RLIKE {pattern}",
        date_text=(
            "IF(TYPEOF({0}) = 'timestamp', "
            "DATE_FORMAT(TIMESTAMP({0}), 'yyyy-MM-dd HH:mm:ssxxx'), STRING({0}))"
        ),
    ),
    times=Times(
        add_days="STRING(DATE_ADD(DATE({day}), {days}))",
        day_count="WEEKDAY(DATE({day}))",
        hour="HOUR(CAST({} AS TIMESTAMP_NTZ))",
        weekday="DATE_FORMAT(DATE({}), 'EEEE')",
        # An interval prints as INTERVAL '-1 02:03:04' DAY TO SECOND.
        duration_text=(
            "REGEXP_REPLACE(STRING({}), '^INTERVAL .(-?)([0-9]+) ([0-9:.]+). DAY TO SECOND$', '$1$2d$1$3')"
        ),
    ),
    fail="RAISE_ERROR({message} || {text})",
    text="CAST({} AS STRING)",
    string=quoting.spark_string,
    name=quoting.spark_name,
)

# https://learn.microsoft.com/sql/t-sql/language-elements/case-transact-sql: CASE nests 10 deep, and IIF is
# a CASE. `=` ignores trailing spaces under every collation, so both sides get a final dot.
# Empty text casts to 0, or to the year 1900.
_KEEPS_ITS_ZERO = "CAST(COALESCE(NULLIF({0}, {0}), '01') AS NVARCHAR(9)) = '01'"
"""The literal takes the column's type. SQL_VARIANT_PROPERTY would refuse NVARCHAR(MAX)."""
_SQL_SERVER = Dialect(
    title="SQL Server 2017 or later",
    casts=Casts(
        double="CAST(IIF(LEN({0}) > 0, {0}, NULL) AS FLOAT)",
        day="CAST(IIF(LEN({0}) > 0, {0}, NULL) AS DATE)",
        guard=_GUARD_IN_ITS_TEST,
        # CHAR(n) pads its values.
        word="RTRIM({})",
        ignores_case=True,
    ),
    cleaning=Cleaning(
        number=(_UNLESS_MISSING + "CAST({value} AS FLOAT)",),
        is_date="{text} LIKE '[0-9][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]%'",
        is_text=_KEEPS_ITS_ZERO.format("{value}"),
        lateral=("CROSS APPLY (SELECT", ")"),
        date_text="CONVERT(NVARCHAR(MAX), {}, 126)",
        code_text=(
            f"IIF({_KEEPS_ITS_ZERO}, CAST({{0}} AS NVARCHAR(MAX)), "
            "FORMAT(TRY_CAST({0} AS FLOAT), '0.###############', 'en-US'))"
        ),
    ),
    times=Times(
        add_days="CONVERT(NVARCHAR(10), DATEADD(DAY, {days}, CAST({day} AS DATE)), 23)",
        day_count="DATEDIFF(DAY, CAST('0001-01-01' AS DATE), CAST({day} AS DATE))",
        hour="DATEPART(HOUR, CAST(IIF(LEN({0}) > 0, {0}, NULL) AS DATETIME2))",
        weekday="FORMAT(CAST(IIF(LEN({0}) > 0, {0}, NULL) AS DATE), 'dddd', 'en-US')",
        position="CHARINDEX({mark}, {text})",
        has_only="{text} NOT LIKE '%[^' + {characters} + ']%'",
        length="LEN({})",
    ),
    fail="CAST({message} + {text} AS INT)",
    text="CAST({} AS NVARCHAR(MAX))",
    boolean_text="RTRIM({})",
    exact="({} + N'.') COLLATE Latin1_General_100_BIN2",
    exact_suffix=".",
    string=quoting.with_function("NCHAR", " + ", "N"),
    name=quoting.doubling("]", "["),
    booleans=("CAST(0 AS BIT)", "CAST(1 AS BIT)"),
    has_is_not_true=False,
    concat=("", " + ", ""),
    create_view="CREATE OR ALTER VIEW {0} AS",
    constant_rows=_ROWS_IN_FROM,
    max_nesting=7,
)

# https://github.com/google/zetasql/blob/master/docs/lexical.md: '' is no escape, and "x" is a string.
_BIGQUERY = Dialect(
    title="BigQuery",
    casts=Casts(
        double="CAST({} AS FLOAT64)",
        double_or_null="SAFE_CAST({} AS FLOAT64)",
        number_is_missing="IFNULL(IS_NAN({}), TRUE)",
        coerces_literals=False,
    ),
    cleaning=Cleaning(
        number=(_UNLESS_MISSING + "CAST({value} AS FLOAT64)",),
        is_date=f"REGEXP_CONTAINS({{text}}, '^{_ISO_DAY}')",
        is_text="TYPEOF({value}) = 'STRING'",
        lateral=("CROSS JOIN UNNEST([STRUCT(", ")])"),
        matches="REGEXP_CONTAINS({text}, {pattern})",
    ),
    times=Times(
        add_days="CAST(DATE_ADD(CAST({day} AS DATE), INTERVAL {days} DAY) AS STRING)",
        day_count="EXTRACT(DAYOFWEEK FROM CAST({day} AS DATE)) + 5",
        hour="EXTRACT(HOUR FROM CAST({} AS DATETIME))",
        weekday="FORMAT_DATE('%A', CAST({} AS DATE))",
        time_needs_seconds=True,
        position="STRPOS({text}, {mark})",
        integer="CAST({} AS INT64)",
        remainder="MOD({}, {})",
    ),
    fail="ERROR({message} || {text})",
    text="CAST({} AS STRING)",
    trim=_TRIM_ONLY_SPACES,
    string=quoting.backslash_string,
    name=quoting.bigquery_name,
    constant_rows=ConstantRows(
        "WITH {name} AS (SELECT * FROM UNNEST([", closing="]))", named_first_row="STRUCT({})"
    ),
    barred_from_names='!"$()*,./;?@[\\]^`{}~',
)

# https://docs.snowflake.com/sql-reference/identifiers-syntax: unquoted names are stored in capitals.
# https://docs.snowflake.com/sql-reference/collation: an empty specification removes a column's collation.
_SNOWFLAKE = Dialect(
    title="Snowflake",
    casts=Casts(double="{}::DOUBLE", day="{}::DATE", nan="'NaN'::DOUBLE", guard=_GUARD_IN_ITS_TEST),
    cleaning=Cleaning(
        number=(_UNLESS_MISSING + "CAST({value} AS DOUBLE)",),
        is_date=f"REGEXP_INSTR({{text}}, '^{_ISO_DAY}') = 1",
        is_text="IS_VARCHAR(TO_VARIANT({value}))",
        lateral=("INNER JOIN LATERAL (SELECT", ")"),
        # A plain cast follows the session's output format.
        date_text=(
            "CASE WHEN IS_VARCHAR(TO_VARIANT({0})) THEN {0}::TEXT "
            "WHEN TYPEOF(TO_VARIANT({0})) IN ('TIMESTAMP_TZ', 'TIMESTAMP_LTZ') "
            "THEN TO_CHAR({0}::TIMESTAMP_TZ, 'YYYY-MM-DD HH24:MI:SSTZH:TZM') "
            "ELSE TO_CHAR({0}::TIMESTAMP_NTZ, 'YYYY-MM-DD HH24:MI:SS') END"
        ),
        matches="REGEXP_INSTR({text}, {pattern}) = 1",
    ),
    times=Times(
        add_days="TO_CHAR(DATEADD(DAY, {days}, {day}::DATE), 'YYYY-MM-DD')",
        day_count="DAYOFWEEKISO({day}::DATE) - 1",
        hour="HOUR({}::TIMESTAMP_NTZ)",
        position="CHARINDEX({mark}, {text})",
    ),
    fail="TO_NUMBER({message} || {text})",
    exact="COLLATE({}, '')",
    string=quoting.backslash_string,
    name=quoting.snowflake_name,
    has_is_not_true=False,
    create_view="CREATE OR REPLACE VIEW {0} COPY GRANTS AS",
    constant_rows=_ROWS_IN_FROM,
)

DIALECTS = {
    "sqlite": _SQLITE,
    "duckdb": _DUCKDB,
    "postgres": _POSTGRES,
    "mysql": _MYSQL,
    "spark": _SPARK,
    "sqlserver": _SQL_SERVER,
    "bigquery": _BIGQUERY,
    "snowflake": _SNOWFLAKE,
}
_OTHER_NAMES = {"postgresql": "postgres", "mariadb": "mysql", "mssql": "sqlserver"}


def dialect_key(name: str) -> str:
    key = _OTHER_NAMES.get(name.lower(), name.lower())
    if key not in DIALECTS:
        raise unknown("dialect", name, DIALECTS)
    return key


def dialect_named(name: str | None) -> Dialect:
    return PORTABLE if name is None else DIALECTS[dialect_key(name)]
