"""Several outputs from one tree: its CASE gives a number, which picks a row from a table of constants."""

from collections.abc import Sequence
from typing import NamedTuple

from id3gen.lower.program import Program
from id3gen.model.outputs import in_columns
from id3gen.model.schema import unused_name
from id3gen.model.sentences import spoken
from id3gen.targets.code import Code, indent
from id3gen.targets.sql.spelling import Speller
from id3gen.targets.syntax import SpelledStep

_LONGEST_LABEL = 40


class SpelledAnswers(NamedTuple):
    name: Code
    outputs: list[Code]
    lines: list[Code]
    """The WITH clause."""


class Answers:
    def __init__(self, program: Program, name: str, output_names: Sequence[str], speller: Speller) -> None:
        self._program, self._name, self._outputs, self._speller = program, name, output_names, speller
        self.key = unused_name("answer", output_names)
        distinct = dict.fromkeys(
            tuple(in_columns(step.answer.values())) for step in program.steps if step.answer
        )
        self._number_of = {values: number for number, values in enumerate(distinct, 1)}

    def numbered(self, steps: Sequence[SpelledStep]) -> list[SpelledStep]:
        """The steps with numbers for answers. The label moves into the comment, where a reader wants it."""
        result = []
        for step, spelled in zip(self._program.steps, steps, strict=True):
            if step.answer:
                label = step.answer.get("label")
                remarks = [spoken(label)[:_LONGEST_LABEL]] if isinstance(label, str | int | float) else []
                remarks += [spelled.comment] if spelled.comment else []
                number = self._number_of[tuple(in_columns(step.answer.values()))]
                spelled = spelled._replace(answer=Code(number), comment=Code(": ".join(remarks)))
            result.append(spelled)
        return result

    def spelled(self) -> SpelledAnswers:
        speller, style = self._speller, self._speller.dialect.constant_rows
        names = list(map(speller.name, [self.key, *self._outputs]))
        rows = [(number, *values) for values, number in self._number_of.items()]
        columns = [
            speller.dialect.in_one_case(list(map(speller.literal, each))) for each in zip(*rows, strict=True)
        ]
        literals = list(zip(*columns, strict=True))
        lines = [style.row.format(", ".join(row)) for row in literals]
        if style.named_first_row:
            named = (f"{literal} AS {name}" for literal, name in zip(literals[0], names, strict=True))
            lines[0] = style.named_first_row.format(", ".join(named))
        fields = {"name": self._name, "columns": ", ".join(names)}
        body = [*(line + style.separator for line in lines[:-1]), lines[-1]]
        clause = [
            style.opening.format(**fields),
            *(indent(1) + line for line in body),
            style.closing.format(**fields),
        ]
        return SpelledAnswers(Code(self._name), list(map(Code, names[1:])), list(map(Code, clause)))
