"""The default algorithm's choice of a cut, against a naive search over rows."""

import math
import random
from collections import Counter
from itertools import combinations

import pytest

from id3gen.api.learner import open_learner
from id3gen.learn.candidates import NET_GAIN, Candidates

CHARGE_RATE = 1.5


def learners_cut(values, labels):
    """The net gain in bits of the learner's cut on one column, and the sizes of its two sides."""
    with open_learner({"x": values, "y": labels}, {}) as learner:
        counter = learner.counter
    (histograms,) = counter.count([counter.root()])
    candidates = Candidates(histograms, counter.features, learner.objective, NET_GAIN)
    ((_, sides),) = candidates.cuts([0], [0])
    return candidates.net_gain[0, 0], sorted(side.sum() for side in sides)


def entropy_bits(labels):
    return -sum(rows * math.log2(rows / len(labels)) for rows in Counter(labels).values())


def naive_cut(values, labels, members, description_bits):
    """The net gain and side sizes of sending the rows whose value is in `members` one way."""
    inside = [label for value, label in zip(values, labels, strict=True) if value in members]
    outside = [label for value, label in zip(values, labels, strict=True) if value not in members]
    gain = entropy_bits(labels) - entropy_bits(inside) - entropy_bits(outside)
    return gain - CHARGE_RATE * description_bits, sorted([len(inside), len(outside)])


def naive_grouping(values, labels, members):
    """A grouping is named by its size, and then by its members. Either side names the same one."""
    count = len(set(values))
    bits = math.log2(count - 1) + math.log2(math.comb(count, len(members)) / 2)
    return naive_cut(values, labels, members, bits)


def every_grouping(values, labels):
    distinct = sorted(set(values), key=str)
    for size in range(1, len(distinct)):
        for members in combinations(distinct, size):
            yield naive_grouping(values, labels, members)


def assert_among_the_best(found, candidates):
    best = max(gain for gain, _ in candidates)
    assert found[0] == pytest.approx(best, abs=1e-6)
    assert found[1] in [sizes for gain, sizes in candidates if gain > best - 1e-6]


def draw(rng, shares_of_value, rows):
    values = rng.choices(list(shares_of_value), k=rows)
    return values, [rng.choices("abcde"[: len(shares_of_value[v])], shares_of_value[v])[0] for v in values]


@pytest.mark.parametrize("seed", range(30))
def test_the_best_threshold_and_side_for_missing_values(seed):
    rng = random.Random(seed)
    numbers = [place + 0.5 for place in range(rng.randint(2, 9))]
    domain = [None, *numbers] if seed % 2 else numbers
    classes = 2 + seed % 3
    values, labels = draw(rng, {value: [rng.random() ** 2 for _ in range(classes)] for value in domain}, 150)
    sides = [numbers[:count] for count in range(1, len(numbers))]
    if None in domain:
        sides += [[None], *([None, *side] for side in sides)]
    candidates = [naive_cut(values, labels, side, math.log2(len(domain) - 1)) for side in sides]
    assert_among_the_best(learners_cut(values, labels), candidates)


@pytest.mark.parametrize("seed", range(30))
def test_two_classes_group_categories_in_order_of_their_share(seed):
    rng = random.Random(seed)
    domain = [None, *"pqrstuvw"][seed % 2 : rng.randint(3, 9)]
    values, labels = draw(rng, {value: [rng.random(), rng.random()] for value in domain}, 401)
    pairs = Counter(zip(values, labels, strict=True))
    in_order = sorted(domain, key=lambda value: pairs[value, "a"] / values.count(value))
    candidates = [naive_grouping(values, labels, in_order[:count]) for count in range(1, len(domain))]
    assert_among_the_best(learners_cut(values, labels), candidates)


@pytest.mark.parametrize("seed", range(20))
def test_many_classes_find_the_best_of_all_groupings_where_two_groups_exist(seed):
    """The first class is equally common in both groups, so its share alone cannot order them."""
    rng = random.Random(seed)
    domain = rng.sample("pqrstuv", 7)
    first, second = [2, 6, 1, 3, 1], [2, 1, 5, 1, 4]
    shares = {value: first if place < 2 + seed % 2 else second for place, value in enumerate(domain)}
    values, labels = draw(rng, shares, 400)
    assert_among_the_best(learners_cut(values, labels), list(every_grouping(values, labels)))


def test_many_classes_do_no_worse_than_any_category_against_the_rest():
    rng = random.Random(0)
    for _ in range(150):
        shares = {value: [rng.random() ** 3 for _ in range(5)] for value in "pqrstu"}
        values, labels = draw(rng, shares, 40)
        gain, _ = learners_cut(values, labels)
        assert gain >= max(naive_grouping(values, labels, [value])[0] for value in set(values)) - 1e-6
        assert any(gain == pytest.approx(each) for each, _ in every_grouping(values, labels))
