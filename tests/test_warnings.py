"""Python warns of what the command line notes."""

import warnings

import pytest
from conftest import module
from samples import as_csv

import id3gen

TABLE = {
    "email": [f"p{n}@example.com" for n in range(40)],
    "x": [n % 4 + 0.5 for n in range(40)],
    "c": list("uuuuvvvv") * 5,
    "y": list("aabbccdd") * 5,
}


def warned(call):
    with pytest.warns(id3gen.DataWarning) as record:
        call()
    assert {each.filename for each in record} == {__file__}
    return [str(each.message) for each in record]


def test_columns_that_are_left_out():
    (note,) = warned(lambda: id3gen.train(TABLE))
    assert note.startswith("Left out 'email'") and warned(lambda: id3gen.gains(TABLE)) == [note]


@pytest.mark.parametrize(
    ("change", "note"),
    [
        (
            {"c": ["w"] + ["u"] * 39},
            "In 'c', 1 cell such as 'w' (row 1) had a value that training never saw.",
        ),
        ({"x": [None] * 39 + [1.0]}, "Column 'x' is missing in 39 of 40 rows, but had no gaps in training."),
    ],
)
def test_scoring(change, note):
    model, rows = id3gen.train(TABLE), TABLE | change
    assert warned(lambda: model.predict_table(rows)) == [note]
    assert warned(lambda: id3gen.predict(model, rows)) == [note]
    assert warned(lambda: id3gen.evaluate(model, rows)) == [note]


def test_one_row_and_the_estimator():
    frame = module("pandas").DataFrame(TABLE)
    module("sklearn")
    from id3gen.estimator import ID3Classifier

    estimator = ID3Classifier()
    assert "Left out" in warned(lambda: estimator.fit(frame.iloc[:, :3], frame["y"]))[0]
    assert "never saw" in warned(lambda: estimator.predict(frame.iloc[:, :3].assign(c="w")))[0]
    assert "never saw" in warned(lambda: estimator.model_.predict({"x": 1, "c": "w"}))[0]


def test_the_command_line_notes_and_clean_data_is_quiet(run, write):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        model = id3gen.train(TABLE, ignore="email")
        model.predict_table(TABLE | {"x": [None] * 20 + [1.0] * 20})
        assert "Left out" in run("train", write(as_csv(TABLE)), "-o", "m.json").err
        assert "'x' is missing in 1 of 1 row" in run("predict", "m.json", write("x,c / ,u")).err


def test_a_specification_with_repeated_rows_is_not_said_to_be_memorised():
    table = {"switch": ["on", "off"] * 10, "lamp": ["lit", "dark"] * 10}
    summary = id3gen.train(table).summary()
    assert "held-out figure does not matter" in summary and "memorised" not in summary
    assert "held-out" not in id3gen.train(table, folds=0).summary().lower()
