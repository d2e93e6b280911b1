"""The numbers that generated code gives to labels, rules and categories.

Devices store them, so a retrained model keeps the old ones, and never gives a retired number to another text.
"""

from collections.abc import Collection, Mapping, Sequence

from id3gen.model.bare import BareModel
from id3gen.model.columns import Column, Kind
from id3gen.model.provenance import Enumerators, Order
from id3gen.model.rules import rules
from id3gen.model.values import label_text


def _stored(model: BareModel) -> Enumerators:
    return model.provenance.enumerators or Enumerators()


def _extended(order: Order, texts: Sequence[str]) -> Order:
    return tuple(dict.fromkeys([*order, *texts, None]))


def _label_texts(model: BareModel) -> list[str]:
    return list(map(label_text, model.schema.labels))


def _rule_ids(model: BareModel) -> list[str]:
    return [rule.id for rule in rules(model).values()]


def _with_categories_of(model: BareModel, earlier: Mapping[str, Order]) -> dict[str, Order]:
    orders = dict(earlier)
    for column in model.schema.columns:
        if not column.kind.ordered:
            orders[column.name] = _extended(orders.get(column.name, ()), column.categories)
    return orders


def label_order(model: BareModel) -> Order:
    return _extended(_stored(model).labels, _label_texts(model))


def rule_order(model: BareModel) -> Order:
    return _extended(_stored(model).rules, _rule_ids(model))


def category_orders(model: BareModel) -> dict[str, Order]:
    """Also for columns that only an earlier model tested."""
    return _with_categories_of(model, _stored(model).categories)


def _in_the_words_of(boolean: Column, order: Order) -> Order:
    """A boolean is the same value, whether a table writes it as `yes` or as `true`."""
    respelled = tuple(None if text is None else str(boolean.read(text) or text) for text in order)
    return respelled if len(set(respelled)) == len(respelled) else order


def _to_store(earlier: Order, texts: Sequence[str]) -> Order:
    """Nothing, if the texts get the same order by themselves."""
    order = _extended(earlier, texts)
    return () if order == _extended((), texts) else order


def inherited_enumerators(old: BareModel, new: BareModel, inputs: Collection[str]) -> Enumerators | None:
    """What `new` has to store, beyond what it would get by itself. `inputs` are those of its table."""
    earlier = category_orders(old)
    for column in new.schema.columns:
        if column.kind is Kind.BOOLEAN and column.name in earlier:
            earlier[column.name] = _in_the_words_of(column, earlier[column.name])
    categories, by_itself = _with_categories_of(new, earlier), _with_categories_of(new, {})
    stored = Enumerators(
        labels=_to_store(label_order(old), _label_texts(new)),
        rules=_to_store(rule_order(old), _rule_ids(new)),
        categories={
            name: order
            for name, order in categories.items()
            if name in inputs and order != by_itself.get(name)
        },
    )
    return stored if stored != Enumerators() else None
