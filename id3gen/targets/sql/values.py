"""SQL that reads a column as the model does, and tests what was read."""

import re
import sys
from collections.abc import Iterable, Sequence
from itertools import product

from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.model.columns import FALSE_WORDS, FIRST_SHORT_YEAR, TRUE_WORDS, Column, Kind
from id3gen.model.conditions import Among, Condition
from id3gen.model.decimals import reads_alike_everywhere
from id3gen.targets.code import bracketed
from id3gen.targets.sql.dialects import Dialect
from id3gen.text import plain_number

BREAK = "\0"
"""A place where a line may end. No literal or name can hold this character, unlike a line feed."""


def number(value: float) -> str:
    return plain_number(value) if reads_alike_everywhere(value) else f"{value:.16e}"


def case(arms: Sequence[str]) -> str:
    return (
        "CASE" + "".join(f"{BREAK}    {arm.replace(BREAK, BREAK + '    ')}" for arm in arms) + f"{BREAK}END"
    )


def on_one_line(sql: str) -> str:
    return re.sub(f"{BREAK} *", " ", sql)


class Speller:
    def __init__(self, dialect: Dialect, largest_threshold: float = 0) -> None:
        self.dialect = dialect
        self._largest = "1e308" if largest_threshold < 1e308 else repr(sys.float_info.max)

    def string(self, text: str) -> str:
        return self.dialect.string(_without_nul(text))

    def name(self, text: str) -> str:
        return self.dialect.name(_without_nul(text))

    def _keys(self, texts: Iterable[str]) -> list[str]:
        return [self.string(text + self.dialect.exact_suffix) for text in texts]

    def _is_any(self, text: str, texts: Iterable[str]) -> str:
        keys, text = self._keys(texts), self.dialect.exact.format(text)
        if len(keys) == 1:
            return f"{text} = {keys[0]}"
        return f"{text}{BREAK + '    ' if len(text) + 8 * len(keys) > 70 else ' '}IN ({', '.join(keys)})"

    def text_of(self, column: Column, value: str) -> str:
        """The text that `read` looks at."""
        if not column.kind.ordered:
            return self.dialect.text.format(value)
        text = f"LOWER(TRIM({self._replaced(column, value)}))"
        return self._iso(column, text) if column.date_formats else text

    def _replaced(self, column: Column, value: str) -> str:
        text = (self.dialect.ordered_text or self.dialect.text).format(value)
        for old, new in column.replacements:
            # A REPLACE for each month would nest deeper than SQLite parses.
            if not _is_month_name(column, old, new):
                text = f"REPLACE({text}, {self.string(old)}, {self.string(new)})"
        return text

    def read(self, column: Column, value: str, text: str | None = None, *, gaps: bool = True) -> str:
        """A double, an ISO day or a category; NULL if missing. `text` may name a ready `text_of`.

        Without `gaps`, missing categories stay as they are, for tests that treat them as unseen ones.
        """
        text = text or self.text_of(column, value)
        if column.kind is Kind.DATE:
            arms = [f"WHEN {self.dialect.is_date} THEN SUBSTRING({{text}}, 1, 10)"]
            arms += ["WHEN {text} NOT IN {markers} THEN {fail}"] * bool(self.dialect.fail)
            return self._arms(arms, column, value, text)
        if column.kind is Kind.NUMBER:
            return self._number(column, value, text)
        missing = (
            column.missing if gaps else [each for each in column.missing if each in TRUE_WORDS + FALSE_WORDS]
        )
        arms = [f"WHEN {self._is_any(text, missing)} THEN NULL"] if missing else []
        respelled: dict[str, list[str]] = {}
        for spelling, category in column.spellings.items():
            respelled.setdefault(category, []).append(spelling)
        arms += [
            f"WHEN {self._is_any(text, texts)} THEN {self.string(each)}" for each, texts in respelled.items()
        ]
        if column.kind is Kind.BOOLEAN:
            for words, category in zip((TRUE_WORDS, FALSE_WORDS), reversed(column.categories), strict=True):
                arms.append(f"WHEN {self._is_any(f'LOWER({text})', words)} THEN {self.string(category)}")
        return case([*arms, f"ELSE {text}"]) if arms else text

    def _arms(self, arms: Sequence[str], column: Column, value: str, text: str) -> str:
        markers = dict.fromkeys([*(_plain(column, each) for each in column.missing), "nan", "-nan"])
        message = self.string(f"Column {column.name} needs a {column.kind}.")
        fields = {
            "value": value,
            "text": text,
            "markers": f"({', '.join(map(self.string, markers))})",
            "largest": self._largest,
            "fail": (self.dialect.fail or "").format(message=message, text=text),
        }
        arms = [arm.replace(" NOT IN {markers} ", "\n    NOT IN {markers}\n    ") for arm in arms]
        return case([arm.replace("\n", BREAK).format(**fields) for arm in arms])

    def _number(self, column: Column, value: str, text: str) -> str:
        dialect = self.dialect
        replaced = self._replaced(column, value) if column.replacements else value
        result = self._arms(dialect.number, column, replaced, text)
        drops_points = any(old == "." for old, _ in column.replacements)
        if drops_points and not dialect.is_text:
            raise InputError(
                f"Column {quoted(column.name)} has points as thousands separators, and portable SQL "
                f"cannot tell that text from a number. Name the engine with {option('dialect')}."
            )
        if drops_points or (column.replacements and dialect.rounds_in_text):
            as_text = dialect.text.format(value)
            spelled = dialect.is_text.format(value=value) if dialect.is_text else f"{replaced} <> {as_text}"
            typed = self._arms(
                dialect.number, column, value, f"LOWER(TRIM({as_text}))" if drops_points else text
            )
            result = case([f"WHEN {spelled} THEN {result}", f"ELSE {typed}"])
        for sentinel in column.sentinels:
            result = f"NULLIF({result}, {number(sentinel)})"
        return result

    def _iso(self, column: Column, text: str) -> str:
        """Other date formats as ISO: an arm for each width of the day and spelling of the month."""
        names = {
            old.lower(): int(new) for old, new in column.replacements if _is_month_name(column, old, new)
        }
        opening, joiner, closing = self.dialect.concat
        arms = [f"WHEN {text} LIKE '____-__-__%' THEN {text}"]
        for date_format, month, day in product(column.date_formats, [*names, "__", "_"], ("__", "_")):
            masks, mask, parts = {"Y": "____", "y": "__", "M": month, "D": day}, "", {}
            for letter in date_format:
                if own := masks.get(letter):
                    part = f"SUBSTRING({text}, {len(mask) + 1}, {len(own)})"
                    century = f"CASE WHEN {part} < '{FIRST_SHORT_YEAR}' THEN '20' ELSE '19' END"
                    padding = [century] * (letter == "y") + ["'0'"] * (own == "_")
                    parts[letter.upper()] = [f"'{names[own]:02}'"] if own in names else [*padding, part]
                mask += own or letter
            iso = joiner.join([*parts["Y"], "'-'", *parts["M"], "'-'", *parts["D"]])
            fits = " OR ".join(f"{text} LIKE '{mask}{rest}'" for rest in ("", " _%:%", "t%"))
            arms.append(f"WHEN {fits}{BREAK}    THEN {opening}{iso}{closing}")
        return case([*arms, f"ELSE {text}"])

    def test(self, condition: Condition, value: str, depth: int = 0, *, enclosed: bool = False) -> str:
        """NULL fails every comparison, so the branch that takes missing values says so."""
        if condition.no_value or condition.any_value:
            return f"{value} IS NULL" if condition.missing else f"{value} IS NOT NULL"
        if isinstance(condition, Among):
            keys = self._keys(sorted(condition.values))
            if len(keys) == 1:
                test = f"{value} {'<>' if condition.negated else '='} {keys[0]}"
            else:
                test = bracketed(f"{value} {'NOT IN' if condition.negated else 'IN'} (", keys, ")", depth)
        else:
            operator, bound = (
                (">", condition.above) if condition.at_most is None else ("<=", condition.at_most)
            )
            test = f"{value} {operator} {self.string(bound) if isinstance(bound, str) else number(bound)}"
        if not condition.missing:
            return test
        return f"({value} IS NULL OR {test})" if enclosed else f"{value} IS NULL OR {test}"


def _is_month_name(column: Column, old: str, new: str) -> bool:
    return column.kind is Kind.DATE and bool(re.fullmatch("[A-Za-z]+ [0-9]{1,2}", f"{old} {new}"))


def _plain(column: Column, text: str) -> str:
    for old, new in column.replacements:
        text = text.replace(old, new)
    return text.strip(" ").lower()


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise InputError(f"SQL cannot hold the NUL character in {quoted(text)}.")
    return text
