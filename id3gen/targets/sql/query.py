"""A SQL query, view or CASE expression."""

import re
from dataclasses import replace
from typing import Any

from id3gen.errors import InputError, listed
from id3gen.lower.steps import Plan, Step
from id3gen.model.columns import FALSE_WORDS, MARKERS, TRUE_WORDS, Column, Kind
from id3gen.model.conditions import Among, Condition
from id3gen.model.tree import Tree, output_names, unused_name
from id3gen.options import CodeOptions
from id3gen.targets.code import Code, indent, render
from id3gen.targets.header import header, outputs_in_words
from id3gen.targets.names import Names
from id3gen.targets.sql.dialects import PORTABLE, Dialect, dialect_named
from id3gen.targets.sql.values import BREAK, Speller, on_one_line

_INLINE_NESTING = 3
"""Levels that the cleaning takes when it stands inside each test."""


def table_parts(table: str) -> list[str]:
    """`schema.table` split at its dots; a part in double quotes may hold dots of its own."""
    part = r'"(?:[^"]|"")+"|[^."][^.]*'
    if not re.fullmatch(rf"(?:{part})(?:\.(?:{part}))*", table):
        return [table]
    return [
        each[1:-1].replace('""', '"') if each[0] == '"' else each
        for each in re.findall(rf"({part})\.?", table)
    ]


def _comment(line: str) -> Code:
    # In Spark, a final backslash continues the comment, and ${name} is substituted.
    return Code(f"-- {line.replace('${', '$ {')}{' .' * line.endswith(chr(92))}".rstrip())


def name_in_table(column: Column, dialect: Dialect) -> str:
    return (column.header if dialect.keeps_header_padding else column.header.strip()) or column.name


def _refuse_clashes(tree: Tree, columns: list[Column], dialect: Dialect) -> None:
    def as_stored(name: str) -> bytes:
        return (name.encode().lower() if dialect.names_ignore_case else name.encode())[: dialect.name_bytes]

    alike: dict[bytes, set[str]] = {}
    for name in (*tree.table_columns, *tree.column):
        alike.setdefault(as_stored(name), set()).add(name)
    for column in columns:
        if len(names := alike[as_stored(column.name)]) > 1:
            raise InputError(
                f"{dialect.title} cannot tell the columns {listed(sorted(names))} apart. Rename one."
            )


class _Query:
    def __init__(self, tree: Tree, options: CodeOptions) -> None:
        self.dialect = dialect_named(options.dialect)
        self.plans = [Plan(tree, [output]) for output in options.outputs]
        self.columns = [
            column for column in tree.columns if any(column in plan.columns for plan in self.plans)
        ]
        _refuse_clashes(tree, self.columns, self.dialect)
        thresholds = (node.split.threshold for node in tree.nodes if node.split)
        self.speller = Speller(
            self.dialect, max((abs(t) for t in thresholds if isinstance(t, float)), default=0)
        )
        parts = table_parts(options.table) if options.table and options.table != tree.name else [tree.name]
        self.table = [self.speller.name(part) for part in parts]
        self.view = options.name or f"{parts[-1]}_scored"
        self.inline = options.form == "case"
        self.clean, self.cell, self.row = (
            unused_name(name, tree.table_columns) for name in ("clean", "cell", "t")
        )
        aliases = Names()
        self.alias = {
            column.name: self.speller.name(aliases.variable(column.name)) for column in self.columns
        }
        # A missing category needs cleaning only where it goes another way than an unseen one.
        self.gaps = {
            test.column
            for plan in self.plans
            for test in plan.tests
            if isinstance(test, Among) and test.missing != test.negated
        }

    def value(self, column: Column) -> str:
        name = self.speller.name(name_in_table(column, self.dialect))
        return f"{self.table[-1] if self.inline else self.row}.{name}"

    def read(self, column: Column) -> str:
        shared = self.dialect.shares_text and not self.inline
        text = f"{self.cell}.{self.alias[column.name]}" if shared else None
        read = self.speller.read(column, self.value(column), text, gaps=column.name in self.gaps)
        as_bytes = self.dialect.binding == "json" and not self.inline
        return read if column.kind.ordered or as_bytes else self.dialect.exact.format(read)

    def test(self, condition: Condition, column: Column, depth: int, enclosed: bool) -> str:
        value = f"{self.clean}.{self.alias[column.name]}"
        plain = column.name not in self.gaps and not column.spellings and column.missing == MARKERS
        if self.inline and column.kind is Kind.BOOLEAN and plain and isinstance(condition, Among):
            words = dict(zip(column.categories, (FALSE_WORDS, TRUE_WORDS), strict=True))
            condition = replace(
                condition, values=frozenset(w for each in condition.values for w in words[each])
            )
            value = self.dialect.exact.format(f"LOWER({self.speller.text_of(column, self.value(column))})")
        elif self.inline:
            value = on_one_line(self.read(column))
        return self.speller.test(condition, value, depth, enclosed=enclosed)

    def inputs(self, columns: list[Column], depth: int) -> list[dict[str, Any]]:
        def laid_out(sql: str, depth: int) -> Code:
            return Code(sql.replace(BREAK, "\n" + indent(depth)))

        return [
            {
                "alias": Code(self.alias[column.name]),
                "read": laid_out(self.read(column), depth),
                "text": laid_out(self.speller.text_of(column, self.value(column)), depth + 1),
                "is_number": column.kind is Kind.NUMBER,
                "place": Code(place),
            }
            for place, column in enumerate(columns)
        ]

    def steps(self, plan: Plan, depth: int) -> list[dict[str, Any]]:
        steps = list(plan.steps(self.dialect.max_nesting - 1 - _INLINE_NESTING * self.inline))
        answers = [
            answer for step in steps for answer in (step.answer or {}).values() if isinstance(answer, str)
        ]
        # MySQL refuses a CASE whose results have two character sets.
        introduced = any(self.speller.string(answer).startswith("_utf8mb4") for answer in answers)

        def spelled(step: Step) -> dict[str, Any]:
            here = depth + step.depth + 1
            tests = [
                self.test(each, plan.tree.column[each.column], here, len(step.conditions) > 1)
                for each in step.conditions
            ]
            answer = next(iter(step.answer.values())) if step.answer else None
            literal = "NULL" if answer is None else self._literal(answer)
            return {
                "kind": step.kind,
                "indent": indent(here),
                "test": Code(f"\n{indent(here + 1)}AND ".join(tests)),
                "answer": Code("_utf8mb4" * (introduced and literal[0] == "'") + literal),
                "evidence": Code(step.evidence),
            }

        return [spelled(step) for step in steps]

    def _literal(self, answer: str | float) -> str:
        if isinstance(answer, str):
            return self.speller.string(answer)
        return repr(answer) + "e0" * ("e" not in repr(answer))


def emit(tree: Tree, options: CodeOptions, command: str, file_name: str) -> dict[str, str]:
    query = _Query(tree, options)
    dialect, names = query.dialect, output_names(options.outputs, [*tree.table_columns, *tree.column])
    binding = "inline" if query.inline or not query.columns else dialect.binding
    depth = 0 if query.inline else 2 if binding == "subquery" else 1
    outputs = []
    for output, plan, name in zip(options.outputs, query.plans, names, strict=True):
        steps = query.steps(plan, depth)
        if not plan.columns and dialect.shares_text and output == "label":
            # Engines that would read the literal otherwise have no such type, and so refuse it.
            steps[0]["answer"] = Code(dialect.text.format(steps[0]["answer"]))
        outputs.append(
            {"name": Code(query.speller.name(name)), "steps": steps, "inputs": query.inputs(plan.columns, 3)}
        )
    gives = outputs_in_words(options.outputs)
    usage = f"For {dialect.title}{'; with --dialect it is shorter and faster' * (dialect is PORTABLE)}. "
    usage += f"Gives {gives}." if query.inline else f"Gives the table's columns, then {', '.join(names)}."
    usage += " NULL is for a value not seen in training." * any(plan.abstains for plan in query.plans)
    if query.columns:
        lenient = "{markers}" not in "".join(dialect.number) and any(c.kind.ordered for c in query.columns)
        junk = ", and so is junk in a number or date" * lenient
        usage += f" Reads these, typed or as text. NULL, NaN and empty text are missing{junk}."
    text = render(
        "sql.jinja",
        header=[_comment(line) for line in header(tree, usage, query.columns, command)],
        form=options.form,
        binding=binding,
        shares_text=dialect.shares_text,
        lateral=[Code(part) for part in dialect.lateral],
        outputs=outputs,
        inputs=query.inputs(query.columns, 2 if binding in ("struct", "json") else 1),
        table=Code(".".join(query.table)),
        view=Code(
            ".".join(map(query.speller.name, table_parts(query.view) if options.name else [query.view]))
        ),
        clean=Code(query.clean),
        cell=Code(query.cell),
        row=Code(query.row),
    )
    return {file_name: text}
