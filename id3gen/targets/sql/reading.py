"""The full cleaning: SQL that gives any cell's typed value, as `Column.read` does."""

import sys
from collections.abc import Iterable, Sequence
from itertools import product

from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.model.columns import FALSE_WORDS, TRUE_WORDS, Column, Kind
from id3gen.model.edits import Edit, edited
from id3gen.model.formats import FIRST_SHORT_YEAR, DateFormat, NumberFormat
from id3gen.targets.sql.dialects import JUNK_FAILS
from id3gen.targets.sql.spelling import BREAK, NAN_TEXTS, Speller, case, without_sentinels
from id3gen.targets.sql.times import Duration, Timestamp, time_arms

_LONGEST_LINE = 70


def _edits(column: Column) -> tuple[Edit, ...]:
    """The P of `P1DT2H` would stand in front of the first amount."""
    return (*column.edits, ("P", "")) if column.duration_format.iso else column.edits


class Reader:
    """In each method, `value` is a column of the table and `text` is its `text_of`."""

    def __init__(self, speller: Speller, largest_threshold: float = 0) -> None:
        self.speller, self.dialect = speller, speller.dialect
        self._cleaning = speller.dialect.cleaning
        self._infinity = "1e308" if largest_threshold < 1e308 else repr(sys.float_info.max)

    def text_of(self, column: Column, value: str) -> str:
        """The text that `read` looks at. Unless it is a category, it is in lower case."""
        text = self.speller.text_of(column, value)
        if not column.cell_kind.ordered:
            return self.dialect.trim.format(text)
        text = self._lower(text, _edits(column))
        return self._as_iso(column.date_format, text) if column.date_format.patterns else text

    def read(self, column: Column, value: str, text: str | None = None, *, markers: bool = True) -> str:
        """A number, seconds, an ISO day or a category; NULL if missing.

        Without `markers`, a missing category stays as it is, for tests that treat it as an unseen one.
        """
        text = text or self.text_of(column, value)
        match column.cell_kind:
            case Kind.NUMBER:
                return self._number(column, value, text)
            case Kind.DATE:
                return self._date(column, value, text)
            case Kind.TIME:
                return self._temporal(time_arms(self.speller, text), column, value, text)
            case Kind.DURATION:
                arms = Duration(self.speller, text).arms(column.duration_format)
                return self._temporal(arms, column, value, text)
            case _:
                return self._category(column, text, markers)

    def _replaced(self, text: str, edits: Iterable[Edit]) -> str:
        for old, new in edits:
            text = f"REPLACE({text}, {self.speller.string(old)}, {self.speller.string(new)})"
        return text

    def _lower(self, text: str, edits: Iterable[Edit] = ()) -> str:
        return f"LOWER({self.dialect.trim.format(self._replaced(text, edits))})"

    def _is_any(self, text: str, texts: Iterable[str]) -> str:
        keys, text = list(map(self.speller.key, texts)), self.dialect.exact.format(text)
        if len(keys) == 1:
            return f"{text} = {keys[0]}"
        gap = BREAK + "    " if len(text) + 8 * len(keys) > _LONGEST_LINE else " "
        return f"{text}{gap}IN ({', '.join(keys)})"

    def _category(self, column: Column, text: str, markers: bool) -> str:
        arms = []
        # A marker that would otherwise be read as a boolean always counts.
        if missing := [each for each in column.missing if markers or each in TRUE_WORDS + FALSE_WORDS]:
            arms.append(f"WHEN {self._is_any(text, missing)} THEN NULL")
        aliases_of: dict[str, list[str]] = {}
        for alias, category in column.aliases.items():
            aliases_of.setdefault(category, []).append(alias)
        for category, aliases in aliases_of.items():
            arms.append(f"WHEN {self._is_any(text, aliases)} THEN {self.speller.string(category)}")
        if column.kind is Kind.BOOLEAN:
            false, true = map(self.speller.string, column.categories)
            arms.append(f"WHEN {self._is_any(f'LOWER({text})', TRUE_WORDS)} THEN {true}")
            arms.append(f"WHEN {self._is_any(f'LOWER({text})', FALSE_WORDS)} THEN {false}")
        return case([*arms, f"ELSE {text}"]) if arms else text

    def _failure(self, column: Column, text: str) -> str:
        """Of the type of the column's values."""
        fail = self.speller.failure(column, text)
        return self.dialect.text.format(fail) if column.kind in (Kind.DATE, Kind.CATEGORY) else fail

    def _filled_in(self, pattern: str, column: Column, value: str, text: str) -> str:
        """One of a dialect's patterns."""
        numbers = column.number_format
        markers = [
            numbers.plain_text(edited(each, () if numbers.edits else _edits(column)))
            for each in column.missing
        ]
        markers = list(dict.fromkeys(map(str.lower, (*markers, *NAN_TEXTS))))
        return pattern.replace("\n", BREAK).format(
            value=value,
            text=text,
            markers=f"({', '.join(map(self.speller.string, markers))})",
            infinity=self._infinity,
            fail=self._failure(column, text),
        )

    def _case_of(self, arms: Sequence[str], column: Column, value: str, text: str) -> str:
        return case([self._filled_in(arm, column, value, text) for arm in arms])

    def _temporal(self, arms: Iterable[str], column: Column, value: str, text: str) -> str:
        """The arms, after one for the markers that they would read, and before one for junk."""
        if column.sentinel_texts:
            # PostgreSQL prints a T before the time of a timestamp type.
            as_written = f"REPLACE({self.dialect.trim.format(self.speller.text_of(column, value))}, 'T', ' ')"
            markers = (marker.replace("T", " ") for marker in column.sentinel_texts)
            arms = [f"WHEN {self._is_any(as_written, markers)} THEN NULL", *arms]
        return case([*arms, self._filled_in(JUNK_FAILS, column, text, text)])

    def _date(self, column: Column, value: str, text: str) -> str:
        timestamp, format = Timestamp(self.speller, text), column.date_format
        arms = []
        if (format.patterns or format.utc) and self._cleaning.dates_are_not_iso:
            # A date could then be printed with its day and month swapped.
            arm = f"WHEN {self._cleaning.dates_are_not_iso}\n    THEN {{fail}}"
            arms.append(self._filled_in(arm, column, value, text))
        if column.needs_time:
            result = case([*timestamp.arms(column), f"ELSE {self._failure(column, text)}"])
        else:
            result = timestamp.day_or_weekday(column)
        arms.append(f"WHEN {self._filled_in(self._cleaning.is_date, column, value, text)} THEN {result}")
        return self._temporal(arms, column, value, text)

    def _as_iso(self, format: DateFormat, text: str) -> str:
        """The engines share no way to parse a date, so each width of day and month has an arm."""
        arms = [f"WHEN {text} LIKE '____-__-__%' THEN {text}"]
        for pattern in format.patterns:
            has_day = "D" in pattern
            for month, day in product([*format.months, "__", "_"], ("__", "_") if has_day else ("",)):
                masks = {"Y": "____", "y": "__", "M": month, "D": day}
                mask, parts = "", {"D": ["'01'"]}
                for letter in pattern:
                    if letter in masks:
                        parts[letter.upper()] = _date_part(format, text, len(mask) + 1, masks[letter], letter)
                    mask += masks.get(letter, letter)
                time = [f"SUBSTRING({text}, {len(mask) + 1}, 99)"] if has_day else []
                iso = self.speller.concatenation([*parts["Y"], "'-'", *parts["M"], "'-'", *parts["D"], *time])
                endings = ("", " %", "t%") if has_day else ("",)
                fits = " OR ".join(f"{text} LIKE '{mask}{ending}'" for ending in endings)
                arms.append(f"WHEN {fits}{BREAK}    THEN {iso}")
        return case([*arms, f"ELSE {text}"])

    def _number(self, column: Column, value: str, text: str) -> str:
        result = self._case_of(self._cleaning.number, column, value, text)
        if arms := self._arms_for_own_format(column, value, text):
            # What is left is plain, or has a number type, which could lose digits as text.
            result = case([*arms, f"ELSE {result}"])
        return without_sentinels(column, result)

    def _arms_for_own_format(self, column: Column, value: str, text: str) -> list[str]:
        format = column.number_format
        arms = []
        decimal = [(format.decimal, ".")] if format.decimal != "." else []
        if format.thousands:
            is_grouped = self._is_grouped(format, text)
            if "." in format.thousands:
                is_grouped = f"{self._is_text(column, value)}{BREAK}    AND {is_grouped}"
            plain = self._replaced(text, [*((mark, "") for mark in format.thousands), *decimal])
            arms.append(
                f"WHEN {is_grouped} THEN {self._case_of(self._cleaning.number, column, plain, plain)}"
            )
        if format.edits or decimal:
            plain = self._replaced(text, decimal)
            is_spelled = " <> ".join(
                map(self.dialect.exact.format, (plain, self._lower(self.dialect.text.format(value))))
            )
            arms.append(
                f"WHEN {is_spelled} THEN {self._case_of(self._cleaning.number, column, plain, plain)}"
            )
        return arms

    def _is_text(self, column: Column, value: str) -> str:
        if not self._cleaning.is_text:
            raise InputError(
                f"Column {quoted(column.name)} has points as thousands separators, and portable SQL "
                f"cannot tell that text from a number. Name the engine with {option('dialect')}."
            )
        return self._cleaning.is_text.format(value=value)

    def _is_grouped(self, format: NumberFormat, text: str) -> str:
        """`format.grouped_pattern`. LIKE lets some junk pass too, which stays junk without its marks."""
        if self._cleaning.matches:
            return self._cleaning.matches.format(
                text=text, pattern=self.speller.string(format.grouped_pattern)
            )
        mark, *other_marks = format.thousands
        digits = self._replaced(
            self._cleaning.unsigned.format(text), [(other, mark) for other in other_marks]
        )
        # A decimal mark is added, so that the last group always ends in one.
        digits = self.speller.concatenation([digits, self.speller.string(format.decimal)])

        def like(mask: str, operator: str = "LIKE") -> str:
            """In a mask, T is the thousands mark and D the decimal one."""
            return (
                f"{digits} {operator} "
                f"{self.speller.string(mask.replace('T', mark).replace('D', format.decimal))}"
            )

        first_group = " OR ".join(map(like, ("_T%", "__T%", "___T%")))
        impossible = ["0%", "T%", "%TT%", "%T_T%", "%TD%", "%T_D%", "%T__D%", "%D%T%", "%e%"]
        if "." not in (format.decimal, *format.thousands):
            impossible.append("%.%")
        tests = [like("%T___D%"), f"({first_group})", *(like(mask, "NOT LIKE") for mask in impossible)]
        return f"{BREAK}    AND ".join(tests)


def _date_part(format: DateFormat, text: str, start: int, mask: str, letter: str) -> list[str]:
    """The pieces of one part of an ISO date."""
    if mask in format.months:
        return [f"'{format.months[mask]:02}'"]
    digits = f"SUBSTRING({text}, {start}, {len(mask)})"
    if letter == "y":
        return [f"CASE WHEN {digits} < '{FIRST_SHORT_YEAR}' THEN '20' ELSE '19' END", digits]
    return ["'0'", digits] if mask == "_" else [digits]
