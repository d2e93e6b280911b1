"""The inputs on which two models give different answers."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import product
from typing import NamedTuple

from id3gen.errors import InputError
from id3gen.limits import MAX_REGIONS_FROM_OVERRIDES
from id3gen.model.bare import BareModel
from id3gen.model.columns import Column
from id3gen.model.conditions import Region
from id3gen.model.regions import intersection, without
from id3gen.model.simplify import Arm, Decision, overlaps, simplify
from id3gen.review.comparing import Answer, Change, answer_of_leaves, first_output, is_same_answer
from id3gen.review.shared_columns import restated


class _Stage(NamedTuple):
    """An override, or the tree. It answers within its region, unless an earlier stage does."""

    region: Region
    decision: Decision
    earlier: dict[Hashable, Region]


def _key(region: Region) -> Hashable:
    return frozenset(region.values())


def _differences(
    old: BareModel, new: BareModel, columns: Mapping[str, Column], outputs: Sequence[str]
) -> Iterator[Change]:
    old_answers, new_answers = answer_of_leaves(old, outputs), answer_of_leaves(new, outputs)
    old_rows, new_rows = cache(partial(_rows, old)), cache(partial(_rows, new))
    cuts = 0
    for first, second in product(_stages(old, old_answers, columns), _stages(new, new_answers, columns)):
        shared = intersection(first.region, second.region)
        # An override that both models have keeps its rows from every later stage of either.
        if shared is None or _key(first.region) in second.earlier or _key(second.region) in first.earlier:
            continue
        earlier = list((first.earlier | second.earlier).values())
        for before, after, region in overlaps(first.decision, second.decision, shared):
            was, now = old_answers[before.leaf], new_answers[after.leaf]
            if is_same_answer(was, now):
                continue
            sizes = [size for size in (old_rows(before), new_rows(after)) if size is not None]
            for place, piece in enumerate(without(region, earlier)):
                yield Change(piece, was, now, min(sizes, default=None), {*before.leaves} or {None})
                cuts += bool(place)
                if cuts > MAX_REGIONS_FROM_OVERRIDES:
                    raise InputError(
                        f"The overrides cut the changes into over {MAX_REGIONS_FROM_OVERRIDES:,} regions, "
                        "which is the limit. To compare the models on some rows, score them with each."
                    )


def leaves_answered_otherwise(
    old: BareModel, new: BareModel, columns: Mapping[str, Column]
) -> set[int | None]:
    """The old model's leaves in which some input gets another label from the new one."""
    # With the rule among the outputs, no two leaves are merged.
    changes = _differences(old, new, columns, ["label", "rule"])
    return {
        leaf
        for change in changes
        if not is_same_answer(first_output(change.old), first_output(change.new))
        for leaf in change.old_leaves
    }


def ever_differ(old: BareModel, new: BareModel, columns: Mapping[str, Column], output: str) -> bool:
    return next(_differences(old, new, columns, [output]), None) is not None


def find_changes(
    old: BareModel, new: BareModel, columns: Mapping[str, Column], outputs: Sequence[str] = ("label",)
) -> list[Change]:
    """Regions of the shared columns that do not overlap, and hold exactly the inputs whose answer changed."""
    from id3gen.review.joining import joined

    return joined(list(_differences(old, new, columns, outputs)), list(columns))


def _rows(model: BareModel, decision: Decision) -> int | None:
    evidence = model.evidence_of(decision.leaves)
    return evidence.rows if evidence and decision.leaves else None


def _stages(
    model: BareModel, answers: Mapping[int | None, Answer], columns: Mapping[str, Column]
) -> Iterator[_Stage]:
    earlier: dict[Hashable, Region] = {}
    for leaf, override in model.override_at.items():
        choices = [
            restated(each, model.schema.column[name], columns[name]) for name, each in override.region.items()
        ]
        regions = [dict(zip(override.region, pieces, strict=True)) for pieces in product(*choices)]
        yield from (_Stage(region, Decision(leaves=[leaf]), earlier) for region in regions)
        earlier = earlier | {_key(region): region for region in regions}
    yield _Stage({}, _decisions(model, answers, columns), earlier)


def _decisions(
    model: BareModel, answers: Mapping[int | None, Answer], columns: Mapping[str, Column]
) -> Decision:
    decisions = simplify(model, answers.__getitem__)
    is_read_otherwise = {own.name: own != columns[own.name] for own in model.schema.columns}
    for decision in decisions:
        if decision.arms and is_read_otherwise[name := decision.arms[0].condition.column]:
            decision.arms = [
                Arm(piece, child)
                for condition, child in decision.arms
                for piece in restated(condition, model.schema.column[name], columns[name])
            ]
    return decisions[0]
