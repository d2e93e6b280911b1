"""Generated code against `id3gen predict`, on each table as the engines really import it: exactness.py DATA

DATA has tables/NAME.csv. Each table is scored as it is, and again with cells blanked and unseen
categories put in. It needs DuckDB, a C compiler and the sqlite3 shell, and shares no code with `verify`.
"""

import csv
import io
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb

import id3gen


def output(*command, given=""):
    return subprocess.run(
        list(map(str, command)), input=given, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def last_cells(text):
    return [row[-1] for row in csv.reader(io.StringIO(text))]


def disturbed(path, model, folder):
    rng, (header, *rows) = random.Random(0), csv.reader(path.open(encoding="utf-8"))
    texts = {column.name for column in model.schema.columns if not column.kind.ordered}
    for row in rows:
        for place, name in enumerate(header[:-1]):
            draw = rng.random()
            row[place] = "" if draw < 0.1 else "never seen" if draw < 0.2 and name in texts else row[place]
    with (folder / "disturbed.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return folder / "disturbed.csv"


def differences(path, algorithm, folder):
    model, module = id3gen.train(path, algorithm=algorithm, folds=0), {}
    model.save(folder / "model.json")
    exec(id3gen.compile(model, "python"), module)
    query, program = id3gen.compile(model, "sql", table="data"), folder / "model"
    strict = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic"]
    output("cc", *strict, "-xc", "-", "-o", program, given=id3gen.compile(model, "c", main=True))
    for data in (path, disturbed(path, model, folder)):
        expected = last_cells(output(sys.executable, "-m", "id3gen", "predict", folder / "model.json", data))[
            1:
        ]
        connection = duckdb.connect()
        connection.execute("CREATE TABLE data AS FROM read_csv(?, sample_size = -1)", [str(data)])
        for answers in (
            [module["predict"](row) for row in csv.DictReader(data.open(encoding="utf-8"))],
            last_cells(output("sqlite3", "-csv", "-bail", given=f".import '{data}' data\n{query};")),
            [row[-1] for row in connection.execute(query).fetchall()],
            output(program, given=data.read_text(encoding="utf-8")).splitlines(),
        ):
            yield from (ours != theirs for ours, theirs in zip(expected, answers, strict=True))


if __name__ == "__main__":
    total = wrong = 0
    with tempfile.TemporaryDirectory() as scratch:
        for table in sorted(Path(sys.argv[1], "tables").glob("*.csv")):
            found = [each for name in ("compact", "id3") for each in differences(table, name, Path(scratch))]
            total, wrong = total + len(found), wrong + sum(found)
            print(f"{table.stem:20} {len(found):9,} answers {sum(found):6,} differences", flush=True)
    print(f"{total:,} answers, {wrong:,} differences")
    sys.exit(bool(wrong))
