"""What a column's heading says about it. Values alone cannot tell ages 1 to 40 from row numbers."""

import re

from id3gen.data.infer import vocabulary as terms
from id3gen.text import unaccented

_QUANTITY_ENDING = re.compile(r".{3}(age|ness|ity|[^su]s)$")
"""As in `mileage`, `thickness` and `density`, and in plurals, which are counts."""

# Headings often run a noun into what follows it, as `customerid` and `Kundenname` do.
_STEMS = terms.ANYONE | terms.RECORDS | terms.PERSONAL_NUMBERS | terms.PERSONAL_NUMBERS_AT_END | {"id"}
_ENDINGS = terms.ID_WORDS | terms.NUMBER_WORDS | terms.NAME_WORDS
# East Asian scripts have no breaks between words, so their terms are looked for one by one.
_UNSPACED_TERMS = sorted(
    term
    for term in _STEMS | _ENDINGS | terms.PERSON_NAMES | terms.ADDRESSES | terms.QUANTITIES
    if min(term) >= "\N{IDEOGRAPHIC SPACE}"
)
_WORD = re.compile("|".join([r"[A-Z]+(?![a-z])", r"[A-Z]?[a-z]+", r"[А-Яа-я]+", "#", *_UNSPACED_TERMS]))


def _split_compound(word: str) -> list[str]:
    for ending in _ENDINGS:
        if word.endswith(ending) and word.removesuffix(ending) in _STEMS:
            return [word.removesuffix(ending), ending]
    return [word]


class Heading:
    """Read as words, so that `CustomerID`, `customer_id` and `customerid` are the same."""

    def __init__(self, text: str) -> None:
        found = _WORD.findall(unaccented(text))
        self._text = text
        self._words = [part for word in found for part in _split_compound(word.lower())] or [""]
        self._whole = "".join(self._words)
        self._last = self._words[-1]
        self._pairs = list(zip(self._words, self._words[1:], strict=False))
        self._terms = {*self._words, *(first + second for first, second in self._pairs)}

    def _has(self, wanted: frozenset[str]) -> bool:
        return not wanted.isdisjoint(self._terms)

    def _has_pair(self, firsts: frozenset[str], seconds: frozenset[str]) -> bool:
        return any(first in firsts and second in seconds for first, second in self._pairs)

    @property
    def says_person_name(self) -> bool:
        """`surname`, `patient_name`, `name_of_doctor`: whatever the values, they are names."""
        if self._has(terms.PERSON_NAMES) or self._whole == "familyname":
            return True
        name_comes_first = self._words[0] in terms.NAME_WORDS and self._last in terms.PEOPLE
        return name_comes_first or self._has_pair(terms.PEOPLE, terms.NAME_WORDS)

    @property
    def says_people(self) -> bool:
        """`name`, `doctor`, `client_name`, `approved_by`: many values are individuals, a few may be kinds."""
        if self._whole in terms.PEOPLE or self._whole in terms.NAME_WORDS:
            return True
        if self._has_pair(terms.ROLES, terms.NAME_WORDS):
            return True
        return self._has_pair(terms.ACTIONS, frozenset({"by", "to"}))

    @property
    def hints_at_people(self) -> bool:
        """`owner`, `billing_name`, `cooked_by`: only the values can tell."""
        return self._last in terms.ANYONE or self._last == "by" or self._has(terms.NAME_WORDS)

    @property
    def says_thing(self) -> bool:
        """`brand`, `county_name`: it is not people, whatever the values look like."""
        nouns = [word for word in self._words if word not in terms.NAME_WORDS]
        return bool(nouns) and nouns[-1] in terms.THINGS

    @property
    def says_address(self) -> bool:
        return self._has(terms.ADDRESSES)

    @property
    def says_personal_number(self) -> bool:
        """`phone`, `ssn_clean`, `billing_mobile`, but not `phone_sales`."""
        if self._last in terms.PERSONAL_NUMBERS:
            return True
        if self.says_quantity:
            return False
        return (
            self._has(terms.PERSONAL_NUMBERS)
            or self._last in terms.PERSONAL_NUMBERS_AT_END
            or self._has_pair(terms.PERSONAL_NUMBERS_AT_END, terms.NUMBER_WORDS)
        )

    @property
    def says_person_id(self) -> bool:
        """`customer_id`, `patient_no`, and plain `id`."""
        if self._whole in ("id", "uid"):
            return True
        if self._has_pair(terms.ANYONE, terms.ID_WORDS):
            return True
        # `employee_num` is as often a count.
        return self._has_pair(terms.PEOPLE | {"member", "client"}, terms.NUMBER_WORDS - {"num"})

    @property
    def says_id(self) -> bool:
        """`store_id`, `invoice_no`, `id_cliente`."""
        if self._last in terms.ID_WORDS or self._whole in ("key", "pid", "ref", "serial"):
            return True
        if self.says_quantity:
            return False
        return self._words[0] == "id" or self._has_pair(terms.RECORDS | terms.ANYONE, terms.NUMBER_WORDS)

    @property
    def says_entity(self) -> bool:
        """`customer`, `household`: its values may name one each."""
        return self._whole in terms.RECORDS | terms.ANYONE

    @property
    def says_numbered(self) -> bool:
        """`visit_no`, `medicare_number`: an id or a count, as the values show."""
        return self._last in terms.NUMBER_WORDS and not self.says_quantity

    @property
    def says_counter(self) -> bool:
        """`n`, `obs`, `patient`: row numbers, if the values count the rows."""
        # R and pandas give these to the row names that they wrote without a heading.
        if re.fullmatch(r"(X|Unnamed: 0)(\.[0-9]+)?", self._text):
            return True
        return self.says_numbered or self._whole in terms.COUNTERS | terms.RECORDS | terms.PEOPLE

    @property
    def says_quantity(self) -> bool:
        """`age`, `dose_mg`, `days_since_launch`, `n_children`, `bedrooms`."""
        if len(self._words) > 1 and self._words[0] in ("n", "num", "number"):
            return True
        if any(word.removesuffix("s") in terms.QUANTITIES for word in self._words):
            return True
        return self._has(terms.QUANTITIES) or bool(_QUANTITY_ENDING.search(self._last))

    @property
    def says_free_text(self) -> bool:
        return self._has(terms.FREE_TEXT)

    @property
    def says_place(self) -> bool:
        return self._has(terms.PLACES)

    @property
    def says_version(self) -> bool:
        """`app_version`, `build_no`, but not `build_time`."""
        return self._last in terms.VERSIONS or self._has_pair(terms.VERSIONS, terms.NUMBER_WORDS)

    @property
    def says_duration(self) -> bool:
        return self._has(terms.DURATIONS)

    @property
    def says_day(self) -> bool:
        return self._last in ("day", "birthday")
