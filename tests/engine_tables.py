"""Putting a frame's rows into an engine."""

import os
from contextlib import contextmanager

import polars as pl
from conftest import database, module, url_of

from id3gen.data.sources.frames import duration_texts

TYPES = {
    pl.Float64: "DOUBLE PRECISION",
    pl.Float32: "REAL",
    pl.Int64: "BIGINT",
    pl.Date: "DATE",
    pl.Datetime("us"): "TIMESTAMP",
    pl.Duration("us"): "INTERVAL",
    pl.String: "TEXT",
    pl.Boolean: "BOOLEAN",
}
SPARK_TYPES = {"TEXT": "STRING", "DOUBLE PRECISION": "DOUBLE", "INTERVAL": "INTERVAL DAY TO SECOND"}
TABLE = f'id3gen "test" 表 {os.getpid()}'
QUOTED_TABLE = '"' + TABLE.replace('"', '""') + '"'


@contextmanager
def stored(engine, frame, tmp_path):
    """The arguments of `train` for the frame's rows in an engine."""
    columns = ", ".join(
        '"{}" {}'.format(name.replace('"', '""'), TYPES[kind]) for name, kind in frame.schema.items()
    )
    if engine == "spark":
        with database(engine) as opened:
            schema = ", ".join(
                f"`{n}` {SPARK_TYPES.get(TYPES[t], TYPES[t])}" for n, t in frame.schema.items()
            )
            spark_frame = opened.connection.createDataFrame(frame.rows(), schema).coalesce(1).cache()
            yield {"data": spark_frame}
            assert not opened.connection.catalog.listTables()
    elif engine == "postgres":
        with module("psycopg").connect(url_of(engine), autocommit=True) as connection:
            connection.execute(f"CREATE TABLE {QUOTED_TABLE} ({columns})")
            try:
                with connection.cursor().copy(f"COPY {QUOTED_TABLE} FROM STDIN CSV HEADER") as copy:
                    copy.write(frame.with_columns(pl.col(pl.Duration).dt.to_string()).write_csv())
                yield {"db": url_of(engine), "table": TABLE}
            finally:
                connection.execute(f"DROP TABLE {QUOTED_TABLE}")
    else:
        as_text = (
            duration_texts(pl.col(name)).alias(name) for name in frame.select(pl.col(pl.Duration)).columns
        )
        frame.with_columns(as_text).write_parquet(tmp_path / "rows.parquet")
        with module("duckdb").connect(tmp_path / "test.duckdb") as connection:
            connection.execute(f"CREATE TABLE {QUOTED_TABLE} ({columns})")
            connection.execute(
                f"INSERT INTO {QUOTED_TABLE} FROM read_parquet(?)", [str(tmp_path / "rows.parquet")]
            )
        yield {"db": f"duckdb:///{tmp_path / 'test.duckdb'}", "table": TABLE}
