"""Every language and every running dialect against the reference prediction."""

import pytest
from conftest import EXAMPLES, IS_FULL_RUN, SQL_TARGETS, TOOLCHAINS, database, need, program, toolchain
from samples import (
    as_csv,
    balanced,
    job_for,
    number_tree,
    one_rule_each,
    random_table,
    random_tree,
    staircase,
    time_tree,
)

import id3gen
from id3gen.lower.layout import Semantics
from id3gen.options import OUTPUTS, CodeOptions, FileOptions
from id3gen.score.table import ScoringTable
from id3gen.targets import TARGETS
from id3gen.verification.check import check
from id3gen.verification.probes import probe_rows
from id3gen.verification.rows import Rows

RUNS = [
    *((lang, None, None) for lang in TARGETS if lang not in ("sql", "c")),
    *(("c", None, compiler) for compiler in ("cc", "clang")),
    *(("sql", dialect, engine) for dialect, engine in SQL_TARGETS),
]
MANY_LEAVES = 5000 if IS_FULL_RUN else 1000


def rows_of(path, model):
    return list(Rows.from_table(model.schema, ScoringTable(path, FileOptions(), ())))


def pytest_generate_tests(metafunc):
    """Where each check starts a compiler of its own, the quick run takes only the tests that are marked."""
    runs = RUNS
    if not IS_FULL_RUN and not metafunc.definition.get_closest_marker("quick"):
        runs = [run for run in RUNS if run[0] not in TOOLCHAINS and run[2] != "clang"]
    metafunc.parametrize("agrees", runs, indirect=True, ids=lambda run: "-".join(filter(None, run)))


@pytest.fixture
def agrees(request, monkeypatch):
    """Checks a tree on one target, and returns the result."""
    lang, dialect, engine = request.param
    toolchain(lang)
    if lang == "c":
        monkeypatch.setenv("CC", f"{program(engine)} -Wall -Wextra -Werror -pedantic")
    with database(engine if lang == "sql" else "sqlite") as opened:

        def checked(tree, rows=None, form="select", outputs=("label",), inputs="auto"):
            if lang == "c":
                form = "table" if form in ("case", "dbt") else "select"
            options = CodeOptions(dialect=dialect, form=form, outputs=outputs, inputs=inputs)
            result = check(
                job_for(tree, options, rows or probe_rows(tree, outputs), database=opened), lang, ""
            )
            need(f"{lang} ({result.problem})", result.ran)
            assert result.status == "passed", result.problem or result.examples
            return result

        def seeds(count):
            return range(min(count, 4) if engine == "spark" else count)

        # Excel's limits leave a formula no room for the largest trees.
        checked.is_small = lang == "spreadsheet"
        checked.seeds, checked.portable = seeds, lang == "sql" and not dialect
        yield checked


@pytest.mark.quick
def test_awkward_names_every_output_and_timestamps(agrees):
    agrees(random_tree(1), outputs=OUTPUTS)
    agrees(time_tree(2))


@pytest.mark.parametrize("inputs", ["auto", "typed", "text"])
@pytest.mark.sampled
def test_random_trees(agrees, inputs):
    for seed in agrees.seeds(20 if inputs == "auto" else 8):
        outputs = [("label",), OUTPUTS, ("rule",), ("label",), ("probability",)][seed % 5]
        agrees(
            random_tree(seed),
            form=("select", "case", "view", "dbt")[seed % 4],
            outputs=outputs,
            inputs=inputs,
        )


@pytest.mark.parametrize(("inputs", "form"), [("auto", "select"), ("typed", "view"), ("text", "case")])
@pytest.mark.sampled
def test_times(agrees, inputs, form):
    for seed in range(6) if form == "select" else agrees.seeds(6):
        agrees(time_tree(seed, 4 if form == "case" else 14), form=form, inputs=inputs)


def test_random_regression_trees(agrees):
    for seed in agrees.seeds(12):
        agrees(
            number_tree(seed, 20 if seed else 0),
            form=("select", "case", "view", "dbt")[seed % 4],
            outputs=[("label",), ("label", "rule"), ("label",)][seed % 3],
        )


def test_risks_and_probabilities_of_random_trees(agrees):
    lists = [("risk",), ("probabilities",), ("label", "risk"), ("probability", "risk", "probabilities")]
    for seed in agrees.seeds(12):
        form = ("select", "case", "view")[seed % 3]
        agrees(random_tree(seed + 100, splits=8), form=form, outputs=lists[seed % 4])


@pytest.mark.parametrize(
    "outputs", ["risk", "probabilities", "reason", "rule,probability", ",".join(OUTPUTS)]
)
def test_a_probability_of_0_is_not_abstaining(agrees, outputs):
    leaves = [{"a": 3, "b": 0}, ({"a": 2, "b": 0}, "b"), {"a": 0, "b": 4}]
    agrees(one_rule_each(leaves, positive="b", abstain=True), outputs=[outputs])


def test_rules_without_blocks(agrees, monkeypatch):
    """Each rule then joins several tests, and has two bounds on some columns."""
    monkeypatch.setattr(Semantics, "max_nesting", property(lambda _: 0, lambda _, value: None))
    agrees(balanced(40 if agrees.is_small else 130))
    for seed in range(3):
        agrees(random_tree(3 + seed))


def test_a_very_deep_tree(agrees):
    depth = 60 if agrees.is_small else 300
    assert agrees(staircase(depth)).leaves_reached == depth + 1


@pytest.mark.sampled
def test_a_tree_of_very_many_leaves(agrees):
    cells = range(16, 1024, 32)
    rows = [
        {"x": float(x), "y": float(y), "z": float(z)} for x in cells for y in cells[::2] for z in cells[::2]
    ]
    rows += [{**row, name: None} for row in rows[::97] for name in row]
    leaves = 200 if agrees.is_small else MANY_LEAVES
    assert agrees(balanced(leaves), rows).leaves_reached == leaves


def test_deep_nesting_as_a_bare_case(agrees):
    for inputs in ("auto", "text"):
        assert agrees(balanced(130), form="case", inputs=inputs).leaves_reached == 130


def test_the_penguins(agrees):
    path = EXAMPLES / "penguins.csv"
    model = id3gen.train(path, folds=0, algorithm="id3")
    agrees(model, probe_rows(model) + rows_of(path, model), outputs=("label", "probability", "rule"))


@pytest.mark.parametrize("options", [{}, {"algorithm": "ranked", "unseen": "abstain"}], ids=str)
@pytest.mark.sampled
def test_a_table_of_every_kind(agrees, write, options):
    path = write(as_csv(random_table(1)))
    model = id3gen.train(path, folds=0, max_depth=3 if agrees.is_small else None, **options)
    agrees(model, probe_rows(model) + rows_of(path, model))


@pytest.mark.parametrize(
    "cells",
    [
        ["−3,5 €", "950,25 €", "1 200,5 €", "12 000 €"],
        ["(1,200.50)", "5", "1,000", "2,500,000.5"],
        ["3,5", "750", "1.200", "2.500.000,5"],
        ["31/12/2023", "1/2/2024", "05/3/2024 10:30", "7/11/2024"],
        ["5 Jan 99", "25 May 24", "1 December 24", "2-Feb-25"],
    ],
    ids=lambda cells: cells[2],
)
@pytest.mark.sampled
def test_numbers_and_dates_as_the_training_file_spelled_them(agrees, write, cells):
    model = id3gen.train(
        write("x;y / " + " / ".join(map(";".join, zip(cells, "abcd", strict=True)))), algorithm="id3"
    )
    assert model.schema.columns[0].kind.ordered
    assert [model.predict({"x": cell}) for cell in cells] == list("abcd")
    if agrees.portable and "1.200" in cells:
        with pytest.raises(id3gen.InputError, match="`dialect`"):
            id3gen.compile(model, "sql")
    else:
        agrees(model, probe_rows(model) + [{"x": cell} for cell in cells])


def test_words_after_a_date(agrees, write):
    agrees(
        id3gen.train(write("x,y / 13/01/2024,a / 13/03/2024,b")),
        [{"x": "4/01/2024 EST"}, {"x": "04/03/2024 1pm"}],
    )
