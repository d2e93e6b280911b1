"""What a reviewer should know of overrides: which have changed, and which do nothing."""

from typing import NamedTuple

from id3gen.errors import listed, quoted
from id3gen.model.bare import BareModel
from id3gen.model.regions import intersection, without
from id3gen.review.blocks import MOST_SHOWN
from id3gen.review.comparing import is_same_answer


class OverrideChanges(NamedTuple):
    """By name."""

    added: list[str]
    changed: list[str]
    removed: list[str]
    reordered: list[str]

    def sentences(self) -> list[str]:
        return [
            f"Overrides {how}: {listed(names, MOST_SHOWN)}." for how, names in self._asdict().items() if names
        ]


def override_changes(old: BareModel, new: BareModel) -> OverrideChanges:
    before, after = ({each.name: each for each in model.overrides} for model in (old, new))
    changed = []
    for name, now in after.items():
        was = before.get(name)
        if was and not (was.region == now.region and is_same_answer(was.node.label, now.node.label)):
            changed.append(name)
    old_order, new_order = (
        [name for name in before if name in after],
        [name for name in after if name in before],
    )
    return OverrideChanges(
        added=[name for name in after if name not in before],
        changed=changed,
        removed=[name for name in before if name not in after],
        reordered=[now for was, now in zip(old_order, new_order, strict=True) if was != now],
    )


def idle_override_notes(model: BareModel) -> list[str]:
    """A note for each override that can never fire, or that did not in training."""
    notes = []
    for place, (leaf, override) in enumerate(model.override_at.items()):
        name = quoted(override.name)
        if next(without(override.region, model.regions_before(leaf)), None) is None:
            earlier = [
                each.name for each in model.overrides[:place] if intersection(each.region, override.region)
            ]
            notes.append(
                f"The override {name} can never fire, since its rows all go to {listed(earlier)} first."
            )
        elif override.evidence and not override.evidence.rows:
            notes.append(f"The override {name} fires on no training row.")
    return notes
