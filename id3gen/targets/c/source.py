"""C99 that also builds as C++: a header, a predictor and, if asked, a program around them."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.limits import MAX_CELL_CHARACTERS
from id3gen.lower.steps import Answer, Plan, Step
from id3gen.model.columns import FALSE_WORDS, FIRST_SHORT_YEAR, ISO_FORMAT, MARKERS, TRUE_WORDS, Kind
from id3gen.model.tree import Tree
from id3gen.options import CodeOptions
from id3gen.targets import companions
from id3gen.targets.c import text as c_text
from id3gen.targets.c.fields import Input, Member, Symbols, make_input, refuse_inexact, thresholds
from id3gen.targets.code import Code, filled, indent, render
from id3gen.targets.header import header, outputs_in_words
from id3gen.targets.names import words

_OWN_NAMES = (
    "row label rule result predict label_text rule_text same means is_missing answer is_gap "
    "cell read_cell fail replace tidy read_number narrow read_date put_text"
)


def _prefix(tree: Tree, options: CodeOptions) -> str:
    if options.name is not None:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", options.name):
            raise InputError(
                f"{quoted(options.name)}, given in {option('name')}, is no C name. Use letters, "
                "digits and underscores."
            )
        return options.name
    name = words(tree.name, ascii_only=True)
    return name if name[:1].isalpha() else f"model_{name}".rstrip("_")


class Program:
    """Everything that the C templates print."""

    def __init__(self, tree: Tree, options: CodeOptions) -> None:
        self.options, self.plan = options, Plan(tree, options.outputs)
        symbols = Symbols(_prefix(tree, options))
        self.own = {name: symbols.lower(name) for name in _OWN_NAMES.split()}
        self.own |= {name: symbols.upper(name) for name in ("H", "MISSING", "NO_DATE", "HELPER")}
        self.unknown = {output: symbols.upper(f"{output}_unknown") for output in ("label", "rule")}
        self.labels = {label: symbols.member("label", label, []) for label in tree.labels}
        self.steps = list(self.plan.steps())
        ids = [str(step.answer["rule"]) for step in self.steps if step.answer and "rule" in step.answer]
        self.rules = {each: symbols.member("rule", each, []) for each in ids}
        self.inputs: dict[str, Input] = {}
        for column in self.plan.columns:
            if column.kind is Kind.NUMBER:
                refuse_inexact(column, thresholds(column, self.plan.tests), options.numbers)
            self.inputs[column.name] = make_input(
                column, symbols, options.numbers, self.own["MISSING"], self.own["NO_DATE"]
            )
        share = (
            ("uint32_t", "probability_ppm") if options.numbers == "int" else (options.numbers, "probability")
        )
        fields = {
            "label": (self.own["label"], "label"),
            "probability": share,
            "rule": (self.own["rule"], "rule"),
        }
        self.results = [
            {"output": output, "type": Code(fields[output][0]), "field": Code(fields[output][1])}
            for output in options.outputs
        ]

    def _answer(self, answer: Answer | None) -> Code:
        values = []
        for output in self.options.outputs:
            if output != "probability":
                members = self.labels if output == "label" else self.rules
                values.append(members[str(answer[output])].symbol if answer else self.unknown[output])
            elif self.options.numbers == "int":
                values.append(Code(round(float(answer[output]) * 1e6) if answer else 0))
            else:
                share = float(answer[output]) if answer else 0.0
                single = self.options.numbers == "float"
                values.append(c_text.float_literal(c_text.single(share)) if single else Code(repr(share)))
        return values[0] if len(values) == 1 else Code(f"{self.own['answer']}({', '.join(values)})")

    def step(self, step: Step) -> dict[str, Any]:
        tests = [
            self.inputs[each.column].test(each, self.own["is_missing"], step.depth + 1)
            for each in step.conditions
        ]
        return {
            "kind": step.kind,
            "indent": indent(step.depth + 1),
            "test": tests[0][0] if tests else None,
            "takes_missing": tests and tests[0][1],
            "answer": self._answer(step.answer),
            "evidence": Code(step.evidence),
        }

    def _any_of(self, texts: Iterable[Code], depth: int, function: str = "same") -> Code:
        lines = filled((f"{self.own[function]}(text, {text})" for text in texts), " || ", depth)
        return Code(f"\n{indent(depth)}".join(lines)[:-3])

    def gap_test(self, texts: Iterable[str]) -> Code:
        """Whether `text` is one of a column's markers, using the shared function where that fits."""
        texts = list(texts)
        if not set(MARKERS) <= set(texts):
            return self._any_of(map(c_text.string, texts), 2)
        more = [c_text.string(text) for text in texts if text not in MARKERS]
        return Code(f"{self.own['is_gap']}(text)" + (f" ||\n        {self._any_of(more, 2)}" if more else ""))

    def _matches(self, each: Input) -> list[tuple[Code, Member]]:
        if each.column.kind is not Kind.BOOLEAN:
            return [(self._any_of(member.texts, 2), member) for member in each.members.values()]
        members = list(each.members.values())
        spelled = [(self._any_of(member.texts[1:], 2), member) for member in members if member.texts[1:]]
        tests = [self._any_of(map(c_text.string, texts), 2, "means") for texts in (FALSE_WORDS, TRUE_WORDS)]
        return [*spelled, *zip(tests, members, strict=True)]

    def input(self, each: Input) -> dict[str, Any]:
        column = each.column
        cuts = thresholds(column, self.plan.tests) if each.type == "float" else []
        return vars(each) | {
            "kind": str(column.kind),
            "members": list(each.members.values()),
            "matches": self._matches(each),
            "is_gap": self.gap_test(column.missing),
            "name": c_text.string(column.name),
            "header": c_text.string(column.header or column.name),
            "replacements": [(c_text.string(old), c_text.string(new)) for old, new in column.replacements],
            "formats": [c_text.string(text) for text in (ISO_FORMAT, *column.date_formats)],
            "cuts": [
                (Code(repr(cut)), *map(c_text.float_literal, c_text.floats_around(cut))) for cut in cuts
            ],
        }

    def values(self) -> dict[str, Any]:
        inputs = [self.input(each) for each in self.inputs.values()]
        floating = {name for name, each in self.inputs.items() if each.type in ("double", "float")}
        return {
            "own": self.own,
            "numbers": self.options.numbers,
            "inputs": inputs,
            "kinds": {each["kind"] for each in inputs},
            "floating": bool(floating),
            "has_categories": any(each.from_text for each in self.inputs.values()),
            "labels": list(self.labels.values()),
            "rules": list(self.rules.values()),
            "unknown": self.unknown,
            "abstains": self.plan.abstains,
            "results": self.results,
            "outputs": self.options.outputs,
            "returns": self.own["result"] if len(self.results) > 1 else self.results[0]["type"],
            "steps": [self.step(step) for step in self.steps],
            "asks_if_missing": any(
                t.column in floating and (t.no_value or t.any_value) for t in self.plan.tests
            ),
            "is_any_marker": self._any_of(map(c_text.string, MARKERS), 2),
            "cell_bytes": Code(4 * MAX_CELL_CHARACTERS + 1),
            "first_short_year": Code(FIRST_SHORT_YEAR),
        }


def emit(tree: Tree, options: CodeOptions, command: str, file_name: str) -> dict[str, str]:
    program = Program(tree, options)
    own = program.own
    usage = f"{own['predict']}() takes a {own['row']} and returns {outputs_in_words(options.outputs)}."
    usage += " It gives UNKNOWN for a value not seen in training." * program.plan.abstains
    usage += " It uses no heap and no library." + " It reads:" * bool(program.inputs)
    lines = [c_text.comment(line) for line in header(tree, usage, program.plan.columns, command)]
    values = program.values() | {"header": lines, "main": options.main}
    if not file_name:
        return {"": render("c_header.jinja", **values) + "\n" + render("c.jinja", **values, header_file=None)}
    header_file = companions("c", Path(file_name))[0].name
    if (
        header_file == file_name
        or re.search(r"""["'\\]|\?\?""", header_file)
        or not header_file.isprintable()
    ):
        raise InputError(
            f"C cannot include a header beside {quoted(file_name)}. Choose a name such as model.c."
        )
    return {
        file_name: render("c.jinja", **values, header_file=Code(header_file)),
        header_file: render("c_header.jinja", **values),
    }
