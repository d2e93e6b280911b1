"""A lowered program means what its model means, and has no test that a person would leave out."""

import math
import operator
import random
from itertools import product

import pytest
from msgspec.structs import replace
from samples import balanced, checked, node_of, random_tree

import id3gen
from id3gen.lower.layout import Semantics, lower
from id3gen.lower.predicates import Missing
from id3gen.lower.program import And, Between, Compare, In, IsMissing, Not, OrMissing, simple_tests
from id3gen.lower.routines import as_routines
from id3gen.model.columns import Column, Kind, Source, SourceType
from id3gen.model.tree import ABOVE, AT_MOST, Split

COLUMNS = [
    Column("x", Kind.NUMBER),
    Column("y", Kind.NUMBER),
    Column("c", Kind.CATEGORY, categories=tuple("abcd")),
]
FOR_NUMBERS = [Missing.FAILS, Missing.NAN, Missing.SMALLEST, Missing.RAISES]
FOR_CATEGORIES = [Missing.FAILS, Missing.MEMBER, Missing.RAISES]
STAND_INS = dict(zip(FOR_NUMBERS, [math.nan, math.nan, -math.inf, None], strict=True))


def holds(predicate, row, semantics):
    """Runs a predicate as a target with those semantics would."""
    match predicate:
        case And(operands):
            return all(holds(each, row, semantics) for each in operands)
        case Between(above, at_most):
            return holds(above, row, semantics) and holds(at_most, row, semantics)
        case OrMissing(operand):
            return row[operand.column] is None or holds(operand, row, semantics)
        case Not(operand):
            assert semantics.missing[Kind.NUMBER] is Missing.NAN
            return not holds(operand, row, semantics)
        case IsMissing(column, negated):
            return (row[column] is None) != negated
        case In(column, values, negated):
            if semantics.missing[Kind.CATEGORY] is Missing.RAISES:
                assert not (negated and row[column] is None)
            if semantics.missing[Kind.CATEGORY] is not Missing.MEMBER:
                assert None not in values
                return row[column] is not None and (row[column] in values) != negated
            return (row[column] in values) != negated
        case Compare(column, sign, bound, is_present, missing_is_largest):
            assert not (is_present and row[column] is None)
            stand_in = math.inf if missing_is_largest else STAND_INS[semantics.missing[Kind.NUMBER]]
            value = stand_in if row[column] is None else row[column]
            return {"<=": operator.le, ">": operator.gt}[sign](value, bound)


def answer_of(program, row, semantics, routines=()):
    depth = 0
    for step in program.steps:
        if step.depth != depth or step.kind == "close":
            continue
        if step.test is None or holds(step.test, row, semantics):
            if step.calls is not None:
                return answer_of(routines[step.calls], row, semantics, routines)
            if step.kind != "open":
                return step.answer and step.answer["label"]
            depth += 1
    raise AssertionError("The row left its block.")


def crowded_tree(seed):
    """Few columns, thresholds and labels, so that tests repeat and answers meet."""
    rng, columns = random.Random(seed), COLUMNS[:1] if seed % 2 else COLUMNS
    model = random_tree(seed, 4 + seed % 20, columns, list("pq"))
    nodes = [
        replace(node, split=replace(node.split, threshold=float(rng.randrange(8))))
        if node.split and node.split.threshold is not None
        else node
        for node in model.tree.nodes
    ]
    return checked(nodes, COLUMNS, "pq", model.tree.abstains)


@pytest.mark.parametrize("nesting", [0, 1, 60])
@pytest.mark.parametrize("for_numbers", FOR_NUMBERS, ids=lambda each: each.name)
@pytest.mark.sampled
def test_a_program_answers_as_its_model_does(for_numbers, nesting):
    numbers = [None, *map(float, range(9))]
    rows = [dict(zip("xyc", row, strict=True)) for row in product(numbers, numbers[::3], [None, *"abcdz"])]
    for seed in range(150):
        model, for_categories = crowded_tree(seed), FOR_CATEGORIES[seed // 3 % 3]
        semantics = Semantics({Kind.NUMBER: for_numbers, Kind.CATEGORY: for_categories}, nesting)
        program = lower(model, ["label"], semantics)
        assert [answer_of(program, row, semantics) for row in rows] == [
            model.label(model.leaf_of_values(row)) for row in rows
        ]


def test_without_blocks_a_rule_has_one_range_for_each_column():
    program = lower(balanced(130), ["label"], Semantics({Kind.NUMBER: Missing.FAILS}, max_nesting=0))
    assert {step.kind for step in program.steps[:-1]} == {"rule"}
    bounds = [
        [(test.column, test.operator) for test in simple_tests(step.test) if isinstance(test, Compare)]
        for step in program.steps[:-1]
    ]
    assert all(len(set(each)) == len(each) for each in bounds) and max(map(len, bounds)) > 3


@pytest.mark.parametrize("budget", [1, 5, 40])
def test_routines_are_short_and_answer_as_the_whole_program_does(budget):
    rng, semantics = random.Random(budget), Semantics({Kind.NUMBER: Missing.FAILS})
    program = lower(balanced(300), ["label"], semantics)
    routines = as_routines(program, budget)
    assert max(len(routine.steps) for routine in routines) <= 2 * budget + 2 < len(program.steps)
    for _ in range(300):
        row = {name: rng.choice([None, *range(0, 1024, 50)]) for name in "xyz"}
        assert answer_of(routines[0], row, semantics, routines) == answer_of(program, row, semantics)
    assert as_routines(program, 10**6) == [program]


def test_a_typed_boolean_is_never_unseen():
    column = Column("b", Kind.BOOLEAN, categories=("no", "yes"))
    root = node_of("p", split=Split("b", (("no",), ("yes",)), 0, 0))
    model = checked([root, node_of("p"), node_of("q")], [column], "pq", abstain=True)
    for has_typed_cells in (False, True):
        semantics = Semantics({Kind.BOOLEAN: Missing.MEMBER}, has_typed_cells=has_typed_cells)
        assert lower(model, ["label"], semantics).can_abstain is not has_typed_cells


def rules_in_python(shape, gaps=()):
    """A shape is a label, or a column, a threshold, the side of missing values, and two shapes."""
    nodes, stack = [], [shape]
    while stack:
        shape = stack.pop()
        if isinstance(shape, str):
            nodes.append(node_of(shape))
            continue
        column, threshold, missing, low, high = shape
        nodes.append(node_of("a", split=Split(column, ((AT_MOST,), (ABOVE,)), missing, 0, float(threshold))))
        stack += [high, low]
    columns = [Column(name, Kind.NUMBER, source=Source(SourceType.FLOAT64, gaps)) for name in "xy"]
    lines = id3gen.compile(checked(nodes, columns, "abc")).split("\n\n\n")
    body = next(each for each in lines if each.startswith("def predict")).split("\n\n")[-1]
    return [line[4:] for line in body.splitlines()]


def without_comments(lines):
    return " ".join(line.partition("  #")[0].strip() for line in lines)


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        (("x", 1, 0, "a", ("x", 5, 0, "b", "a")), 'if 1 < x <= 5: return "b" return "a"'),
        (("x", 1, 1, "a", ("x", 5, 1, "a", "b")), 'if x <= 5: return "a" return "b"'),
        (
            ("x", 1, 0, "a", ("y", 5, 0, "a", "b")),
            'if isnan(x) or x <= 1: return "a" if y > 5: return "b" return "a"',
        ),
        (("x", 1, 0, "a", ("x", 0, 0, "c", "b")), 'if x > 1: return "b" return "a"'),
    ],
    ids=["two bounds", "one bound", "two columns", "a dead branch"],
)
def test_what_a_person_would_join_is_joined(shape, expected):
    assert without_comments(rules_in_python(shape)) == expected


def test_no_guard_follows_a_test_that_missing_values_fail():
    deep = ("y", 1, 0, ("y", 0, 0, "a", "b"), ("y", 2, 0, "c", "a"))
    shape = ("x", 1, 0, ("y", 9, 0, deep, "b"), ("x", 5, 0, "c", ("y", 1, 0, "a", "b")))
    assert "isnan(x)" not in without_comments(rules_in_python(shape))


def test_a_comment_says_where_gaps_went_only_if_training_had_some():
    shape = ("x", 1, 0, "a", "b")
    assert rules_in_python(shape)[0] == "if x > 1:"
    assert rules_in_python(shape, gaps=("",))[0] == "if x > 1:  # missing fails"
