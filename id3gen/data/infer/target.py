"""The column that is predicted, and its labels."""

from collections.abc import Sequence

from id3gen.data.infer.headings import Heading
from id3gen.data.infer.identifiers import why_free_text
from id3gen.data.infer.kinds import Profile, category_profile
from id3gen.data.infer.personal import why_contact_or_id_number, why_personal_text
from id3gen.data.infer.roles import Roles
from id3gen.data.infer.sample import TextSample
from id3gen.data.tally import Tally
from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.limits import MAX_CLASSES
from id3gen.model.columns import WHOLE_NUMBER, Kind, SourceType
from id3gen.model.formats import PLAIN_NUMBER
from id3gen.model.values import Label
from id3gen.options import FileOptions

_FEW_LABELS = 20
_MOST_WHOLE_LABELS = 100
_ROWS_FOR_A_FRACTION = 2
_ROWS_FOR_A_WHOLE_NUMBER = 10
"""The rows that each label needs, on average, to count as a class."""


def profile_target(tally: Tally, options: FileOptions, roles: Roles) -> Profile:
    profile = category_profile(tally, options.missing)
    labels, name = profile.column.categories, quoted(tally.name)
    choose_another = f"Choose another column with {option('target')}"
    if not labels:
        raise InputError(f"No row has a label in the target column {name}. {choose_another}.")
    if tally.type is SourceType.COLLECTION:
        raise InputError(f"The target {name} holds lists or bytes. {choose_another}.")
    amount = f"over {len(labels) - 1:,}" if tally.whole_column else f"{len(labels):,}"
    if roles.forced.get(roles.target) is not Kind.CATEGORY:
        if _is_continuous(labels, rows=int(profile.counts[1:].sum())):
            raise InputError(
                f"The target {name} is a continuous number ({amount} different values), and id3gen "
                f"predicts classes. {choose_another}, or group the numbers into classes. "
                f"If each number is a class, add {option('categorical', tally.name)}."
            )
        if not roles.target_named:
            _refuse_private_labels(tally, TextSample.of(tally, profile.code_of_text > 0))
    if len(labels) > MAX_CLASSES:
        raise InputError(
            f"The target {name} has {amount} classes; the limit is {MAX_CLASSES:,}. {choose_another}."
        )
    return profile


def _is_continuous(labels: Sequence[str], rows: int) -> bool:
    """Numbers are classes if they are few, and each has several rows."""
    if not all(PLAIN_NUMBER.fullmatch(label.replace(",", ".")) for label in labels):
        return False
    if any("." in label or "," in label for label in labels):
        return len(labels) > _FEW_LABELS or len(labels) > max(2, rows / _ROWS_FOR_A_FRACTION)
    return len(labels) > _MOST_WHOLE_LABELS or len(labels) > max(_FEW_LABELS, rows / _ROWS_FOR_A_WHOLE_NUMBER)


def _refuse_private_labels(tally: Tally, values: TextSample) -> None:
    """Labels go into the code, so a column is not taken for the target just because it comes last."""
    for why_private in (why_contact_or_id_number, why_personal_text, why_free_text):
        if reason := why_private(Heading(tally.name), values):
            raise InputError(
                f"The last column, {quoted(tally.name)}, holds {reason}. "
                f"Name the column to predict with {option('target')}."
            )


def typed_labels(tally: Tally, profile: Profile) -> tuple[Label, ...]:
    """Booleans and whole numbers keep their type. A workbook gives text, as the CSV saved from it would."""
    texts = profile.column.categories
    if tally.type is SourceType.BOOLEAN:
        return tuple(text == "true" for text in texts)
    is_typed_number = tally.type.is_number and tally.type is not SourceType.WORKBOOK_NUMBER
    if is_typed_number and all(map(_is_whole_in_any_language, texts)):
        return tuple(map(int, texts))
    return texts


def _is_whole_in_any_language(text: str) -> bool:
    return bool(WHOLE_NUMBER.fullmatch(text)) and text != "-0" and abs(float(text)) < 2**63
