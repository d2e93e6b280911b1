"""The tests of an ordered column, in each of the ways that a table may hold one."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from id3gen.lower.program import Between, Compare, In
from id3gen.targets.sql.spelling import BREAK, Speller, number

AND, OR = f"{BREAK}AND ", f"{BREAK}OR "


def any_of(*tests: str) -> str:
    return OR.join(f"({test})" if AND in test else test for test in tests)


def all_of(*tests: str) -> str:
    return AND.join(f"({test})" if OR in test else test for test in tests)


def is_listed(value: str, literals: list[str], negated: bool = False) -> str:
    if len(literals) == 1:
        return f"{value} {'<>' if negated else '='} {literals[0]}"
    return f"{value} {'NOT IN' if negated else 'IN'} ({f',{BREAK}'.join(literals)})"


@dataclass(frozen=True)
class ColumnTests:
    """For a value that has its proper type, and is NULL where it is missing. A test may hold BREAKs."""

    speller: Speller
    value: str

    def bound(self, test: Compare) -> str:
        return self.speller.string(str(test.bound)) if isinstance(test.bound, date) else number(test.bound)

    def compare(self, test: Compare) -> str:
        return f"{self.value} {test.operator} {self.bound(test)}"

    def between(self, test: Between) -> str:
        return all_of(self.compare(test.above), self.compare(test.at_most))

    def is_in(self, test: In) -> str:
        keys = [self.speller.key(text) for text in test.values if text is not None]
        return is_listed(self.value, keys, test.negated)

    def is_missing(self, negated: bool = False) -> str:
        return f"{self.value} {'IS NOT NULL' if negated else 'IS NULL'}"

    def or_missing(self, test: Compare | Between | In) -> str:
        return any_of(self.is_missing(), self._test(test))

    def _test(self, test: Compare | Between | In) -> str:
        if isinstance(test, Compare):
            return self.compare(test)
        return self.between(test) if isinstance(test, Between) else self.is_in(test)

    def _unless_opposite(self, test: Compare | Between | In) -> str:
        """As `or_missing`, for a value that is too long to be written twice."""
        if isinstance(test, Compare) and self.speller.dialect.has_is_not_true:
            return f"({self.compare(test.opposite)}) IS NOT TRUE"
        return ColumnTests.or_missing(self, test)


class Singles(ColumnTests):
    """For 32-bit numbers. Some engines would round a bound without an exponent to 32 bits."""

    def bound(self, test: Compare) -> str:
        literal = super().bound(test)
        return literal if "e" in literal else f"{literal}e0"


class DatesOrTimes(ColumnTests):
    """Every time of a day is before the next day, and so is its ISO text."""

    def compare(self, test: Compare) -> str:
        assert isinstance(test.bound, date)
        if test.bound == date.max:
            return super().compare(test)
        next_day = self.speller.string(str(test.bound + timedelta(days=1)))
        return f"{self.value} {'<' if test.operator == '<=' else '>='} {next_day}"


class Doubles(ColumnTests):
    """For a double that may also be NaN."""

    @property
    def _double(self) -> str:
        return self.value

    @property
    def _without_nan(self) -> str:
        nan = self.speller.dialect.casts.nan
        return f"NULLIF({self._double}, {nan})" if nan else self._double

    def _above_or_missing(self, test: Compare) -> str:
        """For where every missing value but NULL exceeds the bound."""
        return any_of(f"{self.value} IS NULL", self.compare(replace(test, is_present=True)))

    def compare(self, test: Compare) -> str:
        nan_would_pass = test.operator == ">" and not test.is_present
        return f"{self._without_nan if nan_would_pass else self.value} {test.operator} {self.bound(test)}"

    def between(self, test: Between) -> str:
        # NaN fails the upper bound.
        return all_of(self.compare(replace(test.above, is_present=True)), self.compare(test.at_most))

    def is_missing(self, negated: bool = False) -> str:
        if pattern := self.speller.dialect.casts.number_is_missing:
            return ("NOT " if negated else "") + pattern.format(self.value)
        return f"{self._without_nan} {'IS NOT NULL' if negated else 'IS NULL'}"

    def or_missing(self, test: Compare | Between | In) -> str:
        if isinstance(test, Compare) and test.operator == ">" and self.speller.dialect.casts.nan:
            return self._above_or_missing(test)
        return super().or_missing(test)


class LooseNumbers(Doubles):
    """For the bare column, which in SQLite may hold text.

    https://www.sqlite.org/datatype3.html: text that is compared with a cast becomes a number if it is one.
    Any other text exceeds every number, as NaN does in the other engines. But it casts to 0, where SIGN
    gives NULL.
    """

    @property
    def _double(self) -> str:
        return self.speller.dialect.casts.double.format(self.value)

    def compare(self, test: Compare) -> str:
        assert isinstance(test.bound, float)
        if test.operator == "<=" or test.is_present:
            return (
                f"{self.value} {test.operator} {self.speller.dialect.casts.double.format(self.bound(test))}"
            )
        zero_would_pass = test.bound < 0
        above = super().compare(test)
        return all_of(above, f"SIGN({self.value}) IS NOT NULL") if zero_would_pass else above

    def is_missing(self, negated: bool = False) -> str:
        tests = [super().is_missing(negated)] if self.speller.dialect.casts.nan else []
        tests.append(f"SIGN({self.value}) {'IS NOT NULL' if negated else 'IS NULL'}")
        return all_of(*tests) if negated else any_of(*tests)

    def or_missing(self, test: Compare | Between | In) -> str:
        if isinstance(test, Compare) and test.operator == ">":
            return self._above_or_missing(test)
        return self._unless_opposite(test)


@dataclass(frozen=True)
class WithMarkers(ColumnTests):
    """For a value that first has to rule out texts such as NA."""

    when_present: str

    def compare(self, test: Compare) -> str:
        return f"{self.when_present if test.is_present else self.value} {test.operator} {self.bound(test)}"

    def or_missing(self, test: Compare | Between | In) -> str:
        return self._unless_opposite(test)
