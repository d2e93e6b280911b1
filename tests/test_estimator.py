"""The scikit-learn classifier."""

import numpy as np
import pytest
from conftest import module
from samples import priced_table, random_table, risky_table

import id3gen


@pytest.fixture
def classifier():
    module("sklearn")
    return module("id3gen.estimator").ID3Classifier


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks(classifier):
    results = module("sklearn.utils.estimator_checks").check_estimator(classifier(), on_fail=None)
    assert len(results) > 50
    assert [(each["check_name"], each["exception"]) for each in results if each["status"] == "failed"] == []


def test_grid_search_on_text_and_blanks(classifier):
    frame = module("pandas").DataFrame(random_table(0, 400))
    labels = frame.pop("label")
    search = module("sklearn.model_selection").GridSearchCV(
        classifier(), {"max_rules": [1, 12]}, cv=3, error_score="raise"
    )
    best = search.fit(frame, labels).best_estimator_
    assert search.best_params_ == {"max_rules": 12} and search.best_score_ > 0.75
    generated = {}
    exec(id3gen.compile(best.model_, lang="python"), generated)
    assert [generated["predict"](row) for row in frame.to_dict("records")] == list(best.predict(frame))


@pytest.mark.parametrize("labels", [[30, 10], ["NA", " padded"], [True, False]])
def test_labels_keep_their_type_and_text(classifier, labels):
    x = np.array([[0.5], [1.5]])
    assert classifier().fit(x, labels).predict(x).tolist() == labels


@pytest.mark.parametrize("form", ["array", "objects", "frame"])
def test_no_number_column_is_left_out(classifier, form):
    counter = np.arange(100)
    x = np.column_stack([counter, counter % 2])
    if form != "array":
        x = module("pandas").DataFrame({"id": counter, "email": ["a@example.com", "b@example.com"] * 50})
    if form == "objects":
        x = x.astype(object)
    fitted = classifier().fit(x, counter > 30)
    assert fitted.score(x, counter > 30) == 1
    assert [note.split(":")[0] for note in fitted.model_.notes] == (
        [] if form == "array" else ["Left out 'email'"]
    )


def test_compile_takes_a_fitted_estimator_or_search(classifier):
    x, y = np.arange(20.0).reshape(-1, 1), np.arange(20) // 10
    search = module("sklearn.model_selection").GridSearchCV(classifier(), {"max_rules": [2]}, cv=2).fit(x, y)
    for fitted in (search, search.best_estimator_):
        generated = {}
        exec(id3gen.compile(fitted), generated)
        assert [generated["predict"]({"x0": each}) for each in (0, 19)] == [0, 1]
    with pytest.raises(id3gen.InputError, match="has been fitted"):
        id3gen.compile(classifier())


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [0.75, 0.25]),
        ({"balance": True}, [0.5, 0.5]),
        ({"class_weight": "balanced"}, [0.5, 0.5]),
        ({"class_weight": {"b": 9}}, [0.25, 0.75]),
        ({"cost": 9}, [0.25, 0.75]),
        ({"cost": 3, "positive": "a"}, [0.9, 0.1]),
    ],
    ids=str,
)
def test_the_largest_probability_is_that_of_the_prediction(classifier, options, expected):
    fitted = classifier(**options).fit([[0.5], [0.5]], ["a", "b"], sample_weight=[3, 1])
    (probabilities,) = fitted.predict_proba([[0.5]])
    assert probabilities == pytest.approx(expected)
    assert fitted.predict([[0.5]])[0] == fitted.classes_[probabilities.argmax()]


def test_the_shape_of_the_tree(classifier):
    x = np.random.default_rng(0).random((400, 3))
    y = (x[:, 2] > 0.5) & (x[:, 0] > 0.2)
    fitted = classifier().fit(x, y)
    assert (fitted.get_n_leaves(), fitted.get_depth()) == (3, 2)
    assert [fitted.model_.label(leaf) for leaf in fitted.apply(x)] == y.tolist()
    peer = module("sklearn.tree").DecisionTreeClassifier(criterion="entropy").fit(x, y)
    assert fitted.feature_importances_ == pytest.approx(peer.feature_importances_)


def test_a_fitted_model_can_be_retrained_without_its_sample_weights(classifier):
    frame = module("pandas").DataFrame(random_table(0, 400))
    fitted = classifier().fit(frame.drop(columns="label"), frame["label"], sample_weight=[2] * 400)
    assert sum(rule.rows for rule in id3gen.train(frame, previous=fitted, folds=0).rules()) == 400


def test_whole_weights_that_only_reweigh_classes_do_not_overfit(classifier):
    frame = module("pandas").DataFrame(risky_table(0))
    labels = frame.pop("outcome")
    fitted = classifier().fit(frame, labels, sample_weight=np.where(labels == "bad", 12, 1))
    assert fitted.get_n_leaves() <= 6 and "bad" in fitted.predict(frame)


def test_the_model_remembers_class_weights_as_a_cost(classifier):
    frame = module("pandas").DataFrame(risky_table(0))
    inputs = frame.drop(columns="outcome")
    fitted = classifier(class_weight={"bad": 10, "good": 2}).fit(inputs, frame["outcome"])
    assert id3gen.evaluate(fitted, frame).risk.miss_cost == 5
    assert id3gen.train(frame, previous=fitted, folds=0).predict_table(frame) == list(fitted.predict(inputs))


def test_messages_name_the_real_classes(classifier):
    with pytest.raises(ValueError, match="one of 'u', 'v', 'w'"):
        classifier(cost=3).fit([[0], [1], [2]], ["u", "v", "w"])
    x = np.arange(100.0)[:, None]
    with pytest.warns(UserWarning, match="risk of '0' may only rise with 'x0'"):
        classifier(increasing="x0").fit(x, (x[:, 0] > 30).astype(int))


@pytest.mark.filterwarnings("ignore")
def test_the_regressor_passes_scikit_learns_checks(classifier):
    regressor = module("id3gen.estimator").ID3Regressor()
    results = module("sklearn.utils.estimator_checks").check_estimator(regressor, on_fail=None)
    assert len(results) > 50
    assert [(each["check_name"], each["exception"]) for each in results if each["status"] == "failed"] == []


def test_the_regressor_is_its_compiled_code(classifier):
    frame = module("pandas").DataFrame(priced_table(0))
    prices = frame.pop("price").round(-2).astype(int)  # So few whole numbers would otherwise be classes.
    fitted = module("id3gen.estimator").ID3Regressor().fit(frame, prices)
    generated = {}
    exec(id3gen.compile(fitted), generated)
    assert [generated["predict"](row) for row in frame.to_dict("records")] == list(fitted.predict(frame))
    assert fitted.score(frame, prices) > 0.7 and fitted.predict(frame).dtype == float
    assert fitted.feature_importances_.argmax() == 0 and fitted.feature_importances_[2] < 0.05


def test_the_regressor_predicts_a_duration_in_seconds(classifier):
    regressor, inputs = module("id3gen.estimator").ID3Regressor(), [[0], [1]] * 20
    minutes = np.array([1, 2] * 20, "timedelta64[m]")
    assert regressor.fit(inputs, minutes).predict([[0], [1]]).tolist() == [60, 120]
    with pytest.raises(ValueError, match="holds dates"):
        regressor.fit(inputs, np.datetime64("2020-01-01") + minutes)
