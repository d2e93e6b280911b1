"""Telling which of a model file's counts still hold after it has been edited by hand.

Each node's evidence is saved with a *seal*: a checksum of all that it depends on. That is the node itself,
and every override and split that a row meets on its way there. Saved files hold these, so what is summed
must not change.
"""

import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import replace

import msgspec
from msgspec import structs

from id3gen.model.bare import BareModel
from id3gen.model.provenance import IMPORTED
from id3gen.model.tree import Classification, Evidence, Node


def _checksum(before: int, *parts: object) -> int:
    # Unlike JSON, MessagePack has one usual way to write each number.
    return zlib.crc32(msgspec.msgpack.encode(parts), before)


def _as_json(record: object) -> str:
    return json.dumps(msgspec.to_builtins(record), sort_keys=True)


def _by_class(numbers: Mapping[str, float] | None) -> list[tuple[str, float]]:
    return sorted((label, float(number)) for label, number in (numbers or {}).items())


def _content(node: Node) -> list[object]:
    """A formatter may reorder keys and write 1.0 as 1, and neither changes this."""
    value, evidence = node.value, node.evidence
    if evidence is None:
        return []
    content: list[object] = [evidence.rows, evidence.correct, _by_class(evidence.weights)]
    if moments := evidence.moments:
        content += map(float, (moments.mean, moments.error, evidence.weight))
    if isinstance(value, Classification):
        return [*content, ascii(value.label), float(value.probability), _by_class(value.others)]
    return [*content, float(value)]


def _seals(model: BareModel) -> list[str]:
    """One for each of `model.nodes`."""
    columns = {column.name: _checksum(0, _as_json(column)) for column in model.schema.columns}
    sums = [0] * len(model.nodes)
    so_far = _checksum(0, model.schema.target, ascii(model.schema.positive), model.tree.abstains)
    for leaf, override in model.override_at.items():
        tested = [columns[name] for name in override.region]
        so_far = sums[leaf] = _checksum(so_far, _as_json(override.when), tested)
    sums[0] = so_far
    for index, node in enumerate(model.tree.nodes):
        if split := node.split:
            question = (
                columns[split.column],
                split.groups,
                split.missing,
                split.fallback,
                float(split.limit),
            )
            sums[index] = _checksum(sums[index], question)
            for branch, child in enumerate(model.tree.children[index]):
                sums[child] = _checksum(sums[index], branch)
    return [f"{_checksum(each, _content(node)):08x}" for each, node in zip(sums, model.nodes, strict=True)]


def _with_evidence(model: BareModel, renewed: Callable[[Evidence, str], Evidence | None]) -> BareModel:
    """`renewed` takes a node's evidence, and the seal that fits the node as it now stands."""
    evidence = [
        node.evidence and renewed(node.evidence, seal)
        for node, seal in zip(model.nodes, _seals(model), strict=True)
    ]
    nodes = tuple(
        structs.replace(node, evidence=evidence[index]) for index, node in enumerate(model.tree.nodes)
    )
    overrides = tuple(
        structs.replace(each, evidence=evidence[leaf]) for leaf, each in model.override_at.items()
    )
    return replace(model, tree=structs.replace(model.tree, nodes=nodes), overrides=overrides)


def sealed(model: BareModel) -> BareModel:
    return _with_evidence(model, lambda evidence, seal: structs.replace(evidence, seal=seal))


def unsealed(model: BareModel) -> BareModel:
    """Without the evidence whose seal does not fit, and then without the held-out figures."""

    def checked(evidence: Evidence, seal: str) -> Evidence | None:
        return structs.replace(evidence, seal=None) if evidence.seal == seal else None

    model = _with_evidence(model, checked)
    if all(node.evidence for node in model.nodes):
        return model
    return replace(model, provenance=structs.replace(model.provenance, held_out=None))


def edited_leaves(model: BareModel) -> list[int]:
    """Those that an edit by hand has changed, or has sent other rows to."""
    never_had_counts = model.provenance.algorithm == IMPORTED and not any(
        node.evidence for node in model.nodes
    )
    return [] if never_had_counts else [leaf for leaf in model.leaves if model.nodes[leaf].evidence is None]
