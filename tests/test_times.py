"""Times of day, durations, year-months and timestamps: learned in any spelling, and read alike."""

import random
from datetime import UTC, date, datetime, time, timedelta, timezone

import numpy as np
import polars as pl
import pytest
from conftest import SQL_TARGETS, database, module
from engine_tables import stored
from samples import as_csv, checked, node_of, texts, time_tree

import id3gen
from id3gen.data.infer.dates import parse_dates
from id3gen.data.infer.times import parse_durations, parse_times
from id3gen.data.infer.timestamp_parts import weekdays
from id3gen.engines import table as engine_table
from id3gen.engines.databases import EngineError
from id3gen.learn.thresholds import threshold_between
from id3gen.model.columns import Column, Kind, Part
from id3gen.model.times import WEEKDAYS
from id3gen.model.tree import ABOVE, AT_MOST, Split
from id3gen.model.values import as_number
from id3gen.scratch import scratch_folder
from id3gen.verification.job import Broken
from id3gen.verification.programs import run_program

_RNG = random.Random(0)
MOMENTS = [datetime(2024, 1, 1) + timedelta(minutes=_RNG.randrange(120 * 1440)) for _ in range(500)]
OPEN = ["busy" if 8 <= each.hour < 18 else "idle" for each in MOMENTS]
AT_WORK = ["busy" if 8 <= each.hour < 18 and each.weekday() < 5 else "idle" for each in MOMENTS]
WAITS = [timedelta(seconds=_RNG.randrange(40 * 3600)) for _ in MOMENTS]
LATE = ["late" if each > timedelta(hours=26, minutes=30) else "ok" for each in WAITS]


def rules_of(model):
    return list(map(str, model.rules()))


def learned(write, cells, labels, name="x", **options):
    """From a file, and checked in every language on the file's own cells."""
    path = write(as_csv({name: cells, "y": labels}))
    model = id3gen.train(path, folds=0, **options)
    result = id3gen.verify(model, data=path)
    assert result.passed, result
    assert model.predict_table(path) == labels
    return model


@pytest.mark.parametrize(
    "spelling", ["%H:%M", "%H:%M:%S", "%-H:%M", "%-I:%M %p", "%-I:%M\u202f%p", "%I:%M:%S%P", "%H:%M:%S.%f"]
)
def test_times_of_day(write, spelling):
    assert rules_of(learned(write, [each.strftime(spelling) for each in MOMENTS], OPEN)) == [
        "if x < 08:00 then idle",
        "if 08:00 <= x < 18:00 then busy",
        "if x >= 18:00 then idle",
    ]


def in_units(wait, words, between=""):
    amounts = (wait.days, wait.seconds // 3600, wait.seconds // 60 % 60, wait.seconds % 60)
    return between.join(f"{amount}{word}" for amount, word in zip(amounts, words, strict=True) if amount)


DURATIONS = {
    "clock": lambda wait: f"{wait.days * 24 + wait.seconds // 3600}:{str(wait)[-5:]}",
    "python": str,
    "pandas": lambda wait: f"{wait.days} days {str(wait)[-8:].strip():0>8}",
    "race": lambda wait: f"{wait.days * 24 + wait.seconds // 3600}:{str(wait)[-5:]}".removeprefix("0:"),
    "letters": lambda wait: in_units(wait, "dhms", " "),
    "words": lambda wait: in_units(wait, (" days", " hours", " mins", " secs"), ", "),
    "iso": lambda wait: f"P{wait.days}DT{in_units(wait - timedelta(wait.days), 'DHMS')}".replace("0D", ""),
}


@pytest.mark.parametrize("spelling", DURATIONS)
def test_durations(write, spelling):
    model = learned(write, list(map(DURATIONS[spelling], WAITS)), LATE)
    assert texts(model) == texts(id3gen.train({"x": WAITS, "y": LATE}, folds=0))
    assert rules_of(model) == ["if x <= 26:35:00 then ok", "if x > 26:35:00 then late"]


def test_a_heading_tells_short_durations_from_times(write):
    cells, labels = ["3:45", "4:10", "12:30"], list("aab")
    assert learned(write, cells, labels, "start").schema.columns[0].kind is Kind.TIME
    assert learned(write, cells, labels, "song_length").predict({"song_length": "31:00"}) == "b"


def test_a_duration_of_two_parts_is_hours_unless_something_says_otherwise(write):
    cells, labels = ["19:30", "21:05", "26:15", "31:00"], list("aabb")
    in_hours = learned(write, cells, labels)
    assert "'19:30' (line 2) counts as hours and minutes. For minutes and seconds, add" in in_hours.summary()
    in_minutes = learned(write, cells, labels, durations="m:ss")
    assert [each.predict({"x": timedelta(hours=1)}) for each in (in_hours, in_minutes)] == ["a", "b"]
    slower = {"x": ["19:30", "1:02:10"]}
    assert in_minutes.predict_table(slower) == ["a", "b"]
    with pytest.raises(id3gen.InputError, match="train again with durations='m:ss'"):
        in_hours.predict_table(slower)
    assert in_hours.predict_table(slower, durations="h:mm") == ["a", "a"]


@pytest.mark.parametrize(
    "cells", [["57.2", "58.9", "1:02.3", "1:04.0"], ["0:00:57", "0:00:58", "0:01:02", "0:01:04"]]
)
def test_a_stopwatch(write, cells):
    model = learned(write, [cells[0]] * 40 + cells, ["fast"] * 42 + ["slow"] * 2)
    assert rules_of(model) == ["if x <= 0:01:00 then fast", "if x > 0:01:00 then slow"]


@pytest.mark.parametrize("spelling", ["%Y-%m", "%Y/%m", "%m/%Y", "%m.%Y", "%b %Y", "%B %Y", "%b-%y", "%Y-%b"])
def test_year_months(write, spelling):
    months = [date(2022 + n // 12, n % 12 + 1, 1).strftime(spelling) for n in range(36)]
    model = learned(write, months, ["old"] * 27 + ["new"] * 9)
    assert rules_of(model) == ["if x <= 2024-03 then old", "if x > 2024-03 then new"]
    assert [model.predict({"x": day}) for day in ("2024-03-31", date(2024, 4, 1))] == ["old", "new"]
    assert id3gen.train({"t": months, "x": range(36), "y": list("ab" * 18)}, time="t").held_out


@pytest.mark.parametrize(
    "cells",
    [
        ["2009-10", "2010-11", "2011-12"],
        ["2:1", "0:0", "1:3"],
        ["5m", "2m", "9m"],
        ["2000-1", "2000-2", "2001-1"],
        [f"2024-{week:02}" for week in range(1, 14)],
        [f"{month}-{day:02}" for month in ("Jan", "Feb") for day in range(1, 29)],
        ["4D", "4H", "9D"],
        ["10d", "20d", "6m"],
        ["17:00", "18:00", "20:00"] * 9 + ["Closed"],
        ["2021-03", "2021-06", "2022-03"] * 9 + ["nightly"],
    ],
    ids=lambda cells: cells[-1],
)
def test_what_only_looks_like_a_time_stays_a_category(cells):
    table = {"x": cells * 9, "y": [cell == cells[0] for cell in cells] * 9}
    assert id3gen.train(table).schema.columns[0].kind is Kind.CATEGORY


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d %H:%M:%S",
        "%Y-%m-%dT%H:%M",
        "%d.%m.%Y %H:%M",
        "%-m/%-d/%Y  %-I:%M:%S %p",
        "%-m/%-d/%Y, %-I:%M:%S\u202f%p",
        "%d-%b-%y %I.%M.%S.000000000 %p",
    ],
)
def test_the_hour_and_the_weekday_of_a_timestamp(write, spelling):
    model = learned(write, [each.strftime(spelling) for each in MOMENTS], AT_WORK)
    assert texts(model) == texts(id3gen.train({"x": MOMENTS, "y": AT_WORK}, folds=0))
    (busy,) = (rule.when for rule in model.rules() if rule.label == "busy")
    assert set(busy.split(" and ")) == {"8 <= hour of x < 18", "weekday of x is not Saturday or Sunday"}


def test_the_code_names_them():
    model = id3gen.train({"at": MOMENTS, "y": AT_WORK}, folds=0)
    for options, parts in [
        ({"lang": "python"}, ("hour_of_at < 8", '{"Saturday", "Sunday"}')),
        ({"lang": "c"}, ("row->hour_of_at < 8", "DATA_WEEKDAY_OF_AT_SUNDAY")),
        ({"lang": "sql"}, ('clean."hour_of_at" < 8', "IN ('Saturday', 'Sunday')")),
        ({"lang": "sql", "dialect": "duckdb"}, ('HOUR(t."at"::TIMESTAMP) < 8', 'DAYNAME(t."at"::DATE)')),
    ]:
        assert all(part in id3gen.compile(model, **options) for part in parts), options


def test_parts_can_be_ignored_and_yield_to_a_column_of_their_name():
    table = {"at": MOMENTS, "y": AT_WORK}
    assert set(id3gen.train(table, ignore="date of at,hour of at").provenance.gains) == {"weekday of at"}
    with pytest.raises(id3gen.InputError, match="the hour of 'x', but that is no input of dates"):
        id3gen.train({"x": OPEN} | table, ignore="Hour of X")
    assert set(id3gen.train(table, increasing="at").provenance.gains) == {"at"}
    model = id3gen.train({"hour of at": [each.hour for each in MOMENTS]} | table)
    assert model.schema.column["hour of at"].part is None and id3gen.verify(model).passed


def test_a_time_that_is_not_understood_is_noted():
    model = id3gen.train({"at": [f"{each} PST" for each in MOMENTS], "y": AT_WORK})
    assert "The hour of 'at' is not used, since the time in '2024-" in model.summary()


def test_a_zone_has_one_meaning_however_it_is_saved(write, tmp_path):
    instants = [each.replace(tzinfo=UTC) for each in MOMENTS]
    zones = [timezone(timedelta(minutes=minutes)) for minutes in (-480, 0, 330, 780)]
    mixed = [each.astimezone(zones[place % 4]) for place, each in enumerate(instants)]
    frame = pl.DataFrame({"x": instants, "y": AT_WORK}).with_columns(
        pl.col("x").dt.convert_time_zone("Asia/Tokyo")
    )
    model = id3gen.train(frame, folds=0)
    assert "8 <= UTC hour of x < 18" in " ".join(rules_of(model))
    for spelling in ("%Y-%m-%d %H:%M:%S%z", "%d/%m/%Y %H:%M %z"):
        assert texts(learned(write, [each.strftime(spelling) for each in mixed], AT_WORK)) == texts(model)
    assert "Column 'x' has time zones, so it counts in UTC." in model.summary()
    with pytest.warns(id3gen.DataWarning, match="has none, so its times count as UTC"):
        assert model.predict_table({"x": MOMENTS}) == AT_WORK
    local = id3gen.train({"x": MOMENTS, "y": AT_WORK}, folds=0)
    with pytest.warns(id3gen.DataWarning, match="each hour counts as it is written"):
        assert local.predict_table({"x": [f"{each}+05:00" for each in MOMENTS]}) == AT_WORK
    with pytest.raises(id3gen.InputError, match="counts in UTC in only one of the models"):
        id3gen.diff(local, model)
    for cells in (mixed, MOMENTS, [f"{each} UTC" for each in MOMENTS], [each.isoformat() for each in mixed]):
        assert model.predict_table({"x": cells}) == [model.predict({"x": each}) for each in cells] == AT_WORK


TYPED = {"at": MOMENTS, "opens": [each.time() for each in MOMENTS[::-1]], "wait": WAITS}
TYPED["y"] = [f"{a} {b} {c}" for a, b, c in zip(AT_WORK, OPEN[::-1], LATE, strict=True)]


def test_typed_sources_give_the_rules_of_their_text(write, tmp_path):
    expected, frame = texts(id3gen.train(write(as_csv(TYPED)), folds=0)), pl.DataFrame(TYPED)
    frame.write_parquet(tmp_path / "t.parquet")
    module("python_calamine")
    with module("xlsxwriter").Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        for place, style in enumerate(("yyyy-mm-dd hh:mm", "hh:mm", "[h]:mm:ss", "@")):
            name = list(TYPED)[place]
            sheet.write(0, place, name)
            sheet.write_column(1, place, TYPED[name], book.add_format({"num_format": style}))
    for source in (
        TYPED,
        frame,
        module("pandas").DataFrame(TYPED),
        tmp_path / "t.parquet",
        tmp_path / "t.xlsx",
    ):
        model = id3gen.train(source, folds=0)
        assert texts(model) == expected and id3gen.verify(model, data=source).passed
    module("duckdb")
    assert texts(id3gen.train(tmp_path / "t.parquet", engine="duckdb", folds=0)) == expected


@pytest.mark.parametrize(("most_listed", "fetch_rows"), [(50_000, 0), (200, None)])
@pytest.mark.parametrize("engine", ["duckdb", "postgres", "spark"])
def test_an_engine_learns_the_same(engine, tmp_path, monkeypatch, most_listed, fetch_rows):
    monkeypatch.setattr(engine_table, "MOST_LISTED", most_listed)
    frame = pl.DataFrame(TYPED).with_columns(pl.col("opens").cast(pl.String))
    with stored(engine, frame, tmp_path) as source:
        model = id3gen.train(**source, folds=0, fetch_rows=fetch_rows, algorithm="compact", max_depth=4)
    assert texts(model) == texts(id3gen.train(frame, folds=0, max_depth=4))


def test_the_estimator_credits_the_timestamp_with_its_parts():
    frame = module("pandas").DataFrame({"z": 1, "at": MOMENTS})
    fitted = module("id3gen.estimator").ID3Classifier().fit(frame, AT_WORK)
    assert list(fitted.feature_importances_) == [0, 1] and list(fitted.predict(frame)) == AT_WORK


def test_a_model_with_times_survives_its_file_and_retraining(tmp_path):
    model = id3gen.train(TYPED, folds=0)
    model.save(tmp_path / "m.json")
    again = id3gen.train(TYPED, previous=tmp_path / "m.json", folds=0)
    assert again.tree == model.tree and id3gen.diff(tmp_path / "m.json", again, TYPED).equal


def test_weekdays_are_compared_between_sources(write):
    typed = id3gen.train({"at": MOMENTS, "y": AT_WORK}, folds=0)
    cells = [f"{each:%d.%m.%Y %H:%M}" for each in MOMENTS]
    assert id3gen.diff(typed, learned(write, cells, AT_WORK, "at")).equal
    assert "Saturday" in str(id3gen.diff(typed, learned(write, cells, OPEN, "at")))


@pytest.mark.parametrize("kind", [Kind.TIME, Kind.DURATION])
def test_a_threshold_lies_in_its_gap(kind):
    rng = random.Random(0)
    for _ in range(2000):
        scale = 1 if kind is Kind.TIME else rng.choice([1, 1000, 10**6])
        first = rng.randrange(-40_000 * (kind is Kind.DURATION), 40_000)
        low, high = first / scale, (first + rng.choice([1, 2, 61, 40_000])) / scale
        assert low <= threshold_between(Column("x", kind), low, high) < high


COLUMNS = [column for seed in range(6) for column in time_tree(seed).schema.columns]


def near_misses(column, count):
    rng = random.Random(0)

    def pick(*choices):
        return rng.choice(choices)

    def clock():
        seconds = pick("", ":00", ":59", ":07.25", ":07.25", ":60")
        return pick("0", "7", "08", "12", "13", "23", "24", "130") + pick(":00", ":30", ":59", ":5") + seconds

    def text():
        if column.kind is Kind.TIME:
            return clock() + pick("", "", " AM", "pm", "\u202fPM", " x")
        if column.kind is Kind.DURATION:
            days = pick("", "", "-", "2 days ", "1 day, ", "-1 days +", "x")
            return pick(
                days + clock(),
                days + clock(),
                "3 days",
                pick("58", "07.25", "60", "5.5", "123"),
                "1d 2h",
                "1.5h 7s",
                "90min",
                "PT5M",
                "P1DT2H",
                "P1M",
            )
        day = pick(
            "2024-02-29",
            "2023-12-31",
            "2100-03-01",
            "01-MAR-24",
            "12/31/1999",
            "2024-13-01",
            "Feb-24",
            "3/2024",
        )
        zone = pick("", "", "", " PM", " am", "Z", " UTC", "+05:30", "-0800", "-11", " +13:00")
        return day + pick("", f" {clock()}{zone}", f"T{clock()}{zone}", f" {clock()}{zone}")

    return sorted({text() for _ in range(count)})


def meaning(column, text):
    try:
        value = column.read(text)
    except id3gen.InputError:
        return None
    return WEEKDAYS.index(value) if isinstance(value, str) else as_number(value)


@pytest.mark.parametrize("column", COLUMNS, ids=lambda column: column.name)
def test_many_cells_at_once_read_as_each_does_alone(column):
    cells = pl.Series(near_misses(column, 1500))
    if column.cell_kind is Kind.DATE:
        dates = parse_dates(cells, column.date_format)
        values = {None: dates.values, Part.HOUR: dates.hours, Part.WEEKDAY: weekdays(dates.values)}[
            column.part
        ]
    else:
        values = (
            parse_times(cells) if column.kind is Kind.TIME else parse_durations(cells, column.duration_format)
        )
    expected = [meaning(column, text) for text in cells]
    assert [None if np.isnan(each) else each for each in values] == expected
    assert 0.05 < expected.count(None) / len(cells) < 0.95


def telling_apart(column, cells):
    """A model that has a label for each value among the cells."""
    values, nodes = sorted({column.read(cell) for cell in cells if meaning(column, cell) is not None}), []
    if column.part is Part.WEEKDAY:
        root = node_of("Monday", split=Split(column.name, tuple((each,) for each in WEEKDAYS), 0, 0))
        return checked([root, *map(node_of, WEEKDAYS)], [column], WEEKDAYS)
    for value in values[:-1]:
        nodes += [
            node_of(str(value), split=Split(column.name, ((AT_MOST,), (ABOVE,)), 0, 0, value)),
            node_of(str(value)),
        ]
    return checked([*nodes, node_of(str(values[-1]))], [column], set(map(str, values)))


@pytest.mark.parametrize("column", COLUMNS, ids=lambda column: column.name)
def test_python_and_c_read_the_same_value_or_refuse(column):
    cells, name, generated = near_misses(column, 150), column.name_in_table, {}
    model = telling_apart(column, cells)
    exec(id3gen.compile(model), generated)
    with scratch_folder() as folder:
        (folder / "m.c").write_text(id3gen.compile(model, "c", main=True))
        run_program(["cc", str(folder / "m.c"), "-o", str(folder / "m")])
        for cell in cells:
            table = f'{name}\n"{cell}"\n'
            if meaning(column, cell) is None:
                with pytest.raises(ValueError, match="needs a"):
                    generated["predict"]({name: cell})
                with pytest.raises(Broken, match="in column"):
                    run_program([str(folder / "m")], table)
            else:
                in_c = run_program([str(folder / "m")], table).strip()
                assert generated["predict"]({name: cell}) == in_c == str(column.read(cell)), cell


@pytest.mark.parametrize(("dialect", "engine"), SQL_TARGETS)
def test_sql_reads_the_same_value_or_raises(dialect, engine):
    for column in COLUMNS[:: 3 if engine == "spark" else 1]:
        cells = [cell for cell in near_misses(column, 200) if meaning(column, cell) is not None]
        code = id3gen.compile(telling_apart(column, cells), "sql", dialect=dialect, inputs="text")

        def labels(cells, column=column, code=code):
            with database(engine) as opened:
                columns = [("n", "INTEGER"), (column.name_in_table, opened.engine.types[Kind.CATEGORY])]
                with opened.temporary_table("sample", columns, list(enumerate(cells))):
                    return [row[-1] for row in sorted(opened.rows(code))]

        assert dict(zip(cells, labels(cells), strict=True)) == {
            cell: str(column.read(cell)) for cell in cells
        }
        if engine != "spark":
            with pytest.raises(EngineError):
                labels(["soon"])


@pytest.mark.parametrize("cell", ["8:00", "08:00 PM", "25:00", "noon"])
@pytest.mark.parametrize(("dialect", "engine"), [each for each in SQL_TARGETS if each[1] != "spark"])
def test_short_sql_raises_at_a_time_that_would_not_sort(dialect, engine, cell):
    model = id3gen.train({"x": [time(7), time(9)], "y": list("ab")})
    with database(engine) as opened, pytest.raises(EngineError):  # noqa: SIM117
        with opened.temporary_table("data", [("x", opened.engine.types[Kind.CATEGORY])], [(cell,)]):
            opened.rows(id3gen.compile(model, "sql", dialect=dialect))


@pytest.mark.parametrize(
    "cell", ["2024-01-02 08:30:00 PM", "2024-01-02 20:30:00+05:00", "2024-01-02 20:30:00"]
)
@pytest.mark.parametrize(("dialect", "engine"), SQL_TARGETS)
def test_short_sql_takes_the_hour_of_text_rightly_or_raises(dialect, engine, cell):
    code = id3gen.compile(id3gen.train({"x": MOMENTS, "y": OPEN}, folds=0), "sql", dialect=dialect)
    with database(engine) as opened:  # noqa: SIM117
        with opened.temporary_table("data", [("x", opened.engine.types[Kind.CATEGORY])], [(cell,)]):
            try:
                assert [row[-1] for row in opened.rows(code)] == ["idle"]
            except EngineError:
                assert not cell.endswith("20:30:00")


@pytest.mark.parametrize(
    ("marker", "early", "late"),
    [
        ("1900-01-01", "2020-01-01", "2021-01-01"),
        ("01/01/1900", "25/01/2020", "25/01/2021"),
        ("1900-01-01 00:00:00", "2020-01-01 08:00:00", "2021-01-01 08:00:00"),
        ("00:00", "08:00", "20:00"),
        ("0:00:00", "1:00:00", "30:00:00"),
    ],
)
@pytest.mark.parametrize(("dialect", "engine"), [each for each in SQL_TARGETS if each[1] != "spark"])
def test_a_marker_that_looks_like_a_value_is_missing_in_sql(dialect, engine, marker, early, late):
    cells, labels = [marker, early, late, late], list("babb")
    model = id3gen.train({"x": cells, "y": labels}, missing=marker, exact=True, folds=0)
    with database(engine) as opened:
        columns = [("n", "INTEGER"), ("x", opened.engine.types[Kind.CATEGORY])]
        with opened.temporary_table("data", columns, list(enumerate(cells))):
            rows = opened.rows(id3gen.compile(model, "sql", dialect=dialect))
    assert [row[-1] for row in sorted(rows)] == labels
