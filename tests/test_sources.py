"""JSON, ARFF, zip files and Parquet folders: the rules of the same table as CSV, or a clear refusal."""

import bz2
import gzip
import io
import json
import lzma
import sys

import polars as pl
import pytest
from conftest import database, module
from samples import as_csv, random_table, texts, zipped

import id3gen
from id3gen.data.sources import expansion

TABLE = random_table(3, 150)
CSV = as_csv(TABLE).encode()
RECORDS = json.loads(json.dumps(pl.DataFrame(TABLE).to_dicts(), default=str))
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS).encode()
FRAME = pl.DataFrame({"x": [n + 0.5 for n in range(40)], "y": ["a"] * 30 + ["b"] * 10})


def parquet(frame, **options):
    content = io.BytesIO()
    frame.write_parquet(content, **options)
    return content.getvalue()


def arff(sparse=False):
    def quoted(cell):
        return "?" if cell is None else "'" + str(cell).replace("\\", "\\\\").replace("'", "\\'") + "'"

    kinds = ["REAL", "{no, yes}", "integer", "string", 'date "yyyy-MM-dd"', "{high,low,mid}"]
    lines = ["% It's a comment.", "@RELATION t", ""]
    lines += [f"@attribute {quoted(name)}\t{kind}" for name, kind in zip(TABLE, kinds, strict=True)]
    lines.append("@data")
    for row in zip(*TABLE.values(), strict=True):
        given = [f"{place} {quoted(cell)}" for place, cell in enumerate(row) if cell not in (0, "no", "high")]
        lines.append("{" + ", ".join(given) + "}" if sparse else ", ".join(map(quoted, row)) + " % a row")
    return "\r\n".join(lines).encode()


def without_nulls(record):
    return {key: value for key, value in record.items() if value is not None}


SAME = {
    "t.jsonl": LINES,
    "t.ndjson.gz": gzip.compress(LINES),
    "lines.json": LINES,
    "lines.txt": LINES,
    "array.json": json.dumps(RECORDS, indent=2).encode(),
    "utf-16.json": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    "absent keys.json": json.dumps(sorted(map(without_nulls, RECORDS), key=len)).encode(),
    "nan.jsonl": LINES.replace(b"null", b"NaN"),
    "dense.arff": arff(),
    "tabs.arff": arff().replace(b"', ", b"'\t").replace(b"?, ", b"?\t"),
    "sparse.arff": arff(sparse=True),
    "t.csv.bz2": bz2.compress(CSV),
    "t.csv.xz": lzma.compress(CSV),
    "t.csv.zip": zipped(**{"d/t.csv": CSV, "__MACOSX/d/._t.csv": b"\0", "README.txt": b"About it."}),
    "parquet.zip": zipped(**{"t.parquet": parquet(pl.DataFrame(TABLE))}),
    "t.parquet.gzip": parquet(pl.DataFrame(TABLE), compression="gzip"),
}


@pytest.fixture(params=["memory", "duckdb"])
def engine(request):
    if request.param == "duckdb":
        module("duckdb")
    return request.param


@pytest.mark.parametrize("name", SAME)
@pytest.mark.sampled
def test_the_same_rules_and_answers_as_csv(write, run, name):
    clean, path = id3gen.train(write(CSV), folds=0), write(SAME[name], name)
    assert run("rules", path).out == run("rules", "data.csv").out
    assert sorted(clean.predict_table(path)) == sorted(clean.predict_table("data.csv"))


@pytest.mark.parametrize("name", ["t.jsonl", "array.json", "dense.arff"])
def test_standard_input_is_told_by_its_start(write, monkeypatch, name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAME[name])))
    assert texts(id3gen.train("-", folds=0)) == texts(id3gen.train(write(CSV), folds=0))


def test_nominal_attributes_are_categories(write):
    rows = "".join(f"{n % 3},{'ab'[n % 3 == 1]}\n" for n in range(30))
    path = write("@relation r\n@attribute x {0,1,2}\n@attribute y {a,b}\n@data\n" + rows, "t.arff")
    assert "if x is 1 then b" in map(str, id3gen.train(path).rules())


ARFF_HEAD = b"@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n"
REFUSED = {
    "cut.jsonl": (LINES[:-9], "Line 150 of cut.jsonl is not valid JSON"),
    "mixed.json": (b'[{"x": 1}, 5]', "Item 2 of mixed.json is not a record"),
    "columns.jsonl": (b'{"x": [1, 2], "y": ["a", "b"]}', "in another layout"),
    "wrapped.jsonl": (json.dumps({"n": 2, "ok": 1, "rows": RECORDS}, indent=1).encode(), "in another layout"),
    "open.jsonl": (b'{"x": 1, "y": 2}\n{"x": 1,\n{"x": 1, "y": 2}', "Line 2 of open.jsonl"),
    "note.jsonl": (LINES + b'{"label": "low", "note": "late"}', "have its last column, 'note'"),
    "index.zip": (zipped(**{"index.csv": CSV, "codebook.txt": CSV}), "has 'index.csv', 'codebook.txt'"),
    "half.jsonl": (b'{"\\ud800": 1, "y": 2}', "not valid Unicode"),
    "short.arff": (ARFF_HEAD + b"1,a\n2\n", "line 6 has 1 cell"),
    "quote.arff": (ARFF_HEAD + b"1,'a\n", "Line 5 has a quote"),
    "weight.arff": (ARFF_HEAD + b"1,a,{5}\n", "Line 5 ends in a weight"),
    "index.arff": (ARFF_HEAD + b"{2 a}\n", "Line 5 has '2 a'"),
    "two.zip": (zipped(**{"train.csv": CSV, "test.csv": CSV}), "has 'train.csv', 'test.csv'"),
    "cut.zip": (SAME["t.csv.zip"][:200], "as a zip file"),
    "latin.zip": (zipped(**{"t.csv": "é,y".encode("cp1252")}), "t.csv in latin.zip is not UTF-8"),
    "line.csv.gz": (gzip.compress(b"x,y\n" + b"a" * 30_000_000, 1), "line over the limit of 10,000,000"),
    "wide.csv": (b"a," * 1_000_000, "the limit is 20,000"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals_name_the_cause(write, run, name):
    content, cause = REFUSED[name]
    write(content, name)
    assert cause in run("rules", name, status=2).err


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("t.csv.gz", gzip.compress),
        ("t.zip", lambda content: zipped(**{"t.csv": content})),
        ("t.parquet", lambda content: parquet(pl.read_csv(content))),
    ],
)
def test_the_limit_on_expanded_size(write, monkeypatch, name, pack):
    monkeypatch.setattr(expansion, "EXPANSION_ALLOWANCE", 0)
    assert id3gen.train(write(pack(CSV), name)).rules()
    with pytest.raises(id3gen.InputError, match="expands past the limit"):
        id3gen.train(write(pack(b"x,y\n" + b"u,a\n" * 1_000_000), name))


def folder_of(root, **files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else parquet(content))
    return root


@pytest.mark.parametrize(
    ("log", "named", "format"),
    [
        ("t/_delta_log/0.json", "t", "Delta Lake"),
        ("t/_delta_log/0.json", "t/data/k=1", "Delta Lake"),
        ("t/_delta_log/0.json", "", "Delta Lake"),
        ("t/metadata/v1.metadata.json", "t/data", "Iceberg"),
        ("t/.hoodie/hoodie.properties", "t", "Hudi"),
    ],
)
def test_a_table_that_keeps_deleted_rows_is_refused(tmp_path, engine, log, named, format):
    folder_of(tmp_path, **{log: b"{}", "t/data/k=1/p.parquet": FRAME})
    with pytest.raises(id3gen.InputError, match=format):
        id3gen.train(tmp_path / named, engine=engine)


def test_sparks_leftovers_are_not_rows(tmp_path, engine):
    files = {
        "part-0.parquet": FRAME,
        "_SUCCESS": b"",
        ".part-0.parquet.crc": b"crc",
        "empty.parquet": FRAME[:0],
    }
    folder = folder_of(tmp_path / "run=1" / "t", **files, **{"_temporary/0/part-0.parquet": FRAME})
    model = id3gen.train(folder, engine=engine)
    assert [rule.rows for rule in model.rules()] == [30, 10] and model.schema.table_columns == ("x", "y")


def test_partition_values_are_text(tmp_path, engine):
    stores = {"007": "a", "7": "b", "N%2FY": "c", "__HIVE_DEFAULT_PARTITION__": "d"}
    files = {f"store={store}/000_0": pl.DataFrame({"y": [label] * 20}) for store, label in stores.items()}
    model = id3gen.train(folder_of(tmp_path, **files), target="y", engine=engine)
    assert [model.predict({"store": store}) for store in ("007", "7", "N/Y", None)] == list("abcd")


def test_parts_with_other_columns(tmp_path, engine):
    later = pl.DataFrame({"x": range(40), "z": ["new"] * 40, "y": ["c"] * 40})
    model = id3gen.train(
        folder_of(tmp_path, **{"0.parquet": FRAME, "1.PQ": later.rename({"x": "X"})}), engine=engine
    )
    rows = [{"x": 1, "z": None}, {"x": 35, "z": None}, {"x": 1, "z": "new"}]
    assert list(map(model.predict, rows)) == list("abc")


def test_the_index_and_the_categories_that_pandas_stores(write, engine):
    frame = FRAME.with_columns(grade=pl.int_range(40) % 3, __index_level_0__=pl.int_range(40))
    frame = frame.select("y", "x", "grade", "__index_level_0__").with_columns(y=pl.col("grade") == 1)
    pandas = {
        "index_columns": ["grade", "__index_level_0__"],
        "columns": [{"field_name": "grade", "pandas_type": "categorical"}],
    }
    path = write(parquet(frame, metadata={"pandas": json.dumps(pandas)}), "t.parquet")
    model = id3gen.train(path, target="y", engine=engine)
    assert model.schema.table_columns == ("grade", "y", "x")
    assert model.schema.columns[0].categories == ("0", "1", "2")


def test_types_that_polars_panics_at(run):
    duckdb = module("duckdb")
    duckdb.sql("COPY (SELECT to_hours(n) AS x, n > 9 AS y FROM range(20) t(n)) TO 'interval.parquet'")
    assert "--engine duckdb" in run("rules", "interval.parquet", status=2).err
    days = "IF(n = 5, 'infinity'::DATE, DATE '2024-01-01' + n::INT)"
    duckdb.sql(f"COPY (SELECT {days} AS x, n > 9 AS y FROM range(20) t(n)) TO 'infinite.parquet'")
    assert "--missing infinity" in run("rules", "infinite.parquet", status=2).err


def test_an_index_that_only_a_later_part_stores(tmp_path, engine):
    pandas = {"pandas": json.dumps({"index_columns": ["__index_level_0__"]})}
    later = parquet(FRAME.with_columns(__index_level_0__=pl.int_range(40)), metadata=pandas)
    model = id3gen.train(folder_of(tmp_path, **{"0.parquet": FRAME, "1.parquet": later}), engine=engine)
    assert model.schema.table_columns == ("x", "y")


def test_a_declared_category_is_no_marker(write):
    path = write("@relation r\n@attribute x real\n@attribute y {null,b}\n@data\n1,null\n2,b\n3,?\n", "t.arff")
    assert id3gen.train(path).labels == ("b", "null")


def test_one_record_with_nested_extras_can_be_scored(write):
    path = write(json.dumps({"x": 35, "tags": [], "user": {"id": 1}}).encode(), "t.jsonl")
    assert (
        id3gen.predict(id3gen.train(FRAME), path).csv() == 'x,tags,user,prediction\n35,[],"{""id"": 1}",b\n'
    )


def test_sparks_own_timestamps(tmp_path):
    with database("spark") as opened:
        ends = "SELECT TIMESTAMP(IF(id < 9, '2024-01-01', '9999-12-30')) AS ends, id < 9 AS y FROM RANGE(20)"
        opened.connection.sql(ends).write.parquet(str(tmp_path / "t"))
    assert id3gen.train(tmp_path / "t").tree.nodes[0].split.threshold.year > 6000


def test_a_column_whose_name_is_a_pattern_to_polars(tmp_path):
    pl.DataFrame({"^a.*$": ["a", "b"] * 9, "y": ["p", "q"] * 9}).write_parquet(tmp_path / "rows.parquet")
    assert id3gen.train(tmp_path / "rows.parquet").predict_table(tmp_path / "rows.parquet")[:2] == ["p", "q"]
