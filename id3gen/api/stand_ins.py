"""The estimator's classes are learned under stand-in names, so that none is tidied or taken for a marker."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from msgspec import structs

from id3gen.api.model import Model
from id3gen.arrays import Array
from id3gen.data.sources.frames import cell_text
from id3gen.errors import InputError, quoted
from id3gen.model.tree import Classification, Evidence, Node, Tree
from id3gen.model.values import Label, label_text


def stand_ins_for(classes: Array) -> list[str]:
    return [f"class {code:04}" for code in range(len(classes))]


def labels_of(classes: Array) -> list[Label]:
    values = classes.tolist()
    if all(isinstance(each, bool) for each in values):
        return list(values)
    # scikit-learn takes numbers for classes only if they are whole.
    if all(isinstance(each, int | float) for each in values):
        return list(map(int, values))
    return [cell_text(each) or "(empty)" for each in classes]


def relabelled(model: Model, label_of: dict[str, Label]) -> Model:
    def renamed(by_class: dict[str, float]) -> dict[str, float]:
        return {label_text(label_of[name]): number for name, number in by_class.items()}

    def relabelled_node(node: Node) -> Node:
        value, evidence = node.classification, node.evidence
        assert evidence and evidence.weights
        others = None if value.others is None else renamed(value.others)
        return Node(
            split=node.split,
            value=Classification(label_of[str(value.label)], value.probability, others),
            evidence=Evidence(evidence.rows, evidence.correct, renamed(evidence.weights)),
        )

    positive = model.schema.positive
    schema = structs.replace(
        model.schema,
        labels=tuple(sorted(label_of.values(), key=label_text)),
        positive=None if positive is None else label_of[str(positive)],
    )
    options = dict(model.provenance.options)
    if "positive" in options and schema.positive is not None:
        options["positive"] = label_text(schema.positive)
    provenance = structs.replace(model.provenance, options=options)
    return replace(
        model,
        schema=schema,
        provenance=provenance,
        tree=Tree(nodes=tuple(map(relabelled_node, model.tree.nodes))),
    )


@contextmanager
def with_real_names(label_of: Mapping[str, Label]) -> Iterator[None]:
    """For messages, which would otherwise name classes by their stand-ins."""
    try:
        yield
    except InputError as error:
        message = str(error)
        for stand_in, label in label_of.items():
            message = message.replace(quoted(stand_in), quoted(label_text(label)))
        raise InputError(message) from None
