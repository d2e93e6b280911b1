"""What a user should know of a model that was retrained from another."""

from id3gen.errors import InputError, counted
from id3gen.model.bare import BareModel
from id3gen.model.rules import rules
from id3gen.model.seals import edited_leaves
from id3gen.review.blocks import LONGEST_SHOWN
from id3gen.review.changes import leaves_answered_otherwise
from id3gen.review.shared_columns import shared_columns
from id3gen.text import shortened

_EDITS_SHOWN = 3
_ADVICE = "Only a change that is written as an override is sure to last."


def _edit_notes(old: BareModel, new: BareModel) -> list[str]:
    edited = edited_leaves(old)
    if not edited:
        return []
    opening = "The old model was edited by hand"
    try:
        changed = leaves_answered_otherwise(old, new, shared_columns(old.schema, new.schema))
    except InputError:  # A column has changed its kind, or there are too many regions.
        return [f"{opening}, and retraining may have undone that. {_ADVICE}"]
    undone = [leaf for leaf in edited if leaf in changed]
    if not undone:
        return [
            f"{opening}. The edited rules keep their answers, but their figures are now those of the rows."
        ]
    rule_of = rules(old)
    return [
        f"{opening}. Retraining undoes {len(undone):,} of the {counted(len(edited), 'rule')} that the edit "
        f"changed or sent other rows to. {_ADVICE}",
        *(
            f"No longer true: {shortened(str(rule_of[leaf]), LONGEST_SHOWN)}."
            for leaf in undone[:_EDITS_SHOWN]
        ),
    ]


def _learned_ids(model: BareModel) -> set[str]:
    return {rule.id for rule in rules(model).values() if rule.name is None}


def retraining_notes(old: BareModel, new: BareModel) -> list[str]:
    before, after = _learned_ids(old), _learned_ids(new)
    notes = [f"Kept {len(before & after):,} of the old model's {counted(len(before), 'rule')}."]
    if new.provenance.held_out:
        notes.append("The held-out figure is for a fresh tree, since the old one may have seen these rows.")
    return notes + _edit_notes(old, new)
