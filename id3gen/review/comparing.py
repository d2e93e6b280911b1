"""Two models' answers side by side: whether they are the same, and how to show them if not."""

from collections.abc import Sequence
from dataclasses import dataclass

from id3gen.model.bare import BareModel
from id3gen.model.conditions import Region
from id3gen.model.outputs import Output, Probabilities, answers
from id3gen.model.values import label_text
from id3gen.review.blocks import answer_text
from id3gen.text import plain_number, shortened

_LONGEST_CLASS_LIST = 200

Answer = Output | tuple[Output, ...]
"""The one output that is compared, or a tuple of several. None where the model abstains."""


@dataclass(slots=True)
class Change:
    region: Region
    old: Answer
    new: Answer
    rows: int | None
    """At most this many training rows lie here, if that is known. Once data is counted, exactly its rows."""
    old_leaves: set[int | None]


def answer_of_leaves(model: BareModel, outputs: Sequence[str]) -> dict[int | None, Answer]:
    result: dict[int | None, Answer] = {}
    for leaf, values in answers(model, outputs).items():
        result[leaf] = values[0] if len(values) == 1 or leaf is None else values
    return result


def first_output(answer: Answer) -> Output:
    return answer[0] if isinstance(answer, tuple) else answer


def is_same_answer(old: Answer, new: Answer) -> bool:
    """Labels go by text, so that a model from a file can be compared with one from a typed table."""
    if old is None or new is None:
        return old is new
    if isinstance(old, tuple) and isinstance(new, tuple):
        return all(map(is_same_answer, old, new))
    if isinstance(old, Probabilities) and isinstance(new, Probabilities):
        return not _changed_classes(old, new)
    if isinstance(old, str | int) and isinstance(new, str | int):
        if isinstance(old, bool) or isinstance(new, bool):
            return label_text(old).lower() == label_text(new).lower()
        return label_text(old) == label_text(new)
    return old == new


def _changed_classes(old: Probabilities, new: Probabilities) -> dict[str, tuple[float, float]]:
    """By text, each with its old and new probability. A class that a model lacks has 0 there."""
    has_booleans = any(isinstance(label, bool) for label in (*old, *new))

    def by_text(probabilities: Probabilities) -> dict[str, float]:
        texts = map(label_text, probabilities)
        return dict(
            zip(map(str.lower, texts) if has_booleans else texts, probabilities.values(), strict=True)
        )

    before, after = by_text(old), by_text(new)
    pairs = {text: (before.get(text, 0.0), after.get(text, 0.0)) for text in before | after}
    return {text: (was, now) for text, (was, now) in pairs.items() if was != now}


def answer_fields(answer: Answer, outputs: Sequence[str]) -> object:
    """For JSON, whose keys are text."""
    if isinstance(answer, tuple):
        return {name: answer_fields(value, [name]) for name, value in zip(outputs, answer, strict=True)}
    if isinstance(answer, Probabilities):
        return {label_text(label): share for label, share in answer.items()}
    return answer


def answer_texts(old: Answer, new: Answer, outputs: Sequence[str]) -> tuple[str, str]:
    """For a table's "from" and "to". They leave out the outputs and classes that did not change."""
    if isinstance(old, tuple) and isinstance(new, tuple):
        changed = [
            (name, answer_texts(was, now, [name]))
            for name, was, now in zip(outputs, old, new, strict=True)
            if not is_same_answer(was, now)
        ]
        before = "; ".join(f"{name} {was}" for name, (was, _) in changed)
        return before, "; ".join(f"{name} {now}" for name, (_, now) in changed)
    if isinstance(old, Probabilities) and isinstance(new, Probabilities):
        classes = _changed_classes(old, new)
        old = Probabilities({text: was for text, (was, _) in classes.items()})
        new = Probabilities({text: now for text, (_, now) in classes.items()})
    return _text(old, outputs), _text(new, outputs)


def _text(answer: Answer, outputs: Sequence[str]) -> str:
    if isinstance(answer, tuple):
        return "; ".join(
            f"{name} {_text(value, [name])}" for name, value in zip(outputs, answer, strict=True)
        )
    if isinstance(answer, Probabilities):
        shares = (f"{answer_text(label)}: {plain_number(share)}" for label, share in answer.items())
        return shortened(", ".join(shares), _LONGEST_CLASS_LIST)
    # Every digit is shown, since the change may be in the last.
    return plain_number(answer) if isinstance(answer, float) else answer_text(answer)
