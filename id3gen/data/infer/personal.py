"""Columns of personal data, which stay out of the model however often each value repeats."""

import re
from functools import cache
from pathlib import Path

from id3gen.data.infer.headings import Heading
from id3gen.data.infer.sample import HANDFUL, TextSample
from id3gen.data.infer.vocabulary import ANYONE
from id3gen.text import unaccented

_EMAIL = re.compile(r"[^@\s]@[\w-]+(\.[\w-]+)*\.[^\W\d]{2}")
_UNMISTAKABLE_SHAPES = (
    r"(\+|00(?=[0-9]{1,3} ))[1-9]([ ().-]{0,2}[0-9]){9,14}",  # a phone with a country code
    r"\([0-9]{2,5}\)([ .-]?[0-9]){6,9}",  # with an area code in brackets
    r"(1[ .-])?[0-9]{3}[ .–-][0-9]{3}[.–-][0-9]{4}",  # in North America
    r"[0-9X*]{3}-[0-9X*]{2}-[0-9]{4}",  # a United States social security number
)
_UNMISTAKABLE = re.compile(rf"(?<![\w.-])({'|'.join(_UNMISTAKABLE_SHAPES)})(?![.-]?[0-9])")
"""These count anywhere in a cell."""
_DAY, _MONTH = "(0[1-9]|[12][0-9]|3[01])", "(0[1-9]|1[0-2])"
_LIKELY_SHAPES = (
    r"0[1-9]([ /-]?[0-9]){8,9}|0[1-9](\.[0-9]{2}){4}",  # a phone with a trunk zero
    r"[0-9]{3}[ -][0-9]{3,4}[ -][0-9]{4}|[0-9]{2} [0-9]{4,5}[ -][0-9]{4}",  # in three groups
    # National ids.
    r"[0-9]{3} [0-9]{2} [0-9]{4}",  # United States
    r"[0-9]{3}-[0-9]{3}-[0-9]{3}",  # Canada
    r"[A-Z]{2}( ?[0-9]{2}){3} ?[A-Z]",  # United Kingdom
    r"[0-9XYZ][0-9]{7}-?[A-Z]",  # Spain
    r"[A-Z]{6}[0-9]{2}[A-Z][0-9]{2}[A-Z][0-9]{3}[A-Z]",  # Italy
    r"[0-9]{1,3}\.[0-9]{3}\.[0-9]{3}-[0-9K]{1,2}",  # Brazil, Chile
    rf"((19|20)?[0-9]{{2}}{_MONTH}{_DAY}|{_DAY}{_MONTH}[0-9]{{2}})-([0-9]{{4}}|[0-9]{{7}})",  # Nordic, Korea
    rf"[1-9][0-9]{{5}}(19|20)[0-9]{{2}}{_MONTH}{_DAY}[0-9]{{3}}[0-9X]",  # China
    r"[0-9]{4}([ -][0-9]{4}){2,3}",  # India; also payment cards
    r"[A-Z]{2}[0-9]{2}( ?[A-Z0-9]){4}( ?[0-9]){6}( ?[A-Z0-9]){1,20}",  # bank accounts (IBAN)
)
_LIKELY = re.compile("|".join(_LIKELY_SHAPES))
"""These count as a whole cell. A batch or a part may have such a code too."""
_SEVEN_DIGITS = re.compile(r"([^0-9X*]*[0-9X*]){7}")
"""As many as the shortest phones have. Some may be masked."""
_FRACTION = re.compile(r"[-+]?[0-9]+[.,]0*[1-9][0-9]*(e[-+]?[0-9]+)?")
_DATE = re.compile(r"([0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|([0-9]{1,2}[-/.]){2}[0-9]{4})([ T].*)?")

_FLAGS = {"yes", "no", "y", "n", "true", "false", "t", "f"}
_LETTERS = re.compile(r"[^\W\d_]+")
_DIGIT = re.compile("[0-9]")
_ADDRESS_MARK = re.compile("[0-9@]")
_TITLE = re.compile(r"(Mr|Mrs|Ms|Miss|Dr|Prof)\.? ")
_MOST_NAME_WORDS = 6


def why_contact_or_id_number(heading: Heading, values: TextSample) -> str | None:
    """Emails, phones and national ids, in a column of any kind."""
    if values.most(_has_email):
        return "email addresses"
    if _are_phones_or_national_ids(heading, values):
        return "phone numbers or national ids"
    if values.count(_is_unmistakable) > HANDFUL:
        return "some emails, phone numbers or national ids"
    # Whatever they number, so many digits may be a person's id or account.
    is_numbered = heading.says_id or heading.says_numbered
    if is_numbered and values.are_many and all(map(_is_long_number, values.sample)):
        return "long id numbers"
    return None


def _are_phones_or_national_ids(heading: Heading, values: TextSample) -> bool:
    if heading.says_personal_number:
        # Among a few values, words such as "unknown" can outnumber the real ones.
        if values.most(_is_long_number) or (not values.are_many and values.count(_is_long_number)):
            return True
    elif heading.says_thing:
        return values.most(_is_unmistakable)
    return values.most(lambda text: _is_unmistakable(text) or _LIKELY.fullmatch(text))


def _has_email(text: str) -> bool:
    return "@" in text and bool(_EMAIL.search(text))


def _is_unmistakable(text: str) -> bool:
    return not _FRACTION.fullmatch(text) and (_has_email(text) or bool(_UNMISTAKABLE.search(text)))


def _is_long_number(text: str) -> bool:
    return bool(_SEVEN_DIGITS.match(text)) and not _FRACTION.fullmatch(text) and not _DATE.fullmatch(text)


def why_personal_text(heading: Heading, values: TextSample) -> str | None:
    """Names and addresses, in a column of text."""
    if heading.says_address and values.are_many and values.most(_ADDRESS_MARK.search):
        return "addresses"
    if values.most(_is_wording) and _are_names(heading, values):
        return "names"
    return None


def _are_names(heading: Heading, values: TextSample) -> bool:
    """The less the heading says, the more the values must show."""
    if heading.says_person_name:
        return True
    if heading.says_people:
        return values.are_many or values.count(_is_common_name) > 0 or values.most(_is_like_full_name)
    if heading.says_thing:
        return False
    if heading.hints_at_people:
        return values.count(_is_common_name) > 0 or (values.are_many and values.most(_is_like_full_name))
    # A few single words that happen to be names are more often places or products.
    return values.most(_is_common_name) and (values.are_many or values.most(_is_like_full_name))


def _is_wording(text: str) -> bool:
    return bool(_LETTERS.search(text)) and text.lower() not in _FLAGS


def _name_words(text: str) -> list[str]:
    """The text's words, if it is short enough for a name and has no digits."""
    words = _LETTERS.findall(re.sub("['’]", "", unaccented(text)))
    return [] if len(words) > _MOST_NAME_WORDS or _DIGIT.search(text) else words


def _is_like_full_name(text: str) -> bool:
    words = _name_words(text)
    if len(words) < 2 or " " not in text:
        return False
    is_a_kind_of_person = words[-1].lower() in ANYONE  # New Customer
    # Asked this way round, scripts that have no capitals pass too.
    return not (words[0].islower() or words[-1].islower() or is_a_kind_of_person)


def _is_common_name(text: str) -> bool:
    """Whether the text has a title, or a common name among its words."""
    words = [word.lower() for word in _name_words(text)]
    return bool(_TITLE.match(text)) or not _common_names().isdisjoint(words)


@cache
def _common_names() -> frozenset[str]:
    lines = Path(__file__).with_name("common_names.txt").read_text("utf-8").splitlines()
    return frozenset(name for line in lines if not line.startswith("#") for name in line.split())
