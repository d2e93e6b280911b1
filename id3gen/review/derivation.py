"""The steps of ID3, for a person to follow with a pencil."""

from collections.abc import Iterator, Mapping, Sequence

from id3gen.model.sentences import spoken
from id3gen.model.steps import ColumnStep, Step
from id3gen.review.blocks import Block, Grid
from id3gen.text import decimals, joined

BLANKS = (
    "A blank among categories counts as a value of its own, with its own branch. Blanks among ordered values "
    "go together: to the side of the threshold that gains more, or into a branch of their own if that gains "
    "most. No row is left out, or shared between branches."
)
_TERMS = (
    "Entropies and gains are in bits. A column's gain is the node's entropy less the mean of its branches' "
    "entropies, weighted by their rows. The gain ratio divides that by the entropy of the branches' sizes. "
    "A column that has only one value in a node is not listed there."
)
_TIE = 1e-9


def _count(rows: float) -> str:
    return f"{rows:,}" if isinstance(rows, int) else f"{rows:,.2f}"


def _counts(classes: Mapping[str, float]) -> str:
    return ", ".join(f"{spoken(label)}: {_count(rows)}" for label, rows in classes.items() if rows)


def _lines(column: ColumnStep) -> Iterator[list[str]]:
    figures = [column["name"], *(decimals(column[key]) for key in ("entropy_after", "gain", "gain_ratio"))]
    for branch in column["branches"]:
        classes, text = branch["classes"], branch["text"].removeprefix(spoken(column["name"]) + " ")
        name, *totals = figures
        yield [
            name,
            text,
            _count(sum(classes.values())),
            _counts(classes),
            decimals(branch["entropy"]),
            *totals,
        ]
        figures = [""] * len(figures)


def _choice(step: Step) -> str:
    chosen = next(column for column in step["columns"] if column["name"] == step["choice"])
    tied = [
        spoken(each["name"])
        for each in step["columns"]
        if each is not chosen and each["gain"] > chosen["gain"] - _TIE
    ]
    text = f"Split on {spoken(chosen['name'])}, which has the highest gain, {decimals(chosen['gain'])}."
    return f"{text} It ties with {joined(tied, 'and')}, and the leftmost column wins." if tied else text


def _step_blocks(number: int, step: Step, max_depth: int | None) -> list[Block]:
    place, classes = " and ".join(step["path"]) or "all rows", step["classes"]
    rows = sum(classes.values())
    title = f"Node {number:,}, {place}: {_count(rows)} {'row' if rows == 1 else 'rows'} ({_counts(classes)})."
    title += f" Entropy: {decimals(step['entropy'])}."
    if step["choice"] is not None:
        headers = ("column", "branch", "rows", "classes", "entropy", "mean entropy", "gain", "gain ratio")
        return [
            title,
            Grid(headers, [line for column in step["columns"] for line in _lines(column)]),
            _choice(step),
        ]
    if classes[step["label"]] == rows:
        cause = "Its rows have one class"
    elif len(step["path"]) == max_depth:
        cause = "It is as deep as was asked"
    else:
        cause = "No column can divide its rows"
    verdict = f"{title} {cause}, so it is a leaf: {spoken(step['label'])}."
    if list(classes.values()).count(classes[step["label"]]) > 1:
        verdict += " A tie goes to the class that is commoner in the whole table, and then to the first."
    return [verdict]


def derivation_blocks(steps: Sequence[Step], max_depth: int | None) -> list[Block]:
    blocks: list[Block] = [_TERMS, BLANKS]
    for number, step in enumerate(steps, 1):
        blocks += _step_blocks(number, step, max_depth)
    return blocks
