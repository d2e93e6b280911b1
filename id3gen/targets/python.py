"""A standalone Python module."""

import keyword
from collections.abc import Iterable

from id3gen.lower.steps import Answer, Plan
from id3gen.model.columns import (
    FALSE_WORDS,
    FIRST_SHORT_YEAR,
    ISO_FORMAT,
    MARKERS,
    TRUE_WORDS,
    Column,
    Kind,
    date_pattern,
)
from id3gen.model.conditions import Among, Condition
from id3gen.model.tree import Threshold, Tree
from id3gen.options import CodeOptions
from id3gen.targets.code import LINE_WIDTH, Code, bracketed, indent, render
from id3gen.targets.header import header, outputs_in_words
from id3gen.targets.names import Names
from id3gen.text import plain_number, visible

# Names that the module itself uses, and one that linters find ambiguous.
_TAKEN = [*keyword.kwlist, "row", "predict", "date", "isnan", "nan", "re", "l"]


def string(text: str) -> Code:
    return Code('"' + visible(text.replace("\\", "\\\\").replace('"', '\\"')) + '"')


def literal(value: Threshold) -> Code:
    return string(value) if isinstance(value, str) else Code(plain_number(value))


def _strings(texts: Iterable[str]) -> list[str]:
    return [string(text) for text in texts]


def _set(texts: Iterable[str]) -> Code:
    return Code("{" + ", ".join(_strings(texts)) + "}")


def _test(condition: Condition, name: str, column: Column, depth: int) -> Code:
    if isinstance(condition, Among):
        items = _strings(sorted(condition.values)) + ["None"] * (condition.missing != condition.negated)
        if items == ["None"]:
            return Code(f"{name} is not None" if condition.negated else f"{name} is None")
        if len(items) == 1:
            return Code(f"{name} {'!=' if condition.negated else '=='} {items[0]}")
        opening = f"{name} {'not in' if condition.negated else 'in'} {{"
        return Code(bracketed(opening, items, "}", depth, last_comma=True))
    number = column.kind is Kind.NUMBER
    absent, present = (
        (f"isnan({name})", f"not isnan({name})") if number else (f"{name} is None", f"{name} is not None")
    )
    if condition.no_value or condition.any_value:
        return Code(absent if condition.missing else present)
    test = (
        f"{name} > {literal(condition.above)}"
        if condition.at_most is None
        else f"{name} <= {literal(condition.at_most)}"
    )
    return Code(f"{absent} or {test}" if condition.missing else test if number else f"{present} and {test}")


def _answer(answer: Answer | None) -> Code:
    if answer is None:
        return Code("None")
    values = [string(value) if isinstance(value, str) else repr(value) for value in answer.values()]
    return Code(values[0] if len(values) == 1 else f"Prediction({', '.join(values)})")


def _reading(column: Column, name: str) -> Code:
    """The statement that reads one column, with only the arguments that are not the usual ones."""
    key = string(column.name)
    arguments = [
        "row",
        f"{string(column.header)} if {string(column.header)} in row else {key}" if column.header else key,
    ]
    if column.kind is Kind.BOOLEAN:
        arguments += _strings(reversed(column.categories))
    if set(column.missing) != set(MARKERS):
        fewer, more = sorted(set(MARKERS) - set(column.missing)), sorted(set(column.missing) - set(MARKERS))
        changes = [f" {sign} {_set(texts)}" for sign, texts in (("-", fewer), ("|", more)) if texts]
        arguments.append(f"missing=_MISSING{''.join(changes)}")
    if column.spellings:
        pairs = [f"{string(text)}: {string(category)}" for text, category in column.spellings.items()]
        arguments.append(bracketed("spellings={", pairs, "}", 2, last_comma=True))
    if column.replacements:
        pairs = [f"({string(old)}, {string(new)})" for old, new in column.replacements]
        arguments.append(bracketed("replace=[", pairs, "]", 2, last_comma=True))
    if column.date_formats:
        patterns = [string(date_pattern(each)) for each in column.date_formats]
        arguments.append(bracketed("patterns=[", patterns, "]", 2, last_comma=True))
    line = f"{name} = _{column.kind}({', '.join(arguments)})"
    if len(line) > LINE_WIDTH - 4:
        line = f"{name} = _{column.kind}(" + "".join(f"\n        {each}," for each in arguments) + "\n    )"
    if column.kind is Kind.NUMBER and column.sentinels:
        line += f"\n    if {name} in {{{', '.join(map(literal, column.sentinels))}}}:\n        {name} = nan"
    return Code(line)


def emit(tree: Tree, options: CodeOptions, command: str, file_name: str) -> dict[str, str]:
    plan = Plan(tree, options.outputs)
    scope = Names(_TAKEN)
    names = {column.name: scope.variable(column.name) for column in plan.columns}
    steps = [
        {
            "kind": step.kind,
            "indent": indent(step.depth + 1),
            "test": next(
                (_test(c, names[c.column], tree.column[c.column], step.depth + 1) for c in step.conditions),
                None,
            ),
            "answer": _answer(step.answer),
            "evidence": Code(step.evidence),
        }
        for step in plan.steps()
    ]
    types = {output: Code("float" if output == "probability" else "str") for output in options.outputs}
    usage = f"predict(row) returns {outputs_in_words(options.outputs)}"
    usage += ", or None for a value not seen in training." if plan.abstains else "."
    if plan.columns:
        usage += (
            " The row maps these names to values or to raw CSV text. None, NaN and empty text are missing."
        )
    lines = [
        line.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
        for line in header(tree, usage, plan.columns, command)
    ]
    ordered = [column for column in plan.columns if column.kind.ordered]
    text = render(
        "python.jinja",
        header=Code("\n".join(lines)),
        readings=[_reading(column, names[column.name]) for column in plan.columns],
        steps=steps,
        alias=options.name and Code(Names().variable(f"{options.name}_predict")),
        fields=[(Code(output), kind) for output, kind in types.items()] if len(types) > 1 else [],
        returns=Code(
            ("Prediction" if len(types) > 1 else types[options.outputs[0]]) + " | None" * plan.abstains
        ),
        kinds={str(column.kind) for column in plan.columns},
        needs_isnan=any(
            tree.column[test.column].kind is Kind.NUMBER and (test.missing or test.any_value)
            for test in plan.tests
        ),
        own_missing=any(set(column.missing) != set(MARKERS) for column in plan.columns),
        spellings=any(column.spellings for column in plan.columns),
        replacing={str(column.kind) for column in ordered if column.replacements},
        patterns=any(column.date_formats for column in ordered),
        short_years=any("y" in each for column in ordered for each in column.date_formats),
        first_short_year=Code(FIRST_SHORT_YEAR),
        markers=_set(MARKERS),
        true_words=_set(TRUE_WORDS),
        false_words=_set(FALSE_WORDS),
        iso_pattern=string(date_pattern(ISO_FORMAT)),
    )
    return {file_name: text}
