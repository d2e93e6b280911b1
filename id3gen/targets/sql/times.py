"""SQL that reads times of day, durations and the parts of timestamps from their lower-case text.

Each public method gives WHEN arms, and junk fits none of them. A timestamp starts with an ISO day.
"""

from collections.abc import Iterator

from id3gen.model.columns import Column, Part
from id3gen.model.times import SECONDS_IN, WEEKDAYS, DurationFormat
from id3gen.targets.sql.spelling import BREAK, Speller, case

_RUN_ON = BREAK + "    "
_AFTER_THE_DAY = len("2024-03-01 ")
_DAY_MINUTES = 1440
_OFFSET_MASKS = ("+__:__", "+____", "+__")
_DURATION_CHARACTERS = "0123456789:.dhms+-"


def _arm(test: str, result: str) -> str:
    return f"WHEN {test}{_RUN_ON}THEN {result.replace(BREAK, _RUN_ON)}"


class _Text:
    def __init__(self, speller: Speller, text: str) -> None:
        self._speller, self._times, self._text = speller, speller.dialect.times, text

    def _piece(self, start: int | str, length: int | str) -> str:
        return f"SUBSTRING({self._text}, {start}, {length})"

    def _integer(self, start: int | str, length: int) -> str:
        return self._times.integer.format(self._piece(start, length))

    def _like(self, mask: str) -> str:
        return f"{self._text} LIKE '{mask}'"


class Clock(_Text):
    """A time that follows so many characters, and whose hour has so many digits."""

    def __init__(self, speller: Speller, text: str, skipped: int, digits: int) -> None:
        super().__init__(speller, text)
        self._before, self._start, self._digits = "_" * skipped, skipped + 1, digits

    @property
    def fits(self) -> str:
        lowest, highest = ("0", "9") if self._digits == 1 else ("00", "23")
        hours = f"{self._piece(self._start, self._digits)} BETWEEN '{lowest}' AND '{highest}'"
        minutes = f"{self._piece(self._start + self._digits + 1, 2)} BETWEEN '00' AND '59'"
        return f"{self._like(self._before + '_' * self._digits + ':__%')} AND {hours}{_RUN_ON}AND {minutes}"

    @property
    def hour(self) -> str:
        arms = [f"WHEN {self._like('%pm%')} THEN 12"]
        if self._digits == 2:
            twelve = f"{self._before}12:%"  # 12 AM is the hour 0, and 12 PM stays 12.
            arms[:0] = [f"WHEN {self._like(twelve + 'am%')} THEN -12", f"WHEN {self._like(twelve)} THEN 0"]
        return f"{self._integer(self._start, self._digits)} + {case([*arms, 'ELSE 0'])}"

    @property
    def minutes(self) -> str:
        """Since midnight."""
        return f"60 * ({self.hour}){BREAK}+ {self._integer(self._start + self._digits + 1, 2)}"

    @property
    def seconds(self) -> str:
        has_seconds, second = self._like("%:__:__%"), self._integer(self._start + self._digits + 4, 2)
        return f"60 * ({self.minutes}){BREAK}+ CASE WHEN {has_seconds} THEN {second} ELSE 0 END"

    @property
    def utc_minutes(self) -> str:
        """Since midnight UTC of the day before, so that they are not negative."""
        length, arms = self._times.length.format(self._text), []
        for mask in _OFFSET_MASKS:
            minutes = f"60 * {self._integer(f'{length} - {len(mask) - 2}', 2)}"
            if mask.count("_") > 2:
                minutes += f" + {self._integer(f'{length} - 1', 2)}"
            arms.append(_arm(f"REPLACE({self._text}, '-', '+') LIKE '%:%{mask}'", minutes))
        sign = f"CASE WHEN {self._like('%:%-%')} THEN -1 ELSE 1 END"
        return f"{_DAY_MINUTES} + {self.minutes}{BREAK}- {sign} * {case([*arms, 'ELSE 0'])}"


def time_arms(speller: Speller, text: str) -> list[str]:
    clocks = (Clock(speller, text, 0, digits) for digits in (2, 1))
    return [_arm(clock.fits, clock.seconds) for clock in clocks]


class Timestamp(_Text):
    def arms(self, column: Column) -> Iterator[str]:
        """For text that is known to start with a day. They give the column's hour, weekday or ISO day."""
        is_day_alone = self._like("____-__-__")
        yield _arm(is_day_alone, "0" if column.part is Part.HOUR else self.day_or_weekday(column))
        for digits in (2, 1):
            clock = Clock(self._speller, self._text, _AFTER_THE_DAY, digits)
            if column.part is not Part.HOUR:
                result = self.day_or_weekday(column, f"({self._whole(clock.utc_minutes, _DAY_MINUTES)} - 1)")
            elif column.date_format.utc:
                result = self._times.remainder.format(self._whole(clock.utc_minutes, 60), 24)
            else:
                result = clock.hour
            yield _arm(clock.fits, result)

    def _whole(self, minutes: str, unit: int) -> str:
        return self._times.integer.format(f"FLOOR(({minutes}) / {unit}.0)")

    def day_or_weekday(self, column: Column, days_later: str = "") -> str:
        day = self._piece(1, 10)
        if column.part is not Part.WEEKDAY:
            return (
                self._times.add_days.replace("\n", BREAK).format(day=day, days=days_later)
                if days_later
                else day
            )
        count = self._times.day_count.replace("\n", BREAK).format(day=day)
        if days_later:
            count += f" + 7{_RUN_ON}+ {days_later}"
        names = [f"WHEN {number} THEN {self._speller.string(name)}" for number, name in enumerate(WEEKDAYS)]
        lines = " ".join(names[:4]), " ".join(names[4:])
        return f"CASE {self._times.remainder.format(count, 7)}{_RUN_ON}{_RUN_ON.join(lines)}{BREAK}END"


class Duration(_Text):
    """Its amounts are summed in microseconds, which are whole and so exact."""

    def arms(self, format: DurationFormat) -> Iterator[str]:
        colon, days = self._place(":"), self._place("d")
        if format.minutes_first:
            has_two_parts = f"{self._like('%:__%')} AND NOT ({self._like('%:%:%')} OR {self._like('%d%')})"
            minutes = f"60 * {self._between('0', colon)}{BREAK}+ {self._micros(f'{colon} + 1', 99)}"
            yield _arm(f"{self._has_only('0123456789:.')} AND {has_two_parts}", f"({minutes}) / 1e6")
            is_below_a_minute = f"{self._piece(1, 2)} BETWEEN '00' AND '59'"
            has_two_digits = f"({self._like('__')} OR {self._like('__.%')})"
            fits = f"{self._has_only('0123456789.')} AND {has_two_digits}{_RUN_ON}AND {is_below_a_minute}"
            yield _arm(fits, f"{self._micros('1', 99)} / 1e6")
        clock = [
            f"3600 * ABS({self._between(days, colon)})",
            f"60 * {self._micros(f'{colon} + 1', 2)}",
            f"CASE WHEN {self._like('%:__:__%')} THEN {self._micros(f'{colon} + 4', 99)} ELSE 0 END",
        ]
        sign = f"CASE WHEN {self._piece(f'{days} + 1', 1)} = '-' THEN -1 ELSE 1 END"
        total = f"({self._with_units('d')}{BREAK}+ {sign} * ({_RUN_ON}{f'{_RUN_ON}+ '.join(clock)})) / 1e6"
        has_clock = f"{self._like('%_:__')} OR {self._like('%_:__:__%')}"
        yield _arm(f"{self._has_only('0123456789:.d+-')} AND ({has_clock})", total)
        letters = "dhms" if format.has_units else "d"
        ends_in_a_unit = " OR ".join(self._like(f"%_{letter}") for letter in letters)
        fits = f"{self._has_only(f'0123456789.{letters}-')} AND ({ends_in_a_unit})"
        yield _arm(fits, f"({self._with_units(letters)}) / 1e6")

    def _has_only(self, characters: str) -> str:
        if pattern := self._times.has_only:
            return pattern.format(text=self._text, characters=f"'{characters}'")
        assert self._speller.dialect.cleaning.matches
        return self._speller.dialect.cleaning.matches.format(text=self._text, pattern=f"'^[{characters}]*$'")

    def _place(self, mark: str) -> str:
        others = _DURATION_CHARACTERS.replace(mark, "")
        return self._times.position.format(text=self._text, mark=f"'{mark}'", others=f"'{others}'")

    def _micros(self, start: str, length: int | str) -> str:
        scaled = self._speller.concatenation([self._piece(start, length), "'e6'"])
        return f"({self._speller.dialect.casts.double.format(f'({scaled})')})"

    def _between(self, after: str, before: str) -> str:
        return self._micros(f"{after} + 1", f"{before} - {after} - 1")

    def _with_units(self, letters: str) -> str:
        """Each amount starts after the last of the larger units that the text has."""
        terms = []
        for place, (letter, size) in enumerate(zip(letters, SECONDS_IN.values(), strict=False)):
            end = self._place(letter)
            arms = [
                _arm(self._like(f"%{larger}%{letter}%"), self._between(self._place(larger), end))
                for larger in reversed(letters[:place])
            ]
            arms.append(_arm(self._like(f"%{letter}%"), self._micros("1", f"{end} - 1")))
            terms.append(f"{size} * {case([*arms, 'ELSE 0'])}")
        return f"{BREAK}+ ".join(terms)
