"""The numbers that generated code gives to labels, rules and categories.

Devices store them, so a retrained model keeps the old ones, and never gives a retired number to another text.
"""

from collections.abc import Collection, Sequence

from id3gen.model.bare import BareModel
from id3gen.model.columns import Kind
from id3gen.model.provenance import Enumerators, Order
from id3gen.model.rules import rules
from id3gen.model.values import label_text


def _stored(model: BareModel) -> Enumerators:
    return model.provenance.enumerators or Enumerators()


def _extended(order: Order, texts: Sequence[str]) -> Order:
    return tuple(dict.fromkeys([*order, *texts, None]))


def label_order(model: BareModel, earlier: Order | None = None) -> Order:
    earlier = _stored(model).labels if earlier is None else earlier
    return _extended(earlier, list(map(label_text, model.schema.labels)))


def rule_order(model: BareModel, earlier: Order | None = None) -> Order:
    earlier = _stored(model).rules if earlier is None else earlier
    return _extended(earlier, [rule.id for rule in rules(model).values()])


def category_orders(model: BareModel, earlier: dict[str, Order] | None = None) -> dict[str, Order]:
    """Also for columns that only an earlier model tested."""
    orders = dict(_stored(model).categories if earlier is None else earlier)
    for column in model.schema.columns:
        if not column.kind.ordered:
            orders[column.name] = _extended(orders.get(column.name, ()), column.categories)
    return orders


def _in_the_new_words(orders: dict[str, Order], new: BareModel) -> dict[str, Order]:
    """A boolean is the same value, whether a table writes it as `yes` or as `true`."""
    for column in new.schema.columns:
        if column.kind is Kind.BOOLEAN and column.name in orders:
            respelled = tuple(text and (column.read(text) or text) for text in orders[column.name])
            if len(set(respelled)) == len(respelled):
                orders[column.name] = tuple(None if text is None else str(text) for text in respelled)
    return orders


def inherited_enumerators(old: BareModel, new: BareModel, inputs: Collection[str]) -> Enumerators | None:
    """What `new` has to store, beyond what it would get by itself. `inputs` are those of its table."""
    labels, rule_ids = label_order(new, label_order(old)), rule_order(new, rule_order(old))
    categories = category_orders(new, _in_the_new_words(category_orders(old), new))
    by_itself = category_orders(new, {})
    stored = Enumerators(
        labels=labels if labels != label_order(new, ()) else (),
        rules=rule_ids if rule_ids != rule_order(new, ()) else (),
        categories={
            name: order
            for name, order in categories.items()
            if name in inputs and order != by_itself.get(name)
        },
    )
    return stored if stored != Enumerators() else None
