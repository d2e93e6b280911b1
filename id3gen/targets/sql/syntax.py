"""A program's steps as the lines of a CASE."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from id3gen.lower.layout import Semantics
from id3gen.lower.predicates import Missing
from id3gen.lower.program import Between, Compare, In, IsMissing, OrMissing, Predicate
from id3gen.model.columns import Kind
from id3gen.model.outputs import Output, Probabilities
from id3gen.targets.code import Code, indent
from id3gen.targets.sql.comparisons import ColumnTests, all_of
from id3gen.targets.sql.spelling import BREAK, Speller, comment
from id3gen.targets.syntax import SpelledStep, Syntax

_LONGEST_LINE = 120


def semantics(max_nesting: int) -> Semantics:
    return Semantics(dict.fromkeys(Kind, Missing.FAILS), max_nesting, shows_guards=False)


class SqlSyntax(Syntax):
    """Each column spells its own tests, which may hold BREAKs."""

    def __init__(self, speller: Speller, tests_of: Callable[[str], ColumnTests]) -> None:
        self._speller, self._tests_of = speller, tests_of

    def compare(self, test: Compare) -> str:
        return self._tests_of(test.column).compare(test)

    def between(self, test: Between, depth: int) -> str:
        return self._tests_of(test.column).between(test)

    def is_in(self, test: In, depth: int) -> str:
        return self._tests_of(test.column).is_in(test)

    def is_missing(self, test: IsMissing) -> str:
        return self._tests_of(test.column).is_missing(test.negated)

    def or_missing(self, test: OrMissing, depth: int) -> str:
        return self._tests_of(test.column).or_missing(test.operand)

    def needs_brackets(self, operand: Predicate, is_in_or: bool) -> bool:
        """`all_of` sees to them."""
        return False

    def conjunction(self, operands: list[str], depth: int) -> str:
        return all_of(*operands)

    def comment(self, line: str) -> str:
        """With its opening mark, since no template adds that."""
        return comment(line)

    def answer(self, outputs: Mapping[str, Output] | None, depth: int) -> str:
        """The first output, since a CASE gives one value."""
        value = next(iter(outputs.values())) if outputs else None
        return "" if isinstance(value, Probabilities) else self._speller.literal(value)


def arm(step: SpelledStep) -> str:
    if step.kind == "open":
        return f"WHEN {step.test} THEN CASE"
    if step.kind == "rule":
        return f"WHEN {step.test}{BREAK}THEN {step.answer}"
    return f"ELSE {step.answer}" if step.kind == "otherwise" else "END"


def _filled(sql: str, margin: str, hanging: str) -> list[str]:
    first, *pieces = (piece.strip(" ") for piece in sql.split(BREAK))
    lines = [margin + first]
    for piece in pieces:
        if len(lines[-1]) + 1 + len(piece) <= _LONGEST_LINE:
            lines[-1] += f" {piece}"
        else:
            lines.append(hanging + piece)
    return lines


def case_lines(guards: Sequence[str], steps: Sequence[SpelledStep], depth: int) -> Iterator[Code]:
    """What stands between CASE and END. A comment that has no room beside its arm goes under it."""
    if guards:
        yield Code(indent(depth) + comment("These raise an error for an input that the rules would misread."))
    for guard in guards:
        yield from map(Code, _filled(guard, indent(depth), indent(depth + 1)))
    for step in steps:
        if step.heading:
            yield Code(step.indent + step.heading)
        # A test that runs on must not line up with the arms that it opens.
        hanging = step.indent + indent(2 if step.kind == "open" else 1)
        lines = _filled(arm(step), step.indent, hanging)
        if remarks := "; ".join(filter(None, (step.test_comment, step.comment))):
            beside = f"{lines[-1]}  {comment(remarks)}"
            if len(beside) <= _LONGEST_LINE:
                lines[-1] = beside
            else:
                lines.append(hanging + comment(remarks))
        yield from map(Code, lines)
