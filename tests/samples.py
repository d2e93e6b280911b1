"""Seeded random trees and tables, full of text that breaks careless code."""

import io
import random
import zipfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from id3gen import csv_text
from id3gen.model import file as model_file
from id3gen.model.bare import BareModel
from id3gen.model.columns import MARKERS, Column, Kind, Part, Source, SourceType
from id3gen.model.conditions import Among, Range
from id3gen.model.formats import DateFormat
from id3gen.model.overrides import Override, clauses_of
from id3gen.model.schema import Schema
from id3gen.model.times import WEEKDAYS, DurationFormat
from id3gen.model.tree import ABOVE, AT_MOST, Classification, Evidence, Moments, Node, Split, Tree
from id3gen.model.values import label_text
from id3gen.verification.job import Job
from id3gen.verification.rows import Rows

NAMES = [
    "Body Mass (g)", "owner's", "order", "天气", "prediction", "a|b", 'say "hi"', "back`tick", "class",
    "x*/y", "100%", "row", "m²", "µ", "μ", "a.b", "--x", "trail\\", "what??!", "errno", "clean",
    "2nd", "<script>", "{x}",
]  # fmt: skip
TEXTS = [
    "a", "A", "a ", " a", "A+", "A-", "á", "a\u0301", "ß", "ss", "晴", "雨", "😀", "😁", "O'Hare",
    "O''Hare", "C:\\temp\\", "*/", "/*", "??!", "${x}", "<=50K", '"', '"""', "a\nb", "a\rb", "a\tb",
    "\x1b[31m", "a\u200bb", "a\u202eb", "007", "7", "%s", "%", "--", "{0}", "missing", "unseen",
    "None", "a,b", "\\n", "encoding: latin-1",
]  # fmt: skip
CATEGORIES = [text for text in TEXTS if text == text.strip(" ")]
THRESHOLDS = [
    0.0, 0.1, -0.1, 0.02245, 1 / 3, 2.5, -3.0, 42.4, 1700000030.0, 2.0**53, 1e22, 1e-7, 1.5e100, -7e-100,
    0.30000000000000004, 123456.789012345678,
]  # fmt: skip


DOUBLES = Source(SourceType.FLOAT64)


def random_column(rng, name, kind=None):
    """Its source is drawn apart, so that a seed gives the same tree whatever that is."""
    column = _random_column(rng, name, kind)
    rng = random.Random(repr(column))
    gaps = rng.choice([(), (), ("",), ("", "?")])
    source = Source(SourceType.TEXT, gaps, padded=rng.random() < 0.15)
    if column.kind is Kind.BOOLEAN:
        source = replace(source, irregular=rng.random() < 0.3)
    return replace(column, source=source if rng.random() < 0.85 else None)


def _random_column(rng, name, kind):
    kind = kind or rng.choice(
        [Kind.NUMBER, Kind.NUMBER, Kind.CATEGORY, Kind.CATEGORY, Kind.BOOLEAN, Kind.DATE]
    )
    if kind is Kind.BOOLEAN:
        return Column(name, kind, categories=rng.choice([("no", "yes"), ("FALSE", "TRUE"), ("f", "t")]))
    if kind is Kind.CATEGORY:
        *categories, spelling = rng.sample(CATEGORIES, rng.randint(3, 12))
        column = Column(name, kind, categories=tuple(sorted(categories)), spellings={spelling: categories[0]})
        if rng.random() < 0.3:
            missing = (*(marker for marker in MARKERS if marker != "NA"), "\t")
            column = replace(column, categories=(*column.categories, "NA"), missing=missing)
        return column
    return Column(
        name, kind, missing=(*MARKERS, "999") if kind is Kind.NUMBER and rng.random() < 0.2 else MARKERS
    )


def timestamp_columns(name, source, **format):
    day = Column(name, Kind.DATE, date_format=DateFormat(**format), source=source)
    hour = replace(day, name=f"hour of {name}", kind=Kind.NUMBER, part=Part.HOUR, of=name, whole=True)
    weekday = replace(
        day, name=f"weekday of {name}", kind=Kind.CATEGORY, part=Part.WEEKDAY, of=name, categories=WEEKDAYS
    )
    return [day, hour, weekday]


def time_tree(seed, splits=14):
    """Between them, the first six seeds have each kind of time in each format."""
    plain, odd = Source(SourceType.TEXT), Source(SourceType.TEXT, irregular=True)
    oracle = {"patterns": ("D-M-y",), "month_names": ("jan", "mar"), "time_edits": ((".", ":"),)}

    def duration(name, source=plain, **format):
        return Column(name, Kind.DURATION, duration_format=DurationFormat(**format), source=source)

    months = DateFormat(("M-y", "M/Y", "Y-M"), ("feb", "march"))
    columns = [
        timestamp_columns("at", plain),
        [Column("time", Kind.TIME, source=plain), duration("wait"), duration("lap", minutes_first=True)],
        timestamp_columns("Sent (UTC)", plain, utc=True),
        [
            Column("time", Kind.TIME, source=odd),
            duration("a", units=("d", "h", "min", "s")),
            duration("b", iso=True),
        ],
        [
            *timestamp_columns("seen", plain, **oracle),
            Column("month", Kind.DATE, date_format=months, source=plain),
        ],
        [*timestamp_columns("u", plain, utc=True, patterns=("M/D/Y",))[1:], timestamp_columns("v", None)[2]],
    ][seed % 6]
    return random_tree(seed, splits, columns, labels=list("abc"))


def random_threshold(rng, column):
    if column.part:
        return float(rng.choice([0, 7, 11, 12, 22]))
    if column.kind is Kind.TIME:
        return float(rng.choice([0, 3599, 28799, 43199, 46829, 86398]))
    if column.kind is Kind.DURATION:
        return rng.choice([-1800.0, 0.0, 0.000001, 83.1, 3600.0, 5400.0, 86400.0, 93784.5, 1e8])
    threshold = rng.choice([*THRESHOLDS, round(rng.uniform(-50, 50), rng.randrange(7))])
    return date(2020, 1, 1) + timedelta(rng.randrange(2000)) if column.kind is Kind.DATE else threshold


def random_split(rng, column):
    if not column.kind.ordered:
        values = rng.sample(column.categories, rng.randint(2, len(column.categories)))
        count = rng.randint(2, min(4, len(values)))
        groups = [tuple(sorted(values[start::count])) for start in range(count)]
        if rng.random() < 0.2:
            return Split(column.name, (*groups, ()), count, rng.randrange(count))
        return Split(column.name, tuple(groups), rng.randrange(count), rng.randrange(count))
    if rng.random() < 0.15:
        return Split(column.name, ((AT_MOST,), ()), 1, 0)
    threshold = random_threshold(rng, column)
    return Split(column.name, ((AT_MOST,), (ABOVE,)), rng.randrange(2), 0, threshold)


def checked(nodes, columns, labels, abstain=False, positive=None):
    """Through the file format, so that only valid models are tested."""
    schema = Schema("sample", "label", tuple(sorted(labels, key=label_text)), (), tuple(columns), positive)
    return model_file.loads(model_file.dumps(BareModel(schema, Tree(abstains=abstain, nodes=tuple(nodes)))))


def node_of(label, rows=1, correct=1, split=None):
    return Node(split=split, value=Classification(label, correct / rows), evidence=Evidence(rows, correct))


def node_with(rows_of, label=None, split=None):
    """A node whose probabilities are the shares of these rows by class. It may have any label."""
    label, rows = max(rows_of, key=rows_of.get) if label is None else label, sum(rows_of.values())
    weights = {label_text(each): count for each, count in rows_of.items() if count}
    others = {text: count / rows for text, count in weights.items() if text != label_text(label)}
    value = Classification(label, rows_of[label] / rows, others if len(rows_of) > 2 else None)
    return Node(split=split, value=value, evidence=Evidence(rows, rows_of[label], weights))


def one_rule_each(leaves, positive=None, abstain=False):
    """Categories c0, c1, ... of x lead to the leaves. A leaf is its rows by class, or those and a label."""
    leaves = [each if isinstance(each, tuple) else (each, None) for each in leaves]
    categories = [f"c{place}" for place in range(len(leaves))]
    totals = {label: sum(rows_of[label] for rows_of, _ in leaves) for label in leaves[0][0]}
    root = node_with(totals, split=Split("x", tuple((each,) for each in categories), 0, 0))
    column = Column("x", Kind.CATEGORY, categories=tuple(sorted(categories)))
    return checked([root, *(node_with(*leaf) for leaf in leaves)], [column], totals, abstain, positive)


def relabelled(model, label_of):
    """`label_of` takes a node's place and its label."""
    nodes = [
        replace(node, value=replace(node.value, label=label_of(index, node.value.label)))
        for index, node in enumerate(model.tree.nodes)
    ]
    return checked(nodes, model.schema.columns, {node.value.label for node in nodes})


def random_labels(rng):
    texts = rng.sample(TEXTS, rng.randint(2, 5))
    return rng.choice([texts, texts, texts, [False, True], [-3, 0, 30, 2**40]])


def random_tree(seed, splits=25, columns=None, labels=None):
    rng = random.Random(seed)
    columns = columns or [random_column(rng, name) for name in rng.sample(NAMES, rng.randint(2, 6))]
    labels = labels or random_labels(rng)
    nodes, budgets, classes_rng = [], [splits], random.Random(seed)
    while budgets:
        budget, rows = budgets.pop(), rng.randint(1, 50)
        correct = rng.randint(1, rows)
        split = random_split(rng, rng.choice(columns)) if budget else None
        label = rng.choice(labels)
        # The wrong rows are in at most two classes, so that many probabilities are exactly 0.
        rivals = classes_rng.choices([each for each in labels if each != label], k=2)
        classes = [label] * correct + classes_rng.choices(rivals, k=rows - correct)
        nodes.append(node_with({each: classes.count(each) for each in labels}, label, split))
        if split:
            stops = sorted(rng.randrange(budget) for _ in split.groups[1:])
            budgets += [stop - start for start, stop in zip([0, *stops], [*stops, budget - 1], strict=True)]
    return checked(nodes, columns, labels, rng.random() < 0.3, classes_rng.choice(labels))


def number_tree(seed, splits=20, numbers=None):
    """A regression tree. One of its numbers is a decimal that SQLite misreads."""
    model, rng = random_tree(seed, splits), random.Random(seed)
    awkward = [0.0, -0.5, 0.022454, 184500.0, 1e12 + 0.25, 0.3130226028930075, -3e-7, 1e22, 2.5e-40]

    def as_number(node):
        value = rng.choice(numbers or [*awkward, round(rng.gauss(0, 1000), rng.randrange(5))])
        evidence = Evidence(node.evidence.rows, moments=Moments(value, rng.choice([0.0, 31_234.0])))
        return replace(node, value=value, evidence=evidence)

    schema = replace(model.schema, labels=(), positive=None, target_column=Column("label", Kind.NUMBER))
    tree = replace(model.tree, nodes=tuple(map(as_number, model.tree.nodes)))
    return model_file.loads(model_file.dumps(BareModel(schema, tree)))


def random_condition(rng, column):
    missing = rng.random() < 0.3
    if not column.kind.ordered:
        values = rng.sample(column.categories, rng.randint(0 if missing else 1, 2))
        return Among(
            column.name, frozenset(values), negated=bool(values) and rng.random() < 0.3, missing=missing
        )
    low, high = sorted(random_threshold(rng, column) for _ in range(2))
    bounds = [(low, None), (None, high), *([(low, high)] if low < high else [])]
    if rng.random() < 0.15:
        return Range(column.name, present=not missing, missing=missing)
    return Range(column.name, *rng.choice(bounds), missing=missing)


def with_random_overrides(model, seed):
    """They have so few columns to choose from that they overlap."""
    rng, overrides = random.Random(seed), []
    for name in rng.sample([text for text in TEXTS if text.strip()], rng.randint(1, 5)):
        columns = rng.sample(model.schema.columns, rng.randint(1, 2))
        region, node = {each.name: random_condition(rng, each) for each in columns}, rng.choice(model.nodes)
        overrides.append(Override(name, clauses_of(region), node.value, node.evidence))
    return model_file.loads(model_file.dumps(BareModel(model.schema, model.tree, overrides=tuple(overrides))))


def priced_table(seed, rows=600, noise=5.0):
    """The price is 100, 150 or 240, plus noise."""
    rng = np.random.default_rng(seed)
    size, zone = rng.integers(20, 120, rows), rng.choice(["a", "b", "c", "d"], rows)
    price = np.where(size <= 60, 100, np.where(np.isin(zone, ["a", "c"]), 150, 240))
    return {
        "size": size,
        "zone": zone,
        "other": rng.random(rows).round(3),
        "price": (price + rng.normal(0, noise, rows)).round(2),
    }


def staircase(depth):
    """One path of `depth` tests, which turns left and right by turns."""
    nodes, later = [], []
    for step in range(depth):
        leaf, leftward = node_of("ab"[step // 2 % 2]), step % 2
        threshold = float(1000 - step if leftward else step)
        nodes.append(node_of("a", split=Split("x", ((AT_MOST,), (ABOVE,)), 1 - leftward, 0, threshold)))
        (later if leftward else nodes).append(leaf)
    return checked(
        [*nodes, node_of("c"), *reversed(later)], [Column("x", Kind.NUMBER, source=DOUBLES)], "abc"
    )


def balanced(leaves):
    """Nests as deeply as a tree of its size can."""
    rng, nodes, stack = random.Random(0), [], [(leaves, 0, (0.0, 0.0, 0.0), 2.0**10)]
    while stack:
        size, depth, corner, width = stack.pop()
        axis, split = depth % 3, None
        if size > 1:
            middle = corner[axis] + width / 2
            split = Split("xyz"[axis], ((AT_MOST,), (ABOVE,)), rng.randrange(2), 0, middle)
            upper = tuple(middle if each == axis else low for each, low in enumerate(corner))
            width /= 2 if axis == 2 else 1
            stack += [(size - size // 2, depth + 1, upper, width), (size // 2, depth + 1, corner, width)]
        nodes.append(node_of("abcde"[len(nodes) % 5], split=split))
    return checked(nodes, [Column(name, Kind.NUMBER, source=DOUBLES) for name in "xyz"], "abcde")


def random_table(seed, rows=300, noise=0.1, blanks=0.05):
    """Columns of every kind. The label follows a small rule."""
    rng = random.Random(seed)
    table = {"Body Mass (g)": [], "owner's": [], "order": [], "天气": [], "since": [], "label": []}
    for _ in range(rows):
        mass, owner, order = round(rng.gauss(50, 15), 1), rng.choice(["yes", "no"]), rng.randrange(4)
        sky, since = (
            rng.choice(["晴", "雨", "O'Hare", "a\\", "A", "a"]),
            date(2020, 1, 1) + timedelta(rng.randrange(900)),
        )
        label = "high" if mass > 60 else "mid" if sky in ("晴", "a") and owner == "yes" else "low"
        label = "mid" if since.year == 2022 and order > 1 else label
        cells = [None if rng.random() < blanks else cell for cell in (mass, owner, order, sky, since)]
        label = rng.choice(["high", "mid", "low"]) if rng.random() < noise else label
        for column, cell in zip(table.values(), [*cells, label], strict=True):
            column.append(cell)
    return table


def noise_table(seed, rows):
    """Two labels that have nothing to do with the inputs."""
    rng = np.random.default_rng(seed)
    numbers = {name: rng.random(rows).round(3) for name in ("u", "v")}
    return (
        numbers
        | {name: rng.choice(list("abc"), rows) for name in "cde"}
        | {"y": rng.choice(["p", "q"], rows)}
    )


def risky_table(seed, rows=4000):
    """The label `bad` is rare, and nowhere the commoner. The true risks are 1%, 10% and 30%."""
    rng = np.random.default_rng(seed)
    debt, region = rng.random(rows).round(3), rng.choice(["north", "south", "east"], rows)
    risk = np.where(debt <= 0.6, 0.01, np.where(region == "east", 0.3, 0.1))
    labels = np.where(rng.random(rows) < risk, "bad", "good")
    return {"debt": debt, "region": region, "age": rng.integers(18, 80, rows), "outcome": labels}


def accuracy(model, table):
    return np.mean(np.array(model.predict_table(table)) == np.array(table[model.target]))


def rows_of(table, places):
    return {name: [column[place] for place in places] for name, column in table.items()}


def ids(model):
    return {rule.id for rule in model.rules()}


def as_csv(table):
    rows = (
        [("" if cell is None else str(cell)) for cell in row] for row in zip(*table.values(), strict=True)
    )
    return csv_text.line(table) + "".join(map(csv_text.line, rows))


def texts(model):
    return [(str(rule), rule.rows, rule.correct) for rule in model.rules()]


def save(tree, name):
    Path(name).write_bytes(model_file.dumps(tree).encode())


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def job_for(model, options, rows, **others):
    return Job(model, options, Rows.of(model.schema, rows), Rows.of(model.schema, []), **others)
